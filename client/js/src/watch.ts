import * as check from "./checks.js";
import { type ErrorCode, PosewireError } from "./error.js";
import { type Graph, loadBundle } from "./graph.js";
import { type PacketResult, Replica } from "./replica.js";
import type { CharacterId } from "./types.js";
import { loadRuntime } from "./wasm/load.js";

/** Whom to watch, and by what right. */
export interface WatchTarget {
  /** From `CreateWatchToken`, if the server has tokens. */
  token?: string;
  /** Default: no one. */
  characters?: readonly CharacterId[];
  /** Instead of `characters`: all that the token may see. */
  everyone?: boolean;
}

export interface WatchOptions extends WatchTarget {
  session: string;
  /** The most packets a second. Every tick comes at any rate. Default: one for each step. */
  rate?: number;
  /** As for a `Replica`. */
  history?: number;
  /** How long it tries to connect again after a break. Default: 10,000. */
  recoveryTimeoutMs?: number;
  /** Called after each packet has been applied. */
  onPacket?: (packet: PacketResult) => void;
}

interface Notice {
  clear?: boolean;
  ended?: boolean;
  error?: { code: ErrorCode; reason: string; message: string };
}

const TARGET_FIELDS = ["token", "characters", "everyone"];
const FIELDS = [...TARGET_FIELDS, "session", "rate", "history", "recoveryTimeoutMs", "onPacket"];
const BUNDLE_MAGIC = "PWBUNDLE";
const RECONNECT_MS = 250;

/** A replica that follows a session over a server's WebSocket, across breaks. */
export class Watch {
  /** Resolves when the session is deleted or the watch is closed, and rejects on a failure. */
  readonly ended: Promise<void>;
  /** Those that the server has sent so far, by id. */
  readonly graphs = new Map<string, Graph>();

  readonly #url: string;
  readonly #options: WatchOptions;
  #onFirstPacket: (() => void) | undefined;
  #socket: WebSocket | undefined;
  #tick: number | undefined;
  #brokenAt: number | undefined;
  #closed = false;

  /** Resolves once the replica has its first tick. `url` is that of `--websocket-listen`. */
  static async open(url: string, options: WatchOptions): Promise<Watch> {
    check.fields(options, "options", FIELDS);
    await loadRuntime();
    const replica = new Replica([], { history: options.history });
    const watch = new Watch(url, { ...options }, replica);
    await Promise.race([watch.ended, new Promise<void>((done) => (watch.#onFirstPacket = done))]);
    return watch;
  }

  private constructor(
    url: string,
    options: WatchOptions,
    readonly replica: Replica,
  ) {
    this.#url = url;
    this.#options = options;
    this.ended = this.#follow();
  }

  /** Other characters, a new token or both. What is left out stays. */
  change(target: WatchTarget): void {
    check.fields(target, "target", TARGET_FIELDS);
    for (const id of target.characters ?? []) check.id(id, "characters");
    const keepsWhom = target.characters === undefined && target.everyone === undefined;
    Object.assign(this.#options, keepsWhom ? {} : { characters: [], everyone: false }, target);
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(this.#request());
  }

  /** The replica keeps what it has. */
  close(): void {
    this.#closed = true;
    this.#socket?.close();
  }

  #request(): string {
    const { token, session, characters = [], everyone, rate } = this.#options;
    const ids = characters.map((id) => String(check.id(id, "characters")));
    const known = { knownGraphs: [...this.graphs.keys()], afterTick: this.#tick };
    return JSON.stringify({ token, session, characters: ids, everyone, rate, ...known });
  }

  async #follow(): Promise<void> {
    while (!this.#closed) {
      try {
        await this.#connect();
      } catch (error) {
        const { recoveryTimeoutMs = 10_000 } = this.#options;
        this.#brokenAt ??= performance.now();
        const passing = error instanceof PosewireError && error.code === "UNAVAILABLE";
        const patient = performance.now() - this.#brokenAt < recoveryTimeoutMs;
        if (!passing || !patient || this.#onFirstPacket) throw error;
        await new Promise((later) => setTimeout(later, RECONNECT_MS));
      } finally {
        this.#socket?.close();
      }
    }
  }

  /** Lasts as long as one connection, and rejects unless the watch is then closed. */
  #connect(): Promise<void> {
    this.#request(); // A wrong id throws here, where the caller hears of it.
    const socket = (this.#socket = new WebSocket(this.#url));
    socket.binaryType = "arraybuffer";
    return new Promise((resolve, reject) => {
      // Frames are taken in turn, since a bundle loads asynchronously.
      let taken = Promise.resolve();
      const inTurn = (take: () => void | Promise<void>): void => {
        taken = taken.then(() => (this.#closed ? resolve() : take()));
        taken.catch(reject);
      };
      socket.onopen = (): void => socket.send(this.#request());
      socket.onmessage = ({ data }): void => inTurn(() => this.#take(data as string | ArrayBuffer));
      // A browser tells no cause, and closes the socket next.
      socket.onerror = (): void => undefined;
      socket.onclose = (): void =>
        inTurn(() => {
          const message = `no Posewire server at ${this.#url} answers this page's origin`;
          throw new PosewireError("UNAVAILABLE", "SERVER_UNREACHABLE", message);
        });
    });
  }

  async #take(frame: string | ArrayBuffer): Promise<void> {
    if (typeof frame === "string") {
      const { clear, ended, error } = JSON.parse(frame) as Notice;
      if (error) throw new PosewireError(error.code, error.reason, error.message);
      if (clear) this.replica.clear();
      if (ended) this.close();
    } else if (new TextDecoder().decode(frame.slice(0, BUNDLE_MAGIC.length)) === BUNDLE_MAGIC) {
      const graph = await loadBundle(frame);
      this.replica.addGraph(graph);
      this.graphs.set(graph.id, graph);
    } else {
      const packet = this.replica.apply(frame);
      this.#tick = packet.tick;
      this.#brokenAt = undefined;
      this.#onFirstPacket?.();
      this.#onFirstPacket = undefined;
      this.#options.onPacket?.(packet);
    }
  }
}
