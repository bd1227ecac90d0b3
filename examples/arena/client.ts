// The player's side of the game: their own character predicted, and the others from a replica.
import {
  type Command,
  type Graph,
  type Hit,
  Predictor,
  Replica,
  Session,
  type Vec3,
} from "posewire";
import { cast, commandsFor, TICK_RATE, TICKS_BETWEEN_SHOTS } from "./rules.js";
import type { ClientMessage, Input, Shot, Snapshot } from "./rules.js";

/** The others are drawn this far behind the newest packet, so that one lost packet shows no jump. */
const INTERPOLATION_TICKS = 7;

export interface FiredShot {
  shot: Shot;
  hit: Hit | undefined;
}

export class Client {
  /** The others, exactly as the server had them. */
  readonly replica: Replica;
  viewTick = 0;
  /** The player's own character, ahead of the server. */
  readonly session: Session;

  readonly #predictor: Predictor<Input>;
  /** The part of a tick that has passed since the last input. */
  #fraction = 0;
  #unanswered: FiredShot[] = [];
  #lastShotTick = -Infinity;

  constructor(
    graph: Graph,
    readonly id: number,
  ) {
    this.replica = new Replica([graph], { history: 2 });
    this.session = new Session(graph);
    this.session.step(0, [{ character: id, spawn: {} }]);
    this.#predictor = new Predictor(this.session, {
      character: id,
      dt: 1 / TICK_RATE,
      commands: (input): Command[] => commandsFor(this.session, id, input),
    });
  }

  /** The local session's tick to draw. */
  get ownTick(): number {
    return Math.max(1, this.session.tick - 1 + this.#fraction);
  }

  /** Calls `answer` for each shot that the server has now judged. */
  receive(snapshot: Snapshot, answer: (fired: FiredShot, agreed: boolean) => void): void {
    const { tick } = this.replica.apply(snapshot.packet);
    if (tick === this.replica.tick) this.#predictor.correct(snapshot.sequence, snapshot.state);
    this.#unanswered = this.#unanswered.filter((fired) => {
      const verdict = snapshot.verdicts.find(({ tick }) => tick === fired.shot.tick);
      if (verdict) answer(fired, verdict.hit?.distance === fired.hit?.distance);
      return !verdict;
    });
  }

  /** Lets time pass, with one input for each tick. Gives a message if there is news to send. */
  advance(seconds: number, nextInput: () => Input): ClientMessage | undefined {
    const ticks = seconds * TICK_RATE;
    const lag = this.replica.tick - INTERPOLATION_TICKS - this.viewTick - ticks;
    // The view's clock drifts toward its place, and jumps only when it is far out.
    this.viewTick += ticks + (Math.abs(lag) > 30 ? lag : lag * Math.min(1, seconds * 2));
    if (!this.replica.has(this.viewTick)) this.viewTick = this.replica.tick;

    this.#fraction += ticks;
    if (this.#fraction < 1) return undefined;
    for (; this.#fraction >= 1; --this.#fraction) this.#predictor.step(nextInput());
    return {
      sequence: this.#predictor.sequence,
      inputs: this.#predictor.pending.slice(-16),
      shots: this.#unanswered.map(({ shot }) => shot),
      baselineTick: this.replica.baselineTick,
    };
  }

  /** Shoots from the sword at the others as they are drawn, unless the last shot was too recent. */
  fire([x, y, z]: Vec3): FiredShot | undefined {
    const { blade } = this.session.sockets(this.id, { tick: this.ownTick, space: "world" });
    if (!blade || this.viewTick < this.#lastShotTick + TICKS_BETWEEN_SHOTS) return undefined;
    const origin = blade.position;
    const direction: Vec3 = [x - origin[0], y - origin[1], z - origin[2]];
    const shot = { tick: this.viewTick, origin, direction };
    const fired = { shot, hit: cast(this.replica, this.id, shot) };
    this.#lastShotTick = shot.tick;
    this.#unanswered.push(fired);
    return fired;
  }
}
