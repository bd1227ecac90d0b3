import type { Graph } from "./graph.js";
import type { Bytes, CharacterId, QuatLike, Vec3Like } from "./types.js";

export type ParameterValue = number | boolean | Vec3Like;

/** What a command can do. These are the commands of scenario files, in camel case. */
interface Actions {
  /** Adds the character at the origin. Its graph is by default the session's. */
  spawn: {
    graph?: Graph;
    localHumanPlayer?: boolean;
    applyRootMotion?: boolean;
    scale?: number;
    seed?: number;
  };
  despawn: Record<string, never>;
  /** Parameters by name. */
  set: Readonly<Record<string, ParameterValue>>;
  /** What is left out stays. Fractional ticks do not blend across a teleport. */
  move: { position?: Vec3Like; rotation?: QuatLike; teleport?: boolean };
  playMontage: { name: string; rate?: number; section?: string; startTime?: number };
  /** A factor on the montage's own rate. 0 holds it still. */
  setMontageRate: { name: string; rate: number };
  stopMontage: { name: string; blendOut?: number };
  jumpToSection: { montage: string; section: string };
  /** Without `next`, the montage ends after `section`. */
  setNextSection: { montage: string; section: string; next?: string };
  setMaskWeight: { node: string; mask?: number; weight: number; blendTime?: number };
  setLod: { name: string };
  takePoseSnapshot: { name: string };
  /** In the world, or in the model space of `relativeTo`. With neither part it is cleared. */
  setWarpTarget: {
    name: string;
    position?: Vec3Like;
    rotation?: QuatLike;
    relativeTo?: CharacterId;
  };
  swapGraph: { graph: Graph; blendTime?: number };
  /** From `characterState`, of any character with the same graph in any session. */
  setState: { data: Bytes };
}

export type ActionName = keyof Actions;

/** One action for one character, as in `{ character: 1, set: { speed: 2 } }`. */
export type Command = { [Name in ActionName]: Pick<Actions, Name> }[ActionName] & {
  character: CharacterId;
};
