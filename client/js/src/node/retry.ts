import { setTimeout as sleep } from "node:timers/promises";

import type { Connection } from "./connection.js";
import { hasCode, hasReason } from "./status.js";

/** One call's wait for a server that is away. */
export class Retry {
  replayedSteps = 0;

  readonly #start = performance.now();
  #brokenAt?: number;
  #backOffs = 0;

  constructor(
    private readonly connection: Connection,
    private readonly session = "",
  ) {}

  /** An attempt has failed in a way that leaves its effect unknown. */
  get interrupted(): boolean {
    return this.#brokenAt !== undefined;
  }

  noteInterruption(): void {
    this.#brokenAt ??= performance.now();
  }

  /** Since the first that did. */
  get waitedMs(): number {
    return this.#brokenAt === undefined ? 0 : performance.now() - this.#brokenAt;
  }

  /** Calls `attempt` until it succeeds, or is not worth another. */
  async run<Result>(attempt: () => Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        const result = await attempt();
        this.succeed();
        return result;
      } catch (error) {
        if (!(await this.again(error))) throw error;
      }
    }
  }

  /** Whether to try again after this failure. If so, it has waited a moment. */
  async again(error: unknown): Promise<boolean> {
    if (!hasCode(error, "UNAVAILABLE")) return false;
    if (await this.wait()) return true;
    // One wait is enough: later calls fail at once, until the server is back.
    if (hasReason(error, "SERVER_UNREACHABLE")) this.connection.expectsServer = false;
    return false;
  }

  /** Waits a moment before another attempt. False once the time for those has run out. */
  async wait(): Promise<boolean> {
    if (!this.connection.expectsServer) return false;
    if (!this.interrupted) {
      this.noteInterruption();
      // A stream that died while it lay idle is the commonest cause, and needs no wait.
      return true;
    }
    if (this.waitedMs >= this.connection.options.recoveryTimeoutMs) return false;
    await this.backOff();
    return true;
  }

  /** Waits a little longer each time, by a random amount, so that rivals fall out of step. */
  async backOff(): Promise<void> {
    const longestMs = 1.5 * 2 ** Math.min(this.#backOffs++, 6);
    await sleep(longestMs * (0.25 + 0.75 * Math.random()));
  }

  /** Reports the recovery, if there was anything to recover from. */
  succeed(): void {
    const { session, replayedSteps } = this;
    if (!this.interrupted && replayedSteps === 0) return;
    const recovery = { session, pauseMs: performance.now() - this.#start, replayedSteps };
    // Apart from the call, whose reply must not be lost if the listener throws.
    queueMicrotask(() => this.connection.options.onRecovery(recovery));
  }
}
