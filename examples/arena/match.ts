// The authoritative game. It has no clock and no sockets: server.ts and main.ts give it those.
import { type CharacterId, type Command, type Graph, type Hit, Session, type Vec3 } from "posewire";
import { Bot } from "./bot.js";
import * as rules from "./rules.js";
import type { ClientMessage, Input, Shot, Snapshot, Verdict } from "./rules.js";

const HISTORY_SECONDS = 2;
const TICKS_BETWEEN_SNAPSHOTS = 3;
const MOST_QUEUED_INPUTS = 12;
/** Metres from a character to where its shots may start, with room for its prediction. */
const REACH = 4;

class Fighter {
  input: Input = {
    heading: 180,
    speed: 0,
    aimYaw: 0,
    aimPitch: 0,
    jump: false,
    swing: false,
    viewTick: 0,
  };
  points = 0;
  /** Those whom the present swing has cut. */
  readonly cut = new Set<CharacterId>();

  constructor(readonly id: number) {}
}

export class Player extends Fighter {
  queue: { sequence: number; input: Input }[] = [];
  received = 0;
  applied = 0;
  baselineTick: number | undefined;
  lastShotTick = -Infinity;
  verdicts: Verdict[] = [];

  constructor(
    id: number,
    readonly send: (snapshot: Snapshot) => void,
  ) {
    super(id);
  }

  /** Takes the next input. If it is late, the last one goes on, and the page is corrected. */
  advance(): void {
    const next = this.queue.shift();
    this.input = next?.input ?? { ...this.input, jump: false, swing: false };
    this.applied = next?.sequence ?? this.applied;
  }
}

export class Match {
  readonly session: Session;
  readonly players = new Set<Player>();
  readonly #bots = new Map<Fighter, Bot>();
  #lastId = 0;
  /** For the next step. */
  #commands: Command[] = [];
  #tracers: { shooter: number; line: [Vec3, Vec3] }[] = [];

  constructor(graph: Graph, bots: number) {
    this.session = new Session(graph, { history: HISTORY_SECONDS });
    for (let i = 0; i < bots; ++i) {
      const id = this.#spawn();
      this.#bots.set(new Fighter(id), new Bot(id));
    }
  }

  join(send: (snapshot: Snapshot) => void): Player {
    const player = new Player(this.#spawn(), send);
    this.players.add(player);
    return player;
  }

  leave(player: Player): void {
    this.players.delete(player);
    this.#commands.push({ character: player.id, despawn: {} });
  }

  receive(player: Player, { sequence, inputs, shots, baselineTick }: ClientMessage): void {
    if (sequence <= player.received) return;
    const numbered = inputs.map((input, i) => ({
      sequence: sequence - inputs.length + i + 1,
      input,
    }));
    const fresh = numbered.filter((item) => item.sequence > player.received);
    player.queue = [...player.queue, ...fresh].slice(-MOST_QUEUED_INPUTS);
    player.received = sequence;
    player.baselineTick = baselineTick;
    player.verdicts = shots.map(
      (shot) => player.verdicts.find(({ tick }) => tick === shot.tick) ?? this.#judge(player, shot),
    );
  }

  tick(): void {
    const { session } = this;
    const present = new Set(session.characters().map(({ id }) => id));
    const fighters = [...this.#bots.keys(), ...this.players].filter(({ id }) => present.has(id));
    const best = Math.max(1, ...fighters.map(({ points }) => points));
    for (const fighter of fighters) {
      const bot = this.#bots.get(fighter);
      if (bot) fighter.input = bot.think(session, (shot) => this.#shoot(fighter, shot));
      if (fighter instanceof Player) fighter.advance();
      if (fighter.input.swing) fighter.cut.clear();
      this.#commands.push(...rules.commandsFor(session, fighter.id, fighter.input));
      // The leader's sword swells, and its reach with it.
      this.#commands.push({ character: fighter.id, set: { power: +(fighter.points === best) } });
    }
    const { tick } = session.step(1 / rules.TICK_RATE, this.#commands.splice(0));
    for (const fighter of fighters) this.#sweepBlade(fighter);
    if (tick % TICKS_BETWEEN_SNAPSHOTS === 0) this.#sendSnapshots();
  }

  #spawn(): number {
    const character = ++this.#lastId;
    const position = [4 * Math.sin(character * 2.4), 0, 4 * Math.cos(character * 2.4)];
    this.#commands.push(
      { character, spawn: { applyRootMotion: true } },
      { character, move: { position, teleport: true } },
      { character, setMaskWeight: { node: "layers", mask: 0, weight: 1 } },
    );
    return character;
  }

  /** Lag compensation: the shot meets the others as they were at the tick that the player saw. */
  #judge(player: Player, shot: Shot): Verdict {
    const { tick, origin } = shot;
    const [x, y, z] = this.session.character(player.id).position;
    const fair =
      this.session.has(tick) &&
      tick >= player.lastShotTick + rules.TICKS_BETWEEN_SHOTS &&
      Math.hypot(origin[0] - x, origin[1] - y, origin[2] - z) < REACH;
    if (!fair) return { tick };
    player.lastShotTick = tick;
    const hit = this.#shoot(player, shot);
    if (!hit) return { tick };
    return { tick, hit: { character: hit.character, hitbox: hit.hitbox, distance: hit.distance } };
  }

  #shoot(fighter: Fighter, shot: Shot): Hit | undefined {
    const hit = rules.cast(this.session, fighter.id, shot);
    if (hit) this.#score(fighter, hit, hit.tags.includes("head") ? 3 : 1);
    const round = (point: Vec3): Vec3 => point.map((part) => +part.toFixed(2)) as Vec3;
    const line: [Vec3, Vec3] = [round(shot.origin), round(rules.endOf(shot, hit))];
    this.#tracers.push({ shooter: fighter.id, line });
    return hit;
  }

  /** Follows the blade through the last tick, against the others as the fighter saw them. */
  #sweepBlade(fighter: Fighter): void {
    const { session } = this;
    const seen = Math.max(fighter.input.viewTick, session.oldestTick + 1);
    const rewindTicks = Math.max(0, session.tick - seen);
    const query = { character: fighter.id, socket: "blade", window: "damage", rewindTicks };
    for (const hit of session.meleeSweep(query)) {
      if (!fighter.cut.has(hit.character)) this.#score(fighter, hit, 5);
      fighter.cut.add(hit.character);
    }
  }

  #score(fighter: Fighter, hit: Hit, points: number): void {
    fighter.points += points;
    this.#commands.push({ character: hit.character, playMontage: { name: "flinch" } });
  }

  #sendSnapshots(): void {
    const fighters = [...this.#bots.keys(), ...this.players];
    const tracers = this.#tracers.splice(0);
    for (const { id, applied, verdicts, baselineTick, send } of this.players) {
      send({
        you: id,
        sequence: applied,
        scores: fighters.map((fighter) => [fighter.id, fighter.points]),
        verdicts,
        tracers: tracers.filter(({ shooter }) => shooter !== id).map(({ line }) => line),
        state: this.session.characterState(id),
        packet: this.session.posePacket({ everyone: true, everyTick: true, baselineTick }),
      });
    }
  }
}
