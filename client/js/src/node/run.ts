import { PosewireError } from "../error.js";
import type * as v1 from "./generated/messages.js";
import type { ReplayLog } from "./replay_log.js";
import type { Retry } from "./retry.js";
import { hasCode, hasReason } from "./status.js";
import type { StepStream } from "./step_stream.js";

// How many requests a replay sends ahead of their replies.
const REPLAY_WINDOW = 64;

/** A writer's steps of a session that nobody else has come between. */
export class Run {
  /** The session may have lost steps before the run began, and the caller has yet to accept that. */
  inDoubt = false;
  /** Of the server that it last attached to, which gave the log's hashes. */
  behaviorVersion?: number;

  // The step that was sent as the one after the log's last, and whose reply never came.
  #unanswered?: Uint8Array;
  // The same, once it is known to have been applied, and is the log's last.
  #appliedUnseen?: Uint8Array;

  constructor(
    private readonly session: string,
    readonly incarnation: number | bigint,
    readonly firstEpoch: number,
    readonly log: ReplayLog,
  ) {}

  /** A step may have been applied without its caller having had the reply. */
  get owesReply(): boolean {
    return (this.#unanswered ?? this.#appliedUnseen) !== undefined;
  }

  /** What to send a step as, whose caller gave it `sequence`, or 0 for the next. */
  numberFor(request: Uint8Array, sequence: number): number {
    // In doubt, a step goes without a number, for the server to refuse.
    if (sequence !== 0 || this.inDoubt) return sequence;
    const repeat = this.#appliedUnseen && Buffer.compare(this.#appliedUnseen, request) === 0;
    return repeat ? this.log.last : this.log.last + 1;
  }

  /** The step was sent as `number`, and its reply never came. */
  noteUnanswered(request: Uint8Array, number: number): void {
    if (number === this.log.last + 1) this.#unanswered = request;
  }

  /** Makes one step. */
  async send(
    stream: StepStream,
    epoch: number,
    request: Uint8Array,
    sequence: number,
  ): Promise<v1.StepResponse> {
    const number = this.numberFor(request, sequence);
    const sent = stream.write(request, number, epoch);
    const reply = await stream.read().catch((error: unknown) => {
      if (sent && hasReason(error, "SERVER_UNREACHABLE")) this.noteUnanswered(request, number);
      throw error;
    });
    return this.accept(request, reply);
  }

  /** Takes note of a step's reply, and gives what the caller is to see of it. */
  accept(request: Uint8Array, reply: v1.StepResponse): v1.StepResponse {
    this.inDoubt = false;
    this.#unanswered = undefined;
    this.#appliedUnseen = undefined;
    if (reply.sequence === this.log.last + 1) this.log.append(request);
    if (!this.log.noteReply(reply)) throw this.#diverged(reply.sequence);
    delete reply.receipt;
    return reply;
  }

  /** Brings the session from where the attach found it to the log's last step. */
  async resume(
    stream: StepStream,
    epoch: number,
    attached: v1.StepResponse,
    retry: Retry,
  ): Promise<void> {
    const { log } = this;
    // A run that has yet to attach has only its maker's hash, of a version that it was not told.
    if (this.behaviorVersion !== attached.attachment?.behaviorVersion) log.forgetHashes();
    this.behaviorVersion = attached.attachment?.behaviorVersion;
    if (this.#unanswered && attached.sequence === log.last + 1) {
      log.append(this.#unanswered);
      this.#appliedUnseen = this.#unanswered;
    }
    this.#unanswered = undefined;
    if (attached.sequence > log.last) {
      const message = `someone else has stepped session "${this.session}"`;
      throw new PosewireError("ABORTED", "SESSION_CHANGED", message);
    }
    if (!log.noteHash(attached.sequence, attached.hash)) throw this.#diverged(attached.sequence);

    for (let done = attached.sequence, sent = done; done < log.last; ++done) {
      while (sent < Math.min(log.last, done + REPLAY_WINDOW)) {
        stream.write(log.request(++sent), sent, epoch);
      }
      const reply = await stream.read().catch((error: unknown) => {
        if (!hasCode(error, "INVALID_ARGUMENT") && !hasReason(error, "GRAPH_NOT_FOUND"))
          throw error;
        throw this.#diverged(done + 1, `; a lost step is now refused (${String(error)})`);
      });
      // What it says of checkpoints could drop steps that have yet to be sent again.
      delete reply.receipt?.checkpointSequence;
      if (!log.noteReply(reply)) throw this.#diverged(done + 1);
      retry.replayedSteps++;
    }
  }

  #diverged(sequence: number, cause = ""): PosewireError {
    const message = `after its recovery, session "${this.session}" is not as it was at step`;
    return new PosewireError("DATA_LOSS", "REPLAY_DIVERGED", `${message} ${sequence}${cause}`);
  }
}
