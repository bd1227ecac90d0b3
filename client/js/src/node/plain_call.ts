// The calls that need no stream of their own. Their messages' fields say how to repeat them safely.
import { randomUUID } from "node:crypto";

import * as check from "../checks.js";
import { PosewireError } from "../error.js";
import { Codec } from "./codec.js";
import type { Connection } from "./connection.js";
import type * as v1 from "./generated/messages.js";
import type { METHODS } from "./generated/service.js";
import type { Init } from "./init.js";
import { Retry } from "./retry.js";
import { hasCode, hasReason } from "./status.js";
import type { WriterTable } from "./writer_table.js";

const CHUNK_BYTES = 64 << 10;

/** The fields that matter here, of any message that has them. */
interface Common {
  session?: string;
  requestId?: string;
  minSequence?: number;
  remove?: boolean;
  chunk?: v1.Chunk;
  sequence?: number;
}

export class PlainCall {
  readonly #request: Codec<Common>;
  readonly #reply: Codec<Common>;
  // It must see the steps that this client has made.
  readonly #needsSteps: boolean;

  constructor(
    private readonly connection: Connection,
    private readonly writers: WriterTable,
    private readonly method: (typeof METHODS)[number],
  ) {
    this.#request = new Codec(method.request);
    this.#reply = new Codec(method.reply);
    this.#needsSteps = this.#request.has("minSequence") || method.rpc === "CheckpointSession";
  }

  /** `file` is what an upload sends. */
  async make(given: Init<Common> = {}, file?: unknown): Promise<unknown> {
    let first = this.#request.encode(given);
    const { session = "", requestId, minSequence = 0, remove } = given;
    if (this.#request.has("requestId") && !requestId) {
      first = this.#request.amend(first, { requestId: randomUUID() });
    }
    const requests = this.method.shape === "upload" ? this.#chunks(first, file) : [first];
    const removes = this.method.rpc.startsWith("Delete") || remove;
    const writer = this.#needsSteps ? this.writers.find(session) : undefined;
    const attempt = (): Promise<unknown> =>
      writer ? this.#after(Math.max(writer.sequence, minSequence), first) : this.#once(requests);

    const retry = new Retry(this.connection, session);
    return retry.run(() =>
      attempt().catch(async (error: unknown) => {
        // What is gone after a break was most likely removed by the attempt that got no reply.
        if (removes && retry.interrupted && hasCode(error, "NOT_FOUND")) return {};
        // A writer need not wait for a dead owner's lease to lapse, as a reader must.
        if (!writer || !hasReason(error, "SESSION_BEHIND", "OWNER_UNREACHABLE")) throw error;
        await writer.catchUp(retry);
        return attempt();
      }),
    );
  }

  #chunks(first: Uint8Array, file: unknown): Uint8Array[] {
    const bytes = check.bytes(file, "file");
    const requests = [this.#request.amend(first, { chunk: { totalSize: bytes.length } })];
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
      const data = bytes.subarray(start, start + CHUNK_BYTES);
      requests.push(this.#request.encode({ chunk: { data } }));
    }
    return requests;
  }

  // Fails with SESSION_BEHIND unless the session has reached that step.
  async #after(minSequence: number, request: Uint8Array): Promise<unknown> {
    if (this.#request.has("minSequence")) {
      return this.#once([this.#request.amend(request, { minSequence })]);
    }
    const stored = (await this.#once([request])) as v1.CheckpointSessionResponse;
    if (stored.sequence >= minSequence) return stored;
    const message = "the checkpoint lacks this client's last steps";
    throw new PosewireError("FAILED_PRECONDITION", "SESSION_BEHIND", message);
  }

  async #once(requests: Uint8Array[]): Promise<unknown> {
    const replies = await this.connection.exchange(this.method.rpc, requests);
    if (this.method.shape !== "download") return this.#reply.decode(replies[0]);
    const chunks = replies.flatMap((reply) => this.#reply.decode(reply).chunk ?? []);
    const file = Buffer.concat(chunks.map(({ data }) => data));
    if (file.length === (chunks[0]?.totalSize ?? 0)) return file;
    throw new PosewireError("DATA_LOSS", "FILE_CUT_OFF", "the download is not of its stated size");
  }
}
