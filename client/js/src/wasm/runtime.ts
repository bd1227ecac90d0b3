import { type ErrorCode, PosewireError } from "../error.js";
import type { CharacterId, Quat, Vec3 } from "../types.js";
import type { Address, Exports, List, Status } from "./exports.js";

const CODES: Record<Status, ErrorCode> = {
  3: "INVALID_ARGUMENT",
  5: "NOT_FOUND",
  6: "ALREADY_EXISTS",
  8: "RESOURCE_EXHAUSTED",
  9: "FAILED_PRECONDITION",
  11: "OUT_OF_RANGE",
  15: "DATA_LOSS",
};
const ERROR_SIZE = 512;
const FIRST_SCRATCH_SIZE = 1 << 16;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/**
 * The module, and scratch memory for the arguments and results of its functions. An address in that
 * memory lasts until `reset`. Any call may grow the memory, so keep neither `bytes` nor `view`.
 */
export class Runtime {
  /** The pw_error for every call. */
  readonly error: Address;

  #bytes = new Uint8Array();
  #view = new DataView(new ArrayBuffer(0));
  #start: Address;
  #top: Address;
  #end: Address;
  #outgrown: Address[] = [];

  constructor(readonly api: Exports) {
    api._initialize();
    this.error = this.#malloc(ERROR_SIZE);
    this.#start = this.#top = this.#malloc(FIRST_SCRATCH_SIZE);
    this.#end = this.#start + FIRST_SCRATCH_SIZE;
  }

  get bytes(): Uint8Array<ArrayBuffer> {
    if (this.#bytes.length === 0) this.#attach();
    return this.#bytes;
  }

  get view(): DataView {
    if (this.#bytes.length === 0) this.#attach();
    return this.#view;
  }

  reset(): void {
    this.#top = this.#start;
    if (this.#outgrown.length > 0) this.#outgrown.splice(0).forEach(this.api.free);
  }

  /** Aligned for any type, and not cleared. */
  allocate(size: number): Address {
    const rounded = Math.ceil(size / 8) * 8;
    if (this.#top + rounded > this.#end) {
      const capacity = Math.max(2 * (this.#end - this.#start), rounded);
      const block = this.#malloc(capacity);
      this.#outgrown.push(this.#start);
      this.#start = this.#top = block;
      this.#end = block + capacity;
    }
    this.#top += rounded;
    return this.#top - rounded;
  }

  check(status: Status): void {
    if (status !== 0) throw this.readError(this.error);
  }

  /** Calls a function that gives a list of items of `size` bytes, again if it needs more room. */
  fill(size: number, call: (...list: List) => Status): { address: Address; count: number } {
    const counter = this.putWords([0]);
    const capacity = Math.floor((this.#end - this.#top) / size);
    const status = call(this.#top, capacity, counter, this.error);
    const count = this.u32(counter);
    // If the items did fit, this is where they are.
    const address = this.allocate(count * size);
    this.check(count > capacity ? call(address, count, counter, this.error) : status);
    return { address, count };
  }

  list<Item>(size: number, call: (...list: List) => Status, read: (at: Address) => Item): Item[] {
    const { address, count } = this.fill(size, call);
    const items: Item[] = [];
    for (let i = 0; i < count; ++i) items.push(read(address + i * size));
    return items;
  }

  listBytes(call: (...list: List) => Status): Uint8Array<ArrayBuffer> {
    const { address, count } = this.fill(1, call);
    return this.bytes.slice(address, address + count);
  }

  /** Calls a function that makes a handle. */
  create(call: (out: Address, error: Address) => Status): Address {
    const out = this.allocate(4);
    this.check(call(out, this.error));
    return this.u32(out);
  }

  putBytes(bytes: Uint8Array): Address {
    const address = this.allocate(bytes.length);
    this.bytes.set(bytes, address);
    return address;
  }

  putText(text: string): Address {
    return this.putBytes(encoder.encode(`${text}\0`));
  }

  /** Addresses, sizes or indices. */
  putWords(words: readonly number[]): Address {
    const address = this.allocate(4 * words.length);
    const view = this.view;
    words.forEach((word, i) => view.setUint32(address + 4 * i, word, true));
    return address;
  }

  putFloats(floats: readonly number[]): Address {
    const address = this.allocate(4 * floats.length);
    const view = this.view;
    floats.forEach((float, i) => view.setFloat32(address + 4 * i, float, true));
    return address;
  }

  u32(at: Address): number {
    return this.view.getUint32(at, true);
  }

  f32(at: Address): number {
    return this.view.getFloat32(at, true);
  }

  f64(at: Address): number {
    return this.view.getFloat64(at, true);
  }

  /** Exact up to 2^53. */
  u64(at: Address): number {
    return this.u32(at + 4) * 2 ** 32 + this.u32(at);
  }

  id(at: Address): CharacterId {
    const id = this.u64(at);
    return id <= Number.MAX_SAFE_INTEGER ? id : this.view.getBigUint64(at, true);
  }

  vec3(at: Address): Vec3 {
    return [this.f32(at), this.f32(at + 4), this.f32(at + 8)];
  }

  quat(at: Address): Quat {
    return [this.f32(at), this.f32(at + 4), this.f32(at + 8), this.f32(at + 12)];
  }

  text(start: Address): string {
    return decoder.decode(this.bytes.subarray(start, this.bytes.indexOf(0, start)));
  }

  /** The text that the pointer at this address points to. */
  textField(at: Address): string {
    return this.text(this.u32(at));
  }

  readError(at: Address): PosewireError {
    const code = CODES[this.u32(at)] ?? "UNKNOWN";
    return new PosewireError(code, this.text(at + 4), this.text(at + 36));
  }

  #attach(): void {
    this.#bytes = new Uint8Array(this.api.memory.buffer);
    this.#view = new DataView(this.api.memory.buffer);
  }

  #malloc(size: number): Address {
    const address = size < 2 ** 31 ? this.api.malloc(size) : 0;
    if (address !== 0) return address;
    throw new PosewireError("RESOURCE_EXHAUSTED", "MEMORY_FULL", `no room for ${size} bytes`);
  }
}
