// The client's side of docs/recovery.md, for one session.
import { PosewireError } from "../error.js";
import { Codec, STEP_REQUEST } from "./codec.js";
import type { Connection } from "./connection.js";
import type * as v1 from "./generated/messages.js";
import { ReplayLog } from "./replay_log.js";
import { Retry } from "./retry.js";
import { Run } from "./run.js";
import { hasCode, hasReason } from "./status.js";
import type { StepBatcher } from "./step_batcher.js";
import { StepStream } from "./step_stream.js";

// For an owner to hand a session over, before it is taken from it.
const HANDOVER_PATIENCE_MS = 1000;
// For an owner to put a session back into a store that has lost it.
const VANISHED_PATIENCE_MS = 3000;
// How often a call goes on after losing the session to another writer.
const MOST_CONTESTS = 64;
// A step with a larger request or reply goes alone, so that no match waits for a crowd.
const LARGEST_BATCHED_BYTES = 16 << 10;
// After a batch has failed a step that its own stream then makes. A proxy may be sending the batches
// to another replica.
const STEPS_ALONE = 1024;

const RELEASE = new Codec<v1.ReleaseSessionRequest>("ReleaseSessionRequest");
const CHECKPOINT = new Codec<v1.CheckpointSessionRequest>("CheckpointSessionRequest");

/**
 * Steps a session over a stream of its own, and after a break attaches again and replays what the
 * server has lost. Its calls take effect one at a time, in the order in which they were made.
 */
