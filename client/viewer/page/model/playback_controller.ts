// Moves the page through time, and passes the user's orders on to the engine.
import { clamp } from "../dom";
import type { Id, Order } from "../messages";
import { Refusal, type Transport, Unreachable, api } from "../protocol";
import type { Session } from "./session";

/** Milliseconds between questions while time stands still. */
const AT_REST = 200;
const RECONNECT = 1000;

export interface PlaybackListener {
  changed(): void;
  tell(message: string): void;
}

export class PlaybackController {
  /** The tick of history that is shown. Without one, the present is. */
  cursor?: number;
  speed = 1;
  /** The program has stopped answering. */
  lost = false;

  /** While history plays: when the cursor last moved, in the page's milliseconds. */
  private replayedAt?: number;
  private wake?: () => void;
  private woken = false;
  /** Orders and transport go one at a time, so that they arrive in order. */
  private sending: Promise<unknown> = Promise.resolve();
  private readonly waiting = new Map<string, Order>();

  constructor(
    private readonly session: Session,
    private readonly listener: PlaybackListener,
  ) {}

  get playing(): boolean {
    return this.replayedAt !== undefined || this.live;
  }

  /** The present is shown, and runs. */
  get live(): boolean {
    return this.cursor === undefined && this.session.frame?.playing === true;
  }

  async run(): Promise<never> {
    for (;;) {
      this.woken = false;
      const began = performance.now();
      const pause = await this.fetchFrame();
      await new Promise<void>((resume) => {
        this.wake = resume;
        if (this.woken) resume();
        else if (pause > 0) setTimeout(resume, pause - (performance.now() - began));
        else requestAnimationFrame(() => resume());
      });
    }
  }

  /** Asks for a frame at once. */
  poke(): void {
    this.woken = true;
    this.wake?.();
  }

  togglePlay(): void {
    if (this.playing) {
      this.pause();
    } else if (this.cursor === undefined) {
      this.goLive();
    } else {
      this.replayedAt = performance.now();
      this.poke();
    }
    this.listener.changed();
  }

  goLive(): void {
    this.toPresent();
    this.drive({ playing: true });
  }

  seek(tick: number): void {
    this.pause();
    this.cursor = Math.max(tick, this.session.firstTick);
    this.poke();
  }

  /** Beyond the present, a step forward steps the engine. */
  step(ticks: number): void {
    const { frame, shown, isMatch } = this.session;
    if (!frame || !shown) return;
    const from = this.cursor ?? shown.tick;
    const tick = (ticks > 0 ? Math.floor(from) : Math.ceil(from)) + ticks;
    if (tick <= frame.latest_tick || isMatch) {
      this.seek(Math.min(tick, frame.latest_tick));
    } else {
      this.toPresent();
      this.drive({ step: true });
    }
  }

  restart(): void {
    this.toPresent();
    this.drive({ restart: true, playing: true });
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    if (!this.session.isMatch) this.drive({ speed });
  }

  select(character: Id): void {
    this.session.selected = character;
    this.poke();
  }

  /** Acts on the present. An order that is still waiting gives way to a later one of its `key`. */
  order(order: Order, key = JSON.stringify(order)): void {
    const character = this.session.selected;
    if (character === undefined) return;
    this.toPresent();
    const slot = `${character} ${key}`;
    const queued = this.waiting.has(slot);
    this.waiting.set(slot, order);
    if (queued) return;
    this.send(() => {
      const latest = this.waiting.get(slot) ?? order;
      this.waiting.delete(slot);
      return api.command(character, latest);
    });
  }

  private pause(): void {
    this.replayedAt = undefined;
    if (this.cursor === undefined) this.drive({ playing: false });
  }

  private toPresent(): void {
    this.cursor = undefined;
    this.replayedAt = undefined;
  }

  private drive(transport: Transport): void {
    this.send(() => api.transport(transport));
  }

  private send(call: () => Promise<unknown>): void {
    this.sending = this.sending.then(call).then(
      () => this.poke(),
      (error: unknown) => {
        if (error instanceof Refusal) this.listener.tell(error.message);
      },
    );
  }

  private advanceReplay(): void {
    const { clock, frame, isMatch } = this.session;
    if (this.replayedAt === undefined || this.cursor === undefined || !frame) return;
    const passed = clamp((performance.now() - this.replayedAt) / 1000, 0, 0.5);
    this.replayedAt = performance.now();
    this.cursor = clock.tickAt(clock.secondsAt(this.cursor) + passed * this.speed);
    if (this.cursor < frame.latest_tick) return;
    // A match has moved on meanwhile, so its replay stops at the end of the copy.
    if (isMatch) this.toPresent();
    else this.goLive();
  }

  /** Gives the milliseconds until the next one is due, or 0 for the next time the screen is drawn. */
  private async fetchFrame(): Promise<number> {
    const { session } = this;
    try {
      for (let sent; sent !== this.sending;) await (sent = this.sending);
      this.advanceReplay();
      const { cursor } = this;
      const before = session.frame;
      const changed = await session.refresh(cursor);
      // Another run of the program has this port now.
      if (this.lost) location.reload();
      const { frame } = session;
      if (!frame) return AT_REST;
      const overtaken = frame.playing || (cursor ?? 0) >= frame.latest_tick;
      if (frame.epoch !== before?.epoch || (overtaken && cursor === this.cursor)) this.toPresent();
      if (!session.isMatch) this.speed = frame.speed;
      if (changed || cursor !== this.cursor) this.listener.changed();
      const due = this.playing || (changed && session.stale);
      return frame.ready && due ? 0 : AT_REST;
    } catch (error) {
      if (error instanceof Refusal) this.listener.tell(error.message);
      else if (error instanceof Unreachable) this.lost = true;
      else reportError(error);
      this.listener.changed();
      return RECONNECT;
    }
  }
}
