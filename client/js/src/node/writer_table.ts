import { clearTimeout, setTimeout } from "node:timers";

import type { Connection } from "./connection.js";
import { SessionWriter } from "./session_writer.js";
import { StepBatcher } from "./step_batcher.js";

interface Entry {
  writer: SessionWriter;
  idleTimer: NodeJS.Timeout;
  uses: number;
}

/**
 * The writers of the sessions that one client has made or stepped. It finishes with those that lie
 * idle, so that sessions which expire, or which someone else deletes, do not pile up.
 */
export class WriterTable {
  readonly #entries = new Map<string, Entry>();
  readonly #batcher: StepBatcher;

  constructor(private readonly connection: Connection) {
    this.#batcher = new StepBatcher(connection);
  }

  find(session: string): SessionWriter | undefined {
    return this.#entries.get(session)?.writer;
  }

  /** Makes one if need be, and counts as a use of it. */
  use(session: string): SessionWriter {
    const { idleTimeoutMs } = this.connection.options;
    const entry = this.#entries.get(session) ?? {
      writer: new SessionWriter(this.connection, this.#batcher, session),
      idleTimer: setTimeout(() => void this.#retire(session), idleTimeoutMs).unref(),
      uses: 0,
    };
    this.#entries.set(session, entry);
    entry.idleTimer.refresh();
    entry.uses++;
    return entry.writer;
  }

  forget(session: string): void {
    const entry = this.#entries.get(session);
    this.#entries.delete(session);
    clearTimeout(entry?.idleTimer);
    void entry?.writer.close();
  }

  async finishAll(): Promise<void> {
    await Promise.all([...this.#entries.values()].map(({ writer }) => writer.finish()));
    for (const session of this.#entries.keys()) this.forget(session);
  }

  async #retire(session: string): Promise<void> {
    const entry = this.#entries.get(session);
    if (!entry) return;
    const { uses } = entry;
    const finished = await entry.writer.finish();
    if (this.#entries.get(session) !== entry) return;
    if (finished && entry.uses === uses) this.forget(session);
    else entry.idleTimer.refresh();
  }
}
