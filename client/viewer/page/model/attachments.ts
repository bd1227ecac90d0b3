// Where a drafted hitbox or socket stands on a posed body, and the points that it is dragged by.
import { Matrix4, Quaternion, Vector3 } from "three";
import type { Hitbox, HitboxShape, Quat, Socket, Vec3 } from "../messages";
import { type Attachment, isHitbox } from "./draft";
import { type Character, readMatrix } from "./poses";

export interface Handle {
  name: string;
  /** In the world. */
  place: Vector3;
  moveTo(place: Vector3): void;
}

export const ORIGIN: Vec3 = { x: 0, y: 0, z: 0 };

const vector = (v: Vec3 | undefined): Vector3 => new Vector3().copy(v ?? ORIGIN);
const rotation = (q: Quat | undefined): Quaternion =>
  q ? new Quaternion(q.x, q.y, q.z, q.w).normalize() : new Quaternion();

/** To four digits of its largest part, for a person to read. */
function rounded({ x, y, z }: Vec3): Vec3 {
  const grain =
    10 ** (Math.floor(Math.log10(Math.max(Math.abs(x), Math.abs(y), Math.abs(z), 1e-9))) - 3);
  const round = (part: number): number => Number((Math.round(part / grain) * grain).toPrecision(4));
  return { x: round(x), y: round(y), z: round(z) };
}

export function boneMatrix({ graph, pose }: Character, bone: string): Matrix4 {
  return readMatrix(pose, graph.findBone(bone) ?? 0, new Matrix4());
}

export function centreOf({ sphere, capsule, box }: Hitbox): Vector3 {
  return capsule ? vector(capsule.a).lerp(vector(capsule.b), 0.5) : vector((sphere ?? box)?.center);
}

function placed(character: Character, hitbox: string, matrix: Matrix4): HitboxShape {
  const axes: [Vector3, Vector3, Vector3] = [new Vector3(), new Vector3(), new Vector3()];
  matrix.extractBasis(...axes);
  return {
    character: character.id,
    hitbox,
    axes,
    position: new Vector3().setFromMatrixPosition(matrix),
  };
}

export function hitboxShape(character: Character, hitbox: Hitbox): HitboxShape {
  const { sphere, capsule, box } = hitbox;
  const own = new Matrix4().compose(
    centreOf(hitbox),
    rotation(box?.rotation),
    new Vector3(1, 1, 1),
  );
  return {
    ...placed(character, hitbox.name, boneMatrix(character, hitbox.bone).multiply(own)),
    sphere: sphere && { radius: sphere.radius },
    capsule: capsule && {
      radius: capsule.radius,
      half_segment: vector(capsule.b).sub(centreOf(hitbox)),
    },
    box: box && { half_extents: box.half_extents },
  };
}

/** A socket's radius is in metres, whatever its bone's scale. It is drawn at least `least` thick. */
export function socketShape(character: Character, socket: Socket, least: number): HitboxShape {
  const bone = boneMatrix(character, socket.bone);
  const base = vector(socket.position).applyMatrix4(bone);
  const half = vector(socket.tip ?? socket.position)
    .applyMatrix4(bone)
    .sub(base)
    .divideScalar(2);
  const turn = new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), half.clone().normalize());
  return {
    ...placed(
      character,
      socket.name,
      new Matrix4().compose(base.add(half), turn, new Vector3(1, 1, 1)),
    ),
    capsule: {
      radius: Math.max(socket.radius, least),
      half_segment: rounded({ ...ORIGIN, y: half.length() }),
    },
  };
}

/** `right` is the direction in the world in which a radius's handle lies. */
export function handlesOf(character: Character, item: Attachment, right: Vector3): Handle[] {
  const bone = boneMatrix(character, item.bone);
  const intoBone = bone.clone().invert();
  const handle = (name: string, at: Vector3, move: (to: Vector3) => void): Handle => ({
    name,
    place: at.applyMatrix4(bone),
    moveTo: (place) => move(place.clone().applyMatrix4(intoBone)),
  });
  const point = <Key extends string>(owner: Partial<Record<Key, Vec3>>, key: Key): Handle =>
    handle(key, vector(owner[key]), (to) => (owner[key] = rounded(to)));
  if (!isHitbox(item)) return [point(item, "position"), ...(item.tip ? [point(item, "tip")] : [])];

  const { sphere, capsule, box } = item;
  const centre = centreOf(item);
  const radius = (round: { radius: number }): Handle => {
    const out = right.clone().transformDirection(intoBone).multiplyScalar(round.radius);
    return handle("radius", out.add(centre), (to) => {
      round.radius = Number(to.distanceTo(centre).toPrecision(3)) || round.radius;
    });
  };
  if (sphere) return [point(sphere, "center"), radius(sphere)];
  if (capsule) return [point(capsule, "a"), point(capsule, "b"), radius(capsule)];
  if (!box) return [];
  const corner = vector(box.half_extents).applyQuaternion(rotation(box.rotation)).add(centre);
  const resize = (to: Vector3): void => {
    const half = to.sub(centre).applyQuaternion(rotation(box.rotation).invert());
    box.half_extents = rounded(half.max(new Vector3().setScalar(half.length() / 50 + 1e-6)));
  };
  return [point(box, "center"), handle("half_extents", corner, resize)];
}
