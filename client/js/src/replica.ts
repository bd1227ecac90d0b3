import * as check from "./checks.js";
import { checkGraph, type Graph } from "./graph.js";
import { GraphSet } from "./graph_set.js";
import { History } from "./history.js";
import type { Bytes, CharacterEvent } from "./types.js";
import type { Address } from "./wasm/exports.js";
import { loadedRuntime } from "./wasm/load.js";
import { listEvents } from "./wasm/structs.js";

export interface ReplicaOptions {
  /** Seconds that it keeps, from 0 to 60. Give it at least the session's. Default: 10. */
  history?: number;
}

export interface PacketResult {
  /** The packet's last. */
  tick: number;
  /** False if some characters needed a baseline that the replica lacks, and were left out. */
  complete: boolean;
  /** Those that this packet was the first to bring. */
  events: CharacterEvent[];
  /** Some events will never be delivered. */
  missedEvents: boolean;
}

/** A player's copy of a session's history, made from pose packets. */
export class Replica extends History {
  readonly #replica: Address;
  readonly #graphs: GraphSet;
  #baselineTick: number | undefined;

  /** @param graphs It needs each that its characters use. For none, await `loadRuntime` first. */
  constructor(graphs: readonly Graph[], options: ReplicaOptions = {}) {
    for (const graph of check.array(graphs, "graphs")) checkGraph(graph, "graphs");
    const runtime = loadedRuntime();
    if (!runtime) throw check.invalid("graphs", "must hold a graph, unless `loadRuntime` is done");
    runtime.reset();
    const { api } = runtime;
    const { history = 10 } = check.fields(options, "options", ["history"]);
    const seconds = check.number(history, "history");
    const replica = runtime.create((...out) => api.pw_replica_create(seconds, ...out));
    const kept = new GraphSet();
    const free = kept.destructor(api.pw_replica_destroy, replica);
    super(runtime, "replica", free, api.pw_replica_history(replica), kept);
    this.#replica = replica;
    this.#graphs = kept;
    for (const graph of graphs) this.addGraph(graph);
  }

  /** Tell the sender this, for its next packet. Undefined asks for one that stands alone. */
  get baselineTick(): number | undefined {
    this.checkAlive();
    return this.#baselineTick;
  }

  addGraph(graph: Graph): void {
    const runtime = this.enter();
    const { handle } = checkGraph(graph, "graph");
    runtime.check(runtime.api.pw_replica_add_graph(this.#replica, handle.address, runtime.error));
    this.#graphs.add(handle);
  }

  /** Packets may be lost, repeated and reordered. A damaged one throws, and changes nothing. */
  apply(packet: Bytes): PacketResult {
    const runtime = this.enter();
    const { api, error } = runtime;
    const bytes = check.bytes(packet, "packet");
    const at = runtime.allocate(24);
    const copy = runtime.putBytes(bytes);
    runtime.check(api.pw_replica_apply(this.#replica, copy, bytes.length, at, error));
    this.#baselineTick = runtime.bytes[at + 16] ? runtime.u64(at + 8) : undefined;
    return {
      tick: runtime.u64(at),
      complete: runtime.bytes[at + 17] === 1,
      missedEvents: runtime.bytes[at + 18] === 1,
      events: listEvents(runtime, (...list) => api.pw_replica_events(this.#replica, ...list)),
    };
  }

  /** Forgets all but the graphs, before packets of another session. */
  clear(): void {
    const runtime = this.enter();
    runtime.check(runtime.api.pw_replica_clear(this.#replica, runtime.error));
    this.#baselineTick = undefined;
  }
}
