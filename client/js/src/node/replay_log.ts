import { STEP_REQUEST } from "./codec.js";
import type * as v1 from "./generated/messages.js";

// About what an entry takes besides its request.
const ENTRY_BYTES = 200;

interface Entry {
  request: Uint8Array;
  hash?: string;
  /** What is compared for steps that come without a hash. */
  outline?: string;
}

/**
 * The steps that a writer keeps in case the server loses them: those after `base`, up to `last`.
 * They reach back to the last checkpoint but one, since a store may lose its last write.
 */
export class ReplayLog {
  #base: number;
  #checkpoint: number;
  // By sequence number. That of `base` is there only for its hash.
  readonly #entries = new Map<number, Entry>();
  #bytes = 0;

  /** Starts at a state of the session. Past `maxBytes`, the oldest steps go. */
  constructor(
    sequence: number,
    hash: string,
    public maxBytes: number,
  ) {
    this.#base = this.#checkpoint = sequence;
    this.#entries.set(sequence, { request: new Uint8Array() });
    this.noteHash(sequence, hash);
  }

  get base(): number {
    return this.#base;
  }

  get last(): number {
    return this.#base + this.#entries.size - 1;
  }

  /** The encoded request that made the step after `last`. */
  append(request: Uint8Array): void {
    // A copy, since a small buffer is a slice that keeps a whole pool alive.
    this.#entries.set(this.last + 1, { request: new Uint8Array(request) });
    this.#bytes += request.length + ENTRY_BYTES;
    while (this.#bytes > this.maxBytes) this.#dropOldest();
  }

  request(sequence: number): Uint8Array {
    const entry = this.#entries.get(sequence);
    if (!entry) throw new RangeError(`step ${sequence} is not in the log`);
    return entry.request;
  }

  /** Takes note of a step's reply. False if it differs from what an earlier one said of that step. */
  noteReply({ sequence, hash, tick, events, commandErrors, receipt }: v1.StepResponse): boolean {
    let same = this.noteHash(sequence, hash) && this.noteHash(sequence, receipt?.hash ?? "");
    const entry = sequence > this.#base ? this.#entries.get(sequence) : undefined;
    if (entry) {
      const outline = `${tick} ${events.length} ${commandErrors.length}`;
      same &&= (entry.outline ??= outline) === outline;
      if (receipt?.graphs.length) this.#nameGraphsById(entry, receipt.graphs);
    }
    if (receipt?.checkpointSequence === undefined) return same;
    same &&= this.noteHash(receipt.checkpointSequence, receipt.checkpointHash);
    if (receipt.checkpointSequence > this.#checkpoint) {
      while (this.#base < Math.min(this.#checkpoint, this.last)) this.#dropOldest();
      this.#checkpoint = receipt.checkpointSequence;
    }
    return same;
  }

  /** The same for the hash of a state alone. */
  noteHash(sequence: number, hash: string): boolean {
    const entry = this.#entries.get(sequence);
    return !entry || hash === "" || (entry.hash ??= hash) === hash;
  }

  /** For a server of another behaviour version, whose hashes need not be the same. */
  forgetHashes(): void {
    for (const entry of this.#entries.values()) entry.hash = undefined;
  }

  // Names move, so a replay must use the ids that they stood for.
  #nameGraphsById(entry: Entry, graphs: v1.NamedGraph[]): void {
    const request = STEP_REQUEST.decode(entry.request);
    for (const command of request.commands) {
      const user = command.spawn ?? command.swapGraph;
      if (user) user.graph = graphs.find(({ name }) => name === user.graph)?.id ?? user.graph;
    }
    this.#bytes -= entry.request.length;
    entry.request = STEP_REQUEST.encode(request);
    this.#bytes += entry.request.length;
  }

  #dropOldest(): void {
    this.#entries.delete(this.#base++);
    this.#bytes -= this.request(this.#base).length + ENTRY_BYTES;
  }
}
