// Sends the steps that many sessions make at about the same time as one message.
import { setImmediate, setTimeout } from "node:timers";

import protobuf from "protobufjs/light.js";

import type { Call } from "./call.js";
import type { Connection } from "./connection.js";

// The tag of both StepBatchRequest.steps and StepBatchResponse.replies.
const ITEM = (1 << 3) | 2;
// The server starts on the first batch while the next is on its way.
const MOST_STEPS = 64;
// An open call keeps the process from ending.
const IDLE_MS = 1000;

/** A step's encoded reply; or that it was not sent; or that it may or may not have been made. */
export type BatchOutcome = Uint8Array | "alone" | "lost";

interface Waiting {
  request: Uint8Array;
  settle: (outcome: BatchOutcome) => void;
}

function split(batch: Uint8Array): Uint8Array[] {
  const items = [];
  for (const reader = protobuf.Reader.create(batch); reader.pos < reader.len;) {
    const tag = reader.uint32();
    if (tag === ITEM) items.push(reader.bytes());
    else reader.skipType(tag & 7);
  }
  return items;
}

/**
 * A batch is only a short cut. Each step has its own writer's number and epoch, so one that the
 * batch did not settle is safely sent again on that writer's stream, where all recovery happens.
 */
export class StepBatcher {
  #waiting: Waiting[] = [];
  readonly #idle: Call[] = [];
  #closer?: NodeJS.Timeout;

  constructor(private readonly connection: Connection) {}

  /** Takes an encoded step, which goes with any others of this turn of the event loop. */
  offer(request: Uint8Array): Promise<BatchOutcome> {
    if (this.#waiting.length === 0) setImmediate(() => this.#flush());
    return new Promise((settle) => this.#waiting.push({ request, settle }));
  }

  #flush(): void {
    const waiting = this.#waiting;
    this.#waiting = [];
    while (waiting.length > 1) void this.#send(waiting.splice(0, MOST_STEPS));
    waiting[0]?.settle("alone");
  }

  async #send(steps: Waiting[]): Promise<void> {
    const batch = protobuf.Writer.create();
    for (const { request } of steps) batch.uint32(ITEM).bytes(request);
    const replies = await this.#exchange(batch.finish()).catch(() => []);
    steps.forEach(({ settle }, index) => settle(replies[index] ?? "lost"));
  }

  async #exchange(batch: Uint8Array): Promise<Uint8Array[]> {
    const call = this.#idle.pop() ?? (await this.connection.open("StepBatch"));
    call.write(batch);
    const reply = await call.read();
    if (!reply) return [];
    this.#idle.push(call);
    this.#closer ??= setTimeout(() => this.#closeIdle(), IDLE_MS).unref();
    this.#closer.refresh();
    return split(reply);
  }

  #closeIdle(): void {
    for (const call of this.#idle.splice(0)) call.cancel();
  }
}
