import type { Exports } from "./exports.js";
import { Runtime } from "./runtime.js";

// Graphs, sessions and replicas refer to one another, so all live in one instance.
let loading: Promise<Runtime> | undefined;
let loaded: Runtime | undefined;

async function embeddedBytes(): Promise<ArrayBuffer> {
  const text = atob((await import("./embedded.js")).default);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(inflated).arrayBuffer();
}

async function instantiate(given?: WebAssembly.Module): Promise<Runtime> {
  const module = given ?? (await WebAssembly.compile(await embeddedBytes()));
  const instance = await WebAssembly.instantiate(module);
  return (loaded = new Runtime(instance.exports as unknown as Exports));
}

/** @internal */
export const loadedRuntime = (): Runtime | undefined => loaded;

/** @internal */
export function sharedRuntime(module?: WebAssembly.Module): Promise<Runtime> {
  return (loading ??= instantiate(module).catch((error: unknown) => {
    loading = undefined; // A download may succeed the next time.
    throw error;
  }));
}

/**
 * Starts the runtime, which the first `loadBundle` otherwise does. Later calls do nothing.
 * @param module `posewire/runtime.wasm`, compiled, to use instead of the embedded copy.
 */
export async function loadRuntime(module?: WebAssembly.Module): Promise<void> {
  await sharedRuntime(module);
}
