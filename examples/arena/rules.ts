// What the server and the page share: the rules of movement and shooting, and the messages.
import type { CharacterId, Command, History, Hit, Vec3 } from "posewire";

export const TICK_RATE = 60;
export const ARENA_RADIUS = 7;
export const RUN_SPEED = 4;
export const TICKS_BETWEEN_SHOTS = 15;

/** What a fighter does for one tick. Angles are in degrees, to the left and up. */
export interface Input {
  heading: number;
  speed: number;
  aimYaw: number;
  aimPitch: number;
  jump: boolean;
  swing: boolean;
  /** The tick at which the player sees the others. */
  viewTick: number;
}

export interface Shot {
  /** The tick at which the shooter saw the others, with its fraction. */
  tick: number;
  origin: Vec3;
  direction: Vec3;
}

/** The page repeats inputs and shots until the server answers, so any message may be lost. */
export interface ClientMessage {
  /** The number of the last input. */
  sequence: number;
  inputs: Input[];
  shots: Shot[];
  baselineTick: number | undefined;
}

/** What the server made of the shot at `tick`. */
export interface Verdict {
  tick: number;
  hit?: Pick<Hit, "character" | "hitbox" | "distance">;
}

export interface Snapshot {
  you: number;
  /** The number of your last input that has been applied. */
  sequence: number;
  scores: [id: number, points: number][];
  verdicts: Verdict[];
  /** Others' shots since the last snapshot. */
  tracers: [from: Vec3, to: Vec3][];
  /** Your character's state, for prediction. */
  state: Uint8Array;
  /** Everyone's poses. */
  packet: Uint8Array;
}

export const toRadians = (degrees: number): number => (degrees * Math.PI) / 180;
export const toDegrees = (radians: number): number => (radians * 180) / Math.PI;

/** The shorter turn between two headings, of at most `most` degrees. */
export function turn(from: number, to: number, most: number): number {
  const angle = to - from - 360 * Math.round((to - from) / 360);
  return Math.max(-most, Math.min(most, angle));
}

/** The server and the predicting page both step with these. Root motion does the walking. */
export function commandsFor(session: History, character: number, input: Input): Command[] {
  const heading = toRadians(input.heading);
  const [x, , z] = session.character(character).position;
  const outward = x * Math.sin(heading) + z * Math.cos(heading) > 0;
  const speed = outward && Math.hypot(x, z) > ARENA_RADIUS ? 0 : Math.min(input.speed, RUN_SPEED);
  const commands: Command[] = [
    { character, move: { rotation: [0, Math.sin(heading / 2), 0, Math.cos(heading / 2)] } },
    { character, set: { speed, aim_yaw: input.aimYaw, aim_pitch: input.aimPitch } },
  ];
  if (input.jump) commands.push({ character, set: { jump: true } });
  if (input.swing) commands.push({ character, playMontage: { name: "attack" } });
  return commands;
}

/** The page asks its replica and the server its session, and they get the same bits. */
export function cast(history: History, shooter: CharacterId, shot: Shot): Hit | undefined {
  return history.raycast({ ...shot, ignore: { characters: [shooter] } })[0];
}

export function endOf({ origin, direction }: Shot, hit: Hit | undefined): Vec3 {
  const scale = 25 / Math.hypot(...direction);
  return hit?.point ?? (origin.map((start, i) => start + scale * (direction[i] ?? 0)) as Vec3);
}

/** Two 16-bit sizes, the fields as JSON, the state and the packet. */
export function encodeSnapshot({ state, packet, ...fields }: Snapshot): Uint8Array {
  const json = new TextEncoder().encode(JSON.stringify(fields));
  const sizes = new Uint8Array(Uint16Array.of(json.length, state.length).buffer);
  return Uint8Array.of(...sizes, ...json, ...state, ...packet);
}

export function decodeSnapshot(buffer: ArrayBuffer): Snapshot {
  const [jsonSize = 0, stateSize = 0] = new Uint16Array(buffer, 0, 2);
  const json = new TextDecoder().decode(new Uint8Array(buffer, 4, jsonSize));
  return {
    ...(JSON.parse(json) as Snapshot),
    state: new Uint8Array(buffer, 4 + jsonSize, stateSize),
    packet: new Uint8Array(buffer, 4 + jsonSize + stateSize),
  };
}
