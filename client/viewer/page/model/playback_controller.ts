// Moves the page through the session's time, and passes the user's orders on to the engine.
import { clamp } from "../dom";
import type { Id, Order, Vec3 } from "../messages";
import { type Cursor, Refusal, type Transport, Unreachable, api } from "../protocol";
import type { Player, PlayerListener } from "./player";
import type { Session } from "./session";

/** Milliseconds between questions while time stands still. */
const AT_REST = 200;
const RECONNECT = 1000;

export class PlaybackController implements Player {
  /** The time in history that is shown. Without one, the present is. */
  cursor?: Cursor;
  speed = 1;
  /** The program has stopped answering. */
  lost = false;
  /** Whether something else is on show, so that frames are needed only to hear of reloads. */
  hidden = (): boolean => false;

  /** While history plays: when the cursor last moved, in the page's milliseconds. */
  private replayedAt?: number;
  private wake?: () => void;
  private woken = false;
  private awaitingFrame: (() => void)[] = [];
  /** Calls that change anything go one at a time, so that they arrive in order. */
  private sending: Promise<unknown> = Promise.resolve();
  private readonly waiting = new Map<string, Order>();

  constructor(
    private readonly session: Session,
    private readonly listener: PlayerListener,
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

  /** Ends once a frame that was asked for after this call has come. */
  nextFrame(): Promise<void> {
    this.poke();
    return new Promise((resume) => this.awaitingFrame.push(resume));
  }

  togglePlay(): void {
    if (this.playing) this.pause();
    else if (this.cursor !== undefined) this.replay();
    else if (this.session.isRecorded) this.restart();
    else this.toEnd();
    this.listener.changed();
  }

  toStart(): void {
    this.seek({ tick: this.session.frame?.first.tick ?? 0 });
  }

  toEnd(): void {
    this.toPresent();
    this.drive({ playing: true });
  }

  seek(cursor: Cursor): void {
    this.pause();
    this.cursor = cursor;
    this.poke();
  }

  /** Goes to a tick that may not have been played yet, and says so if it cannot be shown. */
  async reach(tick: number): Promise<void> {
    const { session } = this;
    while (session.frame?.link === "connecting" && session.frame.playing) await this.nextFrame();
    this.seek({ tick });
    if (session.hasClips) this.drive({ reach: tick });
    await this.nextFrame();
    if (session.shown?.at.tick !== tick) this.listener.tell(`Tick ${tick} is not in this history.`);
  }

  /** Shows a shot that a scenario may have yet to ask. It is asked no earlier than `tick`. */
  async reachShot(number: number, tick: number): Promise<void> {
    if (this.session.hasClips) this.drive({ reach: tick, shots: number + 1 });
    await this.nextFrame();
    this.showShot(number);
    await this.sending;
  }

  step(ticks: number): void {
    if (this.cursor?.seconds === undefined) this.stepFromShown(ticks);
    // Only its frame tells which tick a time is.
    else void this.nextFrame().then(() => this.stepFromShown(ticks));
  }

  /** Beyond the present, a step forward steps the engine. */
  private stepFromShown(ticks: number): void {
    const { frame, shown, hasClips } = this.session;
    if (!frame || !shown) return;
    const from = this.cursor?.tick ?? shown.at.tick;
    const tick = (ticks > 0 ? Math.floor(from) : Math.ceil(from)) + ticks;
    if (tick <= frame.last.tick || !hasClips) {
      this.seek({ tick: clamp(tick, frame.first.tick, frame.last.tick) });
    } else {
      this.toPresent();
      this.drive({ step: true });
    }
  }

  restart(): void {
    if (this.session.hasClips) {
      this.toPresent();
      this.drive({ restart: true, playing: true });
    } else {
      this.seek({ seconds: this.session.frame?.first.seconds ?? 0 });
      this.replay();
    }
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    if (this.session.hasClips) this.drive({ speed });
  }

  select(character: Id): void {
    this.session.selected = character;
    this.poke();
  }

  /** Goes to the instant at which it met its target, and selects that. */
  showShot(number: number): void {
    this.pause();
    this.send(async () => {
      const shot = (this.session.shot = await api.shot(number));
      const target = shot.hits[0] ?? shot.near?.nearest;
      if (target) this.session.selected = target.character;
      this.cursor = { tick: shot.at.tick };
      this.listener.changed();
    });
  }

  /** Casts a ray at the tick on show. */
  fire(origin: Vec3, direction: Vec3): void {
    const tick = this.session.shown?.at.tick;
    this.send(async () => {
      this.session.shot = await api.fire(origin, direction, tick);
      this.listener.changed();
    });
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

  private replay(): void {
    this.replayedAt = performance.now();
    this.poke();
  }

  private toPresent(): void {
    this.cursor = undefined;
    this.replayedAt = undefined;
  }

  private drive(transport: Transport): void {
    if (this.session.isRecorded) this.poke();
    else this.send(() => api.transport(transport));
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
    const { shown, frame, hasClips } = this.session;
    if (this.replayedAt === undefined || !frame || !shown) return;
    const passed = clamp((performance.now() - this.replayedAt) / 1000, 0, 0.5);
    this.replayedAt = performance.now();
    const seconds = (this.cursor?.seconds ?? shown.at.seconds) + passed * this.speed;
    if (seconds < frame.last.seconds) this.cursor = { seconds };
    else if (hasClips) this.toEnd();
    // A match has moved on meanwhile, so its replay stops where it was paused.
    else this.toPresent();
  }

  /** Gives the milliseconds until the next one is due, or 0 for the next time the screen is drawn. */
  private async fetchFrame(): Promise<number> {
    const { session } = this;
    const awaiting = this.awaitingFrame.splice(0);
    try {
      for (let sent; sent !== this.sending;) await (sent = this.sending);
      this.advanceReplay();
      const { cursor } = this;
      const opening = session.frame === undefined;
      const epoch = session.frame?.epoch;
      const changed = await session.refresh(cursor);
      // Another run of the program has this port now.
      if (this.lost) location.reload();
      const { frame } = session;
      if (!frame) return AT_REST;
      // Another page has set it going, or it has started over.
      const overtaken = frame.playing || (frame.epoch !== epoch && awaiting.length === 0);
      if (overtaken && cursor === this.cursor) this.toPresent();
      if (opening && session.overview?.kind === "recording")
        this.seek({ tick: frame.first.tick + 1 });
      if (session.hasClips) this.speed = frame.speed;
      if (changed || cursor !== this.cursor) this.listener.changed();
      for (const resume of awaiting.splice(0)) resume();
      const moving = this.replayedAt !== undefined || (this.live && /^(live)?$/.test(frame.link));
      return moving && !this.hidden() ? 0 : AT_REST;
    } catch (error) {
      if (error instanceof Refusal) this.listener.tell(error.message);
      else if (error instanceof Unreachable) this.lost = true;
      else reportError(error);
      this.awaitingFrame.push(...awaiting);
      this.listener.changed();
      return RECONNECT;
    }
  }
}
