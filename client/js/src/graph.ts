import * as check from "./checks.js";
import { Resource } from "./resource.js";
import type { Bytes, Transform } from "./types.js";
import type { Address } from "./wasm/exports.js";
import { sharedRuntime } from "./wasm/load.js";
import type { Runtime } from "./wasm/runtime.js";
import { readTransform, TRANSFORM_SIZE } from "./wasm/structs.js";

export interface Bone {
  name: string;
  /** The index of an earlier bone, or -1. */
  parent: number;
  /** Relative to the parent. */
  rest: Transform;
}

// By pw_name_kind.
const KINDS = [
  "bone",
  "parameter",
  "montage",
  "node",
  "LOD",
  "pose snapshot",
  "socket",
  "curve",
  "window",
  "tag",
  "warp target",
] as const;
type Kind = (typeof KINDS)[number];

/** @internal A pw_graph and its names. Sessions and replicas share it with the Graph. */
export class GraphHandle {
  readonly id: string;
  /** Where the id's text is. Results point there, so it tells their graph. */
  readonly key: Address;
  readonly #runtime: Runtime;
  readonly #indices: Record<Kind, Map<unknown, number>>;
  readonly #tags: (readonly string[])[] = [];
  #users = 1;

  constructor(
    runtime: Runtime,
    readonly address: Address,
  ) {
    this.#runtime = runtime;
    this.key = runtime.api.pw_graph_id(address);
    this.id = runtime.text(this.key);
    const tables = KINDS.map((kind, number) => {
      const names = runtime.list(
        4,
        (...list) => runtime.api.pw_graph_names(address, number, ...list),
        (at) => runtime.textField(at),
      );
      return [kind, new Map(names.map((name, index) => [name, index]))];
    });
    this.#indices = Object.fromEntries(tables) as Record<Kind, Map<unknown, number>>;
  }

  retain(): void {
    ++this.#users;
  }

  readonly release = (): void => {
    if (--this.#users === 0) this.#runtime.api.pw_graph_destroy(this.address);
  };

  names(kind: Kind): string[] {
    return [...this.#indices[kind].keys()] as string[];
  }

  find(kind: Kind, name: unknown, field: string): number {
    const index = this.#indices[kind].get(name);
    if (index !== undefined) return index;
    // A bone also goes by its role, and by its name without Mixamo's prefix.
    const runtime = this.#runtime;
    const text = check.text(name, field);
    const [out, copy] = [runtime.allocate(4), runtime.putText(text)];
    if (runtime.api.pw_graph_find(this.address, KINDS.indexOf(kind), copy, out, 0) !== 0) {
      throw check.invalid(field, `the graph has no ${kind} called "${text}"`, "UNKNOWN_NAME");
    }
    return runtime.u32(out);
  }

  findSection(montage: number, name: unknown, field: string): number {
    const runtime = this.#runtime;
    const section = check.text(name, field);
    const out = runtime.allocate(4);
    const text = runtime.putText(section);
    if (runtime.api.pw_graph_find_section(this.address, montage, text, out, 0) !== 0) {
      throw check.invalid(field, `the montage has no section called "${section}"`, "UNKNOWN_NAME");
    }
    return runtime.u32(out);
  }

  hitboxTags(hitbox: number): readonly string[] {
    const runtime = this.#runtime;
    return (this.#tags[hitbox] ??= Object.freeze(
      runtime.list(
        4,
        (...list) => runtime.api.pw_graph_hitbox_tags(this.address, hitbox, ...list),
        (at) => runtime.textField(at),
      ),
    ));
  }
}

/** A compiled graph with its clips. Sessions and replicas that use it keep it past `dispose`. */
export class Graph extends Resource {
  /** The id that a server gives the same graph. */
  readonly id: string;
  /** In the order of a pose's. */
  readonly bones: readonly Bone[];
  readonly parameters: readonly string[];
  readonly montages: readonly string[];
  readonly sockets: readonly string[];
  readonly curves: readonly string[];
  /** @internal */
  readonly handle: GraphHandle;

  /** @internal */
  constructor(runtime: Runtime, handle: GraphHandle) {
    super(runtime, "graph", handle.release);
    this.handle = handle;
    this.id = handle.id;
    this.parameters = handle.names("parameter");
    this.montages = handle.names("montage");
    this.sockets = handle.names("socket");
    this.curves = handle.names("curve");
    const names = handle.names("bone");
    this.bones = runtime
      .list(
        4 + TRANSFORM_SIZE,
        (...list) => runtime.api.pw_graph_bones(handle.address, ...list),
        (at) => ({ parent: runtime.view.getInt32(at, true), rest: readTransform(runtime, at + 4) }),
      )
      .map((bone, index) => ({ name: names[index] as string, ...bone }));
  }
}

/** @internal */
export function checkGraph(value: unknown, field: string): Graph {
  if (!(value instanceof Graph)) throw check.wrongValue(field, "a graph from loadBundle", value);
  value.checkAlive();
  return value;
}

/** Loads what `posewire bundle` wrote. Trust a bundle as you trust the program that loads it. */
export async function loadBundle(bundle: Bytes): Promise<Graph> {
  const bytes = check.bytes(bundle, "bundle");
  const runtime = await sharedRuntime();
  runtime.reset();
  const copy = runtime.putBytes(bytes);
  const address = runtime.create((...out) => runtime.api.pw_graph_load(copy, bytes.length, ...out));
  return new Graph(runtime, new GraphHandle(runtime, address));
}
