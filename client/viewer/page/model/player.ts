// What the session and a lone clip have in common, for the scene and the transport bar.
import type { HitboxShape, WarpTarget } from "../messages";
import type { TimePoint } from "../protocol";
import type { Character } from "./poses";

/** One instant, as the engine posed it. */
export interface Picture {
  /** For a clip, the tick is its frame. */
  at: TimePoint;
  /** Those that have hitboxes, curves and a path come first, from the selected one outward. */
  characters: Character[];
  detailed: Character[];
  selected?: Character;
  hitboxes: HitboxShape[];
  /** The selected character's. */
  warpTargets?: WarpTarget[];
}

export interface Player {
  readonly playing: boolean;
  readonly speed: number;
  togglePlay(): void;
  /** By ticks, or a clip's frames. */
  step(count: number): void;
  restart(): void;
  toStart(): void;
  toEnd(): void;
  setSpeed(speed: number): void;
}

export interface PlayerListener {
  changed(): void;
  tell(message: string): void;
}
