// Where each character's root has been, as of the frames that the page has shown.
import type { Vector3 } from "three";
import type { Id } from "../messages";
import { type Character, placeOf } from "./poses";

export interface TrailPoint {
  seconds: number;
  place: Vector3;
}

export const TRAIL_SECONDS = 30;
const BETWEEN_POINTS = 1 / 25;

export class Trails {
  private points = new Map<Id, TrailPoint[]>();

  of(character: Id): TrailPoint[] {
    return this.points.get(character) ?? [];
  }

  /** Characters who are not among these lose their trails. */
  extend(characters: Character[], seconds: number): void {
    const kept = new Map<Id, TrailPoint[]>();
    for (const character of characters) {
      const trail = this.of(character.id);
      while ((trail.at(-1)?.seconds ?? -1) > seconds) trail.pop();
      while ((trail[0]?.seconds ?? seconds) < seconds - TRAIL_SECONDS) trail.shift();
      if (seconds - (trail.at(-1)?.seconds ?? -1) >= BETWEEN_POINTS) {
        trail.push({ seconds, place: placeOf(character) });
      }
      kept.set(character.id, trail);
    }
    this.points = kept;
  }
}
