/// <reference lib="esnext.disposable" preserve="true" />
import { PosewireError } from "./error.js";
import type { Runtime } from "./wasm/runtime.js";

const collected = new FinalizationRegistry<() => void>((free) => free());

/** Owns memory in the runtime, which `dispose` frees at once and garbage collection in the end. */
export abstract class Resource {
  /** @internal */
  readonly runtime: Runtime;
  readonly #kind: string;
  #free: (() => void) | undefined;

  /** @internal `free` must not refer to this object. */
  constructor(runtime: Runtime, kind: string, free: () => void) {
    this.runtime = runtime;
    this.#kind = kind;
    this.#free = free;
    collected.register(this, free, this);
  }

  /** After this, any other use is an error with the reason DISPOSED. */
  dispose(): void {
    collected.unregister(this);
    this.#free?.();
    this.#free = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal */
  checkAlive(): void {
    if (this.#free) return;
    throw new PosewireError("FAILED_PRECONDITION", "DISPOSED", `the ${this.#kind} was disposed`);
  }

  /** @internal Starts a public method. */
  enter(): Runtime {
    this.checkAlive();
    this.runtime.reset();
    return this.runtime;
  }
}
