// What is drawn of the past: roots' paths, and the last shot.
import { Color, Group, Vector3 } from "three";
import { type Character, placeOf } from "../model/poses";
import type { Shot } from "../model/shots";
import { TRAIL_SECONDS, type Trails } from "../model/trails";
import { GHOST, GROUND, HIT, OTHER_BONE, PATH } from "./colours";
import { HitboxView } from "./hitboxes";
import { Strokes } from "./strokes";

/** A root that covers more than this many of its character's sizes in a second has teleported. */
const FASTEST = 25;

export class PathView extends Strokes {
  constructor() {
    super(2.5, 10_000);
  }

  /** The part after `seconds` is dim. */
  show(characters: Character[], trails: Trails, seconds: number, size: number): void {
    this.begin();
    const colour = new Color();
    characters.forEach((character, rank) => {
      const trail = [...trails.of(character.id)];
      const later = trail.findIndex((point) => point.seconds > seconds);
      trail.splice(later < 0 ? trail.length : later, 0, { seconds, place: placeOf(character) });
      trail.forEach((to, i) => {
        const from = trail[i - 1] ?? to;
        const length = from.place.distanceTo(to.place);
        if (length === 0 || length > FASTEST * size * (to.seconds - from.seconds)) return;
        const age = (seconds - to.seconds) / TRAIL_SECONDS;
        colour.lerpColors(rank === 0 ? PATH : OTHER_BONE, GROUND, age < 0 ? 0.85 : age ** 0.5);
        this.put(from.place, to.place, colour);
      });
    });
  }
}

export class ShotView extends Group {
  private readonly ray = new Strokes(2, 32);
  private readonly struck = new HitboxView(HIT, 0.4, 0.6);
  private readonly others = new HitboxView(GHOST, 0.02, 0.3);

  constructor() {
    super();
    this.add(this.ray, this.struck, this.others);
  }

  /** Away from the shot's own tick, the whole body that it hit stays as a ghost. */
  show(shot: Shot | undefined, tick: number, size: number): void {
    this.visible = shot !== undefined;
    if (!shot) return;
    const [hit] = shot.hits;
    this.struck.show(shot.hitboxes.filter(({ hitbox }) => hitbox === hit?.hitbox));
    this.others.show(tick === shot.tick ? [] : shot.hitboxes);

    this.ray.begin();
    const origin = new Vector3().copy(shot.origin);
    const direction = new Vector3().copy(shot.direction);
    const end = origin.clone().addScaledVector(direction, hit?.distance ?? 50 * size);
    // From just off the eye, or it would fill the view that fired it.
    const start = origin.clone().lerp(end, hit ? 0.1 : 0.005);
    this.ray.put(start, end, hit ? HIT : OTHER_BONE);
    if (!hit) return;
    const normal = new Vector3().copy(hit.normal);
    const across = new Vector3(normal.y - normal.z, normal.z - normal.x, normal.x - normal.y + 1e-3)
      .projectOnPlane(normal)
      .setLength(size * 0.018);
    const onRing = (i: number): Vector3 =>
      across
        .clone()
        .applyAxisAngle(normal, (i * Math.PI) / 10)
        .add(end);
    const white = new Color("white");
    for (let i = 0; i < 20; i++) this.ray.put(onRing(i), onRing(i + 1), white);
    this.ray.put(end, end.clone().addScaledVector(normal, size * 0.06), white);
  }
}
