import type { Call } from "./call.js";
import { Codec } from "./codec.js";
import type { Connection } from "./connection.js";
import type * as v1 from "./generated/messages.js";
import type { Init } from "./init.js";
import { Retry } from "./retry.js";
import { hasReason } from "./status.js";
import type { WriterTable } from "./writer_table.js";

// A writer needs about this long to replay. Later than that, the steps are taken as lost.
const WRITER_PATIENCE_MS = 4000;

const REQUEST = new Codec<v1.WatchRequest>("WatchRequest");
const RESPONSE = new Codec<v1.WatchResponse>("WatchResponse");

/** What a watch has shown so far. */
class Progress {
  last?: { sequence: number; tick: number };
  readonly #present = new Set<number | bigint>();

  /** Makes a new stream's first message follow on from the old one's last. */
  join(update: v1.WatchResponse): void {
    if (!this.last) return;
    const now = new Set(update.entered);
    update.entered = update.entered.filter((id) => !this.#present.has(id));
    update.left = [...this.#present].filter((id) => !now.has(id)).sort((a, b) => (a < b ? -1 : 1));
    update.resumed = true;
    update.skippedSteps = Math.max(update.sequence - this.last.sequence - 1, 0);
    if (update.tick < this.last.tick) update.rewoundTo = update.tick;
  }

  note({ sequence, tick, entered, left }: v1.WatchResponse): void {
    this.last = { sequence, tick };
    for (const id of left) this.#present.delete(id);
    for (const id of entered) this.#present.add(id);
  }
}

/** Makes the request one that would go on from this message. */
function followOn(request: v1.WatchRequest, update: v1.WatchResponse): void {
  request.minSequence = update.sequence;
  if (update.change) request.characters = update.change.characters;
  if (!request.packets) return;
  if (update.change) request.packets.everyone = update.change.everyone;
  request.packets.afterTick = update.tick;
  request.packets.knownGraphs.push(...update.bundles.map(({ graph }) => graph));
}

/** A watch that outlasts a break. It ends quietly on `signal`, and when the client is closed. */
export async function* watch(
  connection: Connection,
  writers: WriterTable,
  given: Init<v1.WatchRequest>,
  signal?: AbortSignal,
): AsyncGenerator<v1.WatchResponse, void> {
  const request = REQUEST.decode(REQUEST.encode(given));
  const progress = new Progress();
  const stopped = (): boolean => connection.closed || signal?.aborted === true;
  let call: Call | undefined;
  const cancel = (): void => call?.cancel();
  // Set from a break until the next message.
  let retry: Retry | undefined;

  while (!stopped()) {
    try {
      signal?.addEventListener("abort", cancel);
      call = await connection.open("Watch");
      call.end([REQUEST.encode(request)]);
      while (!stopped()) {
        const bytes = await call.read();
        if (!bytes) return;
        connection.expectsServer = true;
        const update = RESPONSE.decode(bytes);
        if (retry) progress.join(update);
        retry?.succeed();
        retry = undefined;
        progress.note(update);
        followOn(request, update);
        yield update;
      }
    } catch (error) {
      if (stopped()) return;
      retry ??= new Retry(connection, request.session);
      if (progress.last && hasReason(error, "SESSION_BEHIND")) {
        // This client may itself be the writer. If it cannot replay, its next step says why.
        const writer = writers.find(request.session);
        await writer?.catchUp(retry).catch(() => undefined);
        if (retry.waitedMs > WRITER_PATIENCE_MS || !(await retry.wait())) request.minSequence = 0;
      } else if (!(await retry.again(error))) {
        throw error;
      }
    } finally {
      signal?.removeEventListener("abort", cancel);
      cancel();
    }
  }
}
