// What queries take and give. Conventions are glTF's: right-handed, Y up, metres and seconds.

/** From 0 to 2^64 - 1. Results hold a number, unless only a bigint can be exact. */
export type CharacterId = number | bigint;

export type Bytes = ArrayBuffer | ArrayBufferView;
export type Vec3 = [x: number, y: number, z: number];
export type Quat = [x: number, y: number, z: number, w: number];
/** A three.js Vector3 is one too. */
export type Vec3Like = ArrayLike<number> | { x: number; y: number; z: number };
export type QuatLike = ArrayLike<number> | { x: number; y: number; z: number; w: number };

export interface Transform {
  position: Vec3;
  rotation: Quat;
  scale: Vec3;
}

export interface Character {
  id: CharacterId;
  /** Its graph's id. */
  graph: string;
  position: Vec3;
  rotation: Quat;
}

export interface CharacterEvent {
  character: CharacterId;
  tick: number;
  kind:
    | "notify"
    | "begin"
    | "end"
    | "state_entered"
    | "state_exited"
    | "montage_blending_out"
    | "montage_finished"
    | "montage_interrupted";
  /** The notify, window, state or montage. */
  name: string;
  /** What sent it: either this or `montage` is empty. */
  node: string;
  montage: string;
  weight: number;
  /** How far through the step it happened, from 0 to 1. */
  fraction: number;
}

export interface AtTick {
  /** Any tick in the history, or a fraction between two. Default: the latest. */
  tick?: number;
}

export interface PoseOptions extends AtTick {
  /** Default: model. */
  space?: "model" | "local" | "world";
  /**
   * The floats of each bone. Default: `floats`.
   * - `floats`: position, rotation and scale, 10 in all. In local space 13, with own scale last.
   * - `rigid_floats`: position and rotation, 7 in all.
   * - `matrices`: the X, Y and Z axes, then the position, 12 in all.
   */
  encoding?: "floats" | "rigid_floats" | "matrices";
  /** Default: every bone, in the graph's order. */
  bones?: readonly string[];
  /** An array to fill from its start, instead of a new one. */
  out?: Float32Array;
}

export interface SocketOptions extends AtTick {
  /** Default: model. */
  space?: "model" | "world";
}

export interface HitboxName {
  character: CharacterId;
  hitbox: string;
  bone: string;
  tags: readonly string[];
}

/** A shape about its centre. A capsule runs from `-halfSegment` to `halfSegment`. */
export type Shape =
  | { shape: "sphere"; radius: number }
  | { shape: "capsule"; halfSegment: Vec3; radius: number }
  | { shape: "box"; halfExtents: Vec3 };

/** `position` and `axes` place the shape in the world. Each axis is as long as its scale. */
export type Hitbox = HitboxName & Shape & { position: Vec3; axes: [Vec3, Vec3, Vec3] };

export interface Hit extends HitboxName {
  point: Vec3;
  normal: Vec3;
  distance: number;
  /** For a melee sweep, the attacker's tick at the touch. Otherwise the query's. */
  tick: number;
  /** The windows that the character who was hit had open then. */
  windows: string[];
}

/** What a query passes through. A tag that no graph has or declares is an error. */
export interface Ignore {
  characters?: readonly CharacterId[];
  tags?: readonly string[];
}

export interface Raycast extends AtTick {
  origin: Vec3Like;
  /** Of any length above 0. */
  direction: Vec3Like;
  /** Default: no limit. */
  maxDistance?: number;
  ignore?: Ignore;
}

export interface SphereSweep extends Raycast {
  radius: number;
}

export interface Overlap extends AtTick {
  center: Vec3Like;
  radius: number;
  ignore?: Ignore;
}

export interface MeleeSweep {
  /** The attacker. */
  character: CharacterId;
  socket: string;
  /** Default: one tick before `toTick`. */
  fromTick?: number;
  /** Default: the latest. */
  toTick?: number;
  /** Counts only the time in which the attacker has this notify window open. */
  window?: string;
  /** Sets the targets back, to where the attacker saw them. */
  rewindTicks?: number;
  /** A character that the attacker rides on. The socket is set back along with it. */
  platform?: CharacterId;
  ignore?: Ignore;
}
