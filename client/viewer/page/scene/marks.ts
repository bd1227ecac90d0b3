// What is drawn besides the characters: their paths, their feet's contacts, warp targets and a shot.
import { Color, Group, Quaternion, Vector3 } from "three";
import type { WarpTarget } from "../messages";
import { type Character, bonePosition, curveOf } from "../model/poses";
import type { Shot } from "../protocol";
import { CONTACT, GHOST, GROUND, HIT, OTHER_BONE, PATH, WARP_TARGET } from "./colours";
import { HitboxView } from "./hitboxes";
import { Strokes } from "./strokes";

const WHITE = new Color("white");
const UP = new Vector3(0, 1, 0);
/** How many of a blade's positions are drawn whole. */
const MOST_BLADES = 40;

function ring(
  strokes: Strokes,
  centre: Vector3,
  normal: Vector3,
  radius: number,
  colour: Color,
): void {
  const across = new Vector3(normal.y - normal.z, normal.z - normal.x, normal.x - normal.y + 1e-3)
    .projectOnPlane(normal)
    .setLength(radius);
  const at = (i: number): Vector3 =>
    across
      .clone()
      .applyAxisAngle(normal, (i * Math.PI) / 12)
      .add(centre);
  for (let i = 0; i < 24; i++) strokes.put(at(i), at(i + 1), colour);
}

/** An address gives a tick in few digits. */
export const isAt = (shot: Shot, tick: number): boolean => Math.abs(tick - shot.at.tick) < 0.01;

export class PathView extends Strokes {
  constructor() {
    super(2.5, 10_000);
  }

  /** Paths fade with age. A foot whose contact curve is on gets a ring. */
  show(characters: Character[], size: number): void {
    this.begin();
    const [from, to, colour] = [new Vector3(), new Vector3(), new Color()];
    characters.forEach((character, rank) => {
      const { path = [], graph, pose } = character;
      for (let i = 4; i < path.length; i += 4) {
        colour.lerpColors(rank === 0 ? PATH : OTHER_BONE, GROUND, Math.sqrt(path[i + 3] ?? 0));
        this.put(from.fromArray(path, i - 4), to.fromArray(path, i), colour);
      }
      for (const foot of ["left_foot", "right_foot"]) {
        const bone = graph.roles.indexOf(foot);
        if (bone < 0 || (curveOf(character, `${foot}_contact`) ?? 0) < 0.5) continue;
        ring(this, bonePosition(pose, bone).setY(path[1] ?? 0), UP, size * 0.07, CONTACT);
      }
    });
  }
}

export class WarpTargetView extends Strokes {
  constructor() {
    super(3, 2000);
  }

  /** A ring at each place, and a line the way that the character should face there. */
  show(targets: WarpTarget[], size: number): void {
    this.begin();
    for (const { position, rotation } of targets) {
      if (!position) continue;
      const centre = new Vector3().copy(position);
      ring(this, centre, UP, size * 0.1, WARP_TARGET);
      if (!rotation) continue;
      const turn = new Quaternion(rotation.x, rotation.y, rotation.z, rotation.w);
      this.put(
        centre,
        new Vector3(0, 0, size * 0.2).applyQuaternion(turn).add(centre),
        WARP_TARGET,
      );
    }
  }
}

export class ShotView extends Group {
  private readonly lines = new Strokes(2, 1500);
  private readonly struck = new HitboxView(HIT, 0.4, 0.6);
  private readonly missed = new HitboxView(PATH, 0.2, 0.6);
  private readonly others = new HitboxView(GHOST, 0.02, 0.3);

  constructor() {
    super();
    this.add(this.lines, this.struck, this.missed, this.others);
  }

  /** Away from the shot's own tick, the whole body that it met stays as a ghost. */
  show(shot: Shot | undefined, tick: number, size: number): void {
    this.visible = shot !== undefined;
    if (!shot) return;
    const [hit] = shot.hits;
    this.struck.show(shot.hitboxes.filter(({ hitbox }) => hitbox === hit?.hitbox));
    this.missed.show(shot.hitboxes.filter(({ hitbox }) => hitbox === shot.near?.nearest.hitbox));
    this.others.show(isAt(shot, tick) ? [] : shot.hitboxes);

    this.lines.begin();
    if (shot.query.melee_sweep) this.drawBlade(shot);
    else this.drawCast(shot, size);
    const met = hit ?? shot.near?.nearest;
    if (!met) return;
    const [point, normal] = [new Vector3().copy(met.point), new Vector3().copy(met.normal)];
    ring(this.lines, point, normal, size * 0.018, WHITE);
    const from = shot.near
      ? new Vector3().copy(shot.near.from)
      : point.clone().addScaledVector(normal, size * 0.06);
    this.lines.put(point, from, WHITE);
  }

  private drawCast({ path: [probe], hits: [hit], clicked, query }: Shot, size: number): void {
    if (!probe) return;
    const colour = hit ? HIT : GHOST;
    const origin = new Vector3().copy(probe.origin);
    const direction = new Vector3().copy(probe.direction).normalize();
    const length = query.overlap
      ? 0
      : (hit?.distance ?? Math.min(probe.max_distance ?? Infinity, 500 * size));
    const end = origin.clone().addScaledVector(direction, length);
    // A click's ray starts just off the eye, or it would fill the view that fired it.
    this.lines.put(clicked ? origin.lerp(end, hit ? 0.1 : 0.0005) : origin, end, colour);
    if (probe.radius === 0) return;
    for (const normal of [UP, new Vector3(1, 0, 0), new Vector3(0, 0, 1)])
      ring(this.lines, end, normal, probe.radius, colour);
  }

  /** The arcs of its two ends, with the blade itself at intervals. */
  private drawBlade({ path, hits }: Shot): void {
    const colour = hits.length > 0 ? HIT : GHOST;
    const blades = path.map(({ origin, direction, max_distance: length = 0 }) => ({
      base: new Vector3().copy(origin),
      tip: new Vector3().copy(direction).multiplyScalar(length).add(origin),
    }));
    const faint = colour.clone().lerp(GROUND, 0.7);
    blades.forEach(({ base, tip }, i) => {
      if (i % Math.ceil(blades.length / MOST_BLADES) === 0) this.lines.put(base, tip, faint);
      const before = blades[i - 1];
      if (!before || path[i]?.after_gap) return;
      this.lines.put(before.base, base, colour);
      this.lines.put(before.tip, tip, colour);
    });
  }
}