export class SessionWriter {
  // The highest that it has tried or heard of. While there is a stream, that stream's.
  #epoch = 0;
  #run?: Run;
  // Attached, with the session at the log's last step.
  #stream?: StepStream;
  #lastCall: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly connection: Connection,
    private readonly batcher: StepBatcher,
    private readonly session: string,
  ) {}

  /** The step that the server must have reached, or it has lost some; 0 without a run. */
  get sequence(): number {
    return this.#run?.log.last ?? 0;
  }

  /** Starts a run from a session that this client has just made. */
  begin(made: v1.SessionInfo): Promise<void> {
    return this.#inTurn(() => {
      this.#disconnect();
      this.#epoch = made.epoch;
      this.#run = this.#newRun(made.incarnation, made);
    });
  }

  /** `sequence` is the encoded request's own, or 0. */
  step(request: Uint8Array, sequence: number): Promise<v1.StepResponse> {
    return this.#inTurn(async () => {
      const retry = new Retry(this.connection, this.session);
      let mayBatch = true;
      const reply = await this.#persist(retry, async () => {
        if (mayBatch) {
          mayBatch = false;
          const batched = await this.#tryBatch(request, sequence, retry);
          if (batched) return batched;
        }
        const [run, stream] = await this.#attach(retry).catch((error: unknown) => {
          if (!hasReason(error, "SESSION_CHANGED")) throw error;
          // Without a number, there is no telling whether the step was applied before the change.
          const unknown = this.#run?.owesReply && retry.interrupted && sequence === 0;
          this.#run = undefined;
          if (unknown) throw error;
          return this.#attach(retry);
        });
        return run.send(stream, this.#epoch, request, sequence);
      });
      retry.succeed();
      return reply;
    });
  }

  /** Brings the server up to `sequence`, or ends the run if someone else has changed the session. */
  catchUp(retry: Retry): Promise<void> {
    return this.#inTurn(() => {
      this.#disconnect();
      return this.#persist(retry, async () => {
        try {
          if (this.#run) await this.#attach(retry);
        } catch (error) {
          if (!hasReason(error, "SESSION_CHANGED")) throw error;
          this.#run = undefined;
        }
      });
    });
  }

  /**
   * Has the store take the steps that only this writer could replay, without waiting for a server
   * that is away. Says whether a new writer could now take its place with nothing lost.
   */
  finish(): Promise<boolean> {
    return this.#inTurn(async () => {
      const run = this.#run;
      if (!run) return true;
      if (!this.connection.expectsServer) return false;
      try {
        await this.#detach().catch(async (error: unknown) => {
          if (!hasReason(error, "NOT_ATTACHED") || run.log.last === run.log.base) throw error;
          // The server may have been replaced since the last step.
          this.#disconnect();
          await this.#attach(new Retry(this.connection));
          await this.#detach();
        });
      } catch (error) {
        const nothingToStore =
          hasCode(error, "NOT_FOUND", "ABORTED", "DATA_LOSS") ||
          hasReason(error, "NO_STORE", "CLOCK_RUNNING");
        if (!nothingToStore) return false;
      }
      // Only this writer would know a repeat of such a step for what it is.
      return !run.owesReply;
    });
  }

  /** Ends its stream, once the calls so far have been answered. */
  close(): Promise<void> {
    return this.#inTurn(() => this.#disconnect());
  }

  #inTurn<Result>(call: () => Result | Promise<Result>): Promise<Result> {
    const result = this.#lastCall.then(call);
    this.#lastCall = result.catch(() => undefined);
    return result;
  }

  // Gives nothing if the step must be sent on its own stream.
  async #tryBatch(
    request: Uint8Array,
    sequence: number,
    retry: Retry,
  ): Promise<v1.StepResponse | undefined> {
    const [run, stream] = [this.#run, this.#stream];
    if (!run || !stream || stream.stepsAlone-- > 0) return undefined;
    if (Math.max(request.length, stream.replyBytes) > LARGEST_BATCHED_BYTES) return undefined;
    const number = run.numberFor(request, sequence);
    const outcome = await this.batcher.offer(
      STEP_REQUEST.amend(request, { sequence: number, epoch: this.#epoch }),
    );
    if (outcome === "alone") return undefined;
    if (outcome === "lost") {
      run.noteUnanswered(request, number);
      retry.noteInterruption();
    } else {
      const reply = stream.decode(outcome);
      if (!reply.error) return run.accept(request, reply);
    }
    stream.stepsAlone = STEPS_ALONE;
    return undefined;
  }

  // Makes attempts until one succeeds, or fails for good.
  async #persist<Result>(retry: Retry, attempt: () => Promise<Result>): Promise<Result> {
    for (let contests = 0; ;) {
      try {
        return await attempt();
      } catch (error) {
        this.#disconnect();
        if (hasReason(error, "NOT_ATTACHED") && contests < MOST_CONTESTS) {
          if (contests++ > 0) await retry.backOff();
          continue;
        }
        // A replica that is full, or yet to be upgraded, must not end a match that another can go
        // on with.
        const unfit =
          hasReason(error, "TOO_MANY_SESSIONS", "FORMAT_TOO_NEW", "BEHAVIOR_TOO_NEW") ||
          (retry.interrupted && hasReason(error, "MEMORY_FULL"));
        if (unfit && this.#run && (await retry.wait())) continue;
        const vanished = hasReason(error, "SESSION_NOT_FOUND");
        if (vanished && this.#run && retry.interrupted) {
          if (retry.waitedMs < VANISHED_PATIENCE_MS && (await retry.wait())) continue;
          this.#run = undefined;
          const cause = "did not outlast its server: it was deleted, expired or never stored";
          throw new PosewireError(
            "DATA_LOSS",
            "SESSION_LOST",
            `session "${this.session}" ${cause}`,
          );
        }
        if (vanished || hasCode(error, "DATA_LOSS")) this.#run = undefined;
        if (!(await retry.again(error))) throw error;
      }
    }
  }

  async #attach(retry: Retry): Promise<[Run, StepStream]> {
    if (this.#run && this.#stream) return [this.#run, this.#stream];
    const stream = await StepStream.open(this.connection);
    try {
      const [attached, attachment] = await this.#negotiate(stream, retry);
      if (this.#run) {
        await this.#run.resume(stream, this.#epoch, attached, retry);
      } else {
        this.#run = this.#newRun(attachment.incarnation, attached);
        this.#run.inDoubt = attachment.stepsInDoubt;
        this.#run.behaviorVersion = attachment.behaviorVersion;
      }
      if (!attachment.checkpointed) this.#run.log.maxBytes = 0;
      this.#stream = stream;
      return [this.#run, stream];
    } catch (error) {
      stream.close();
      throw error;
    }
  }

  async #negotiate(stream: StepStream, retry: Retry): Promise<[v1.StepResponse, v1.Attachment]> {
    const { session } = this;
    const run = this.#run;
    const attach = {
      incarnation: run?.incarnation,
      firstEpoch: run?.firstEpoch,
      replaysAfter: run?.log.base,
      force: false,
    };
    for (let turn = 0; turn < MOST_CONTESTS; turn++) {
      stream.write(STEP_REQUEST.encode({ session, attach }), 0, ++this.#epoch);
      const reply = await stream.read();
      this.connection.expectsServer = true;
      const { attachment } = reply;
      if (attachment?.outcome === "attached") return [reply, attachment];
      this.#epoch = Math.max(this.#epoch, attachment?.epoch ?? 0);
      if (attachment?.outcome !== "held_elsewhere") continue;
      try {
        const release = RELEASE.encode({ session, epoch: this.#epoch + 1 });
        await this.connection.exchange("ReleaseSession", [release], HANDOVER_PATIENCE_MS);
      } catch (error) {
        // Only a writer that can replay may take a session at its last checkpoint. It leaves an
        // owner that still answers a moment to hand over.
        const silent = hasReason(error, "OWNER_UNREACHABLE", "SERVER_UNREACHABLE");
        if (!run || (!silent && retry.waitedMs < 2 * HANDOVER_PATIENCE_MS)) {
          if (!hasCode(error, "RESOURCE_EXHAUSTED")) throw error;
          throw new PosewireError("UNAVAILABLE", error.reason, error.message);
        }
        attach.force = true;
      }
    }
    throw new PosewireError("UNAVAILABLE", "SESSION_MOVED", `"${session}" keeps changing hands`);
  }

  #newRun(incarnation: number | bigint, at: { sequence: number; hash: string }): Run {
    const log = new ReplayLog(at.sequence, at.hash, this.connection.options.maxReplayBytes);
    return new Run(this.session, incarnation, this.#epoch, log);
  }

  #detach(): Promise<unknown> {
    const { connection, session } = this;
    const request = CHECKPOINT.encode({ session, detachEpoch: this.#epoch });
    return connection.exchange("CheckpointSession", [request], connection.options.connectTimeoutMs);
  }

  #disconnect(): void {
    this.#stream?.close();
    this.#stream = undefined;
  }
}
