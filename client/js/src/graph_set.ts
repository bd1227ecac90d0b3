import type { GraphHandle } from "./graph.js";
import type { Address } from "./wasm/exports.js";

/** @internal The graphs that a session or a replica has been given. */
export class GraphSet {
  readonly #byKey = new Map<Address, GraphHandle>();

  add(graph: GraphHandle): void {
    if (this.#byKey.has(graph.key)) return;
    graph.retain();
    this.#byKey.set(graph.key, graph);
  }

  /** By the address of an id that the runtime gave. */
  get(key: Address): GraphHandle {
    return this.#byKey.get(key) as GraphHandle;
  }

  /** Gives a function that destroys the set's owner and then lets the graphs go. */
  destructor(destroy: (owner: Address) => void, owner: Address): () => void {
    return () => {
      destroy(owner);
      for (const graph of this.#byKey.values()) graph.release();
    };
  }
}
