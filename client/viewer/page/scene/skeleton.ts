// Bones as tapered octahedra from parent to child, with a ball at each joint.
import {
  BufferAttribute,
  BufferGeometry,
  Color,
  Group,
  IcosahedronGeometry,
  InstancedMesh,
  type Material,
  Matrix4,
  MeshBasicMaterial,
  MeshLambertMaterial,
  Quaternion,
  Vector3,
} from "three";
import { type Character, bonePosition } from "../model/poses";
import { BONE, GROUND, OTHER_BONE, weightColour } from "./colours";

const UP = new Vector3(0, 1, 0);
/** In a crowd of more bones than this, joints go without their balls. */
const MOST_BALLS = 2000;

function boneGeometry(): BufferGeometry {
  const waist = 0.18;
  const corners = [0, 0, 0, 0, 1, 0, 1, waist, 0, 0, waist, 1, -1, waist, 0, 0, waist, -1];
  return new BufferGeometry()
    .setAttribute("position", new BufferAttribute(new Float32Array(corners), 3))
    .setIndex([2, 3, 4, 5].flatMap((a) => [0, a, 2 + ((a - 1) % 4), 1, 2 + ((a - 1) % 4), a]));
}

/** Instances of one shape, with room that grows as needed. */
class Batch extends Group {
  private mesh: InstancedMesh;

  constructor(
    private readonly geometry: BufferGeometry,
    private readonly material: Material,
  ) {
    super();
    this.mesh = new InstancedMesh(geometry, material, 0);
  }

  begin(most: number): void {
    if (most > this.mesh.instanceMatrix.count) {
      this.mesh.removeFromParent().dispose();
      this.mesh = new InstancedMesh(this.geometry, this.material, most * 2);
      this.mesh.setColorAt(0, BONE);
      this.add(Object.assign(this.mesh, { frustumCulled: false, castShadow: true }));
    }
    this.mesh.count = 0;
    this.mesh.instanceMatrix.needsUpdate = true;
    if (this.mesh.instanceColor) this.mesh.instanceColor.needsUpdate = true;
  }

  put(matrix: Matrix4, colour: Color): void {
    this.mesh.setMatrixAt(this.mesh.count, matrix);
    this.mesh.setColorAt(this.mesh.count++, colour);
  }
}

export class SkeletonView extends Group {
  private readonly bones: Batch;
  private readonly balls: Batch;

  /** An outline is dark and a little wider, and goes under a skeleton that is drawn over a mesh. */
  constructor(private readonly outline = false) {
    super();
    const material = outline
      ? new MeshBasicMaterial({ color: GROUND, depthWrite: false })
      : new MeshLambertMaterial({ flatShading: true });
    this.bones = new Batch(boneGeometry(), material);
    this.balls = new Batch(new IcosahedronGeometry(1, 1), material);
    this.bones.renderOrder = this.balls.renderOrder = outline ? -1 : 0;
    this.add(this.bones, this.balls);
  }

  /** `girth` is a long bone's radius. `weights` colours the selected character. */
  show(characters: Character[], girth: number, selected?: Character, weights?: number[]): void {
    const count = characters.reduce((sum, { graph }) => sum + graph.bones.length, 0);
    this.bones.begin(count);
    this.balls.begin(Math.min(count, MOST_BALLS));
    const [from, to, scale] = [new Vector3(), new Vector3(), new Vector3()];
    const [turn, matrix, painted] = [new Quaternion(), new Matrix4(), new Color()];
    const margin = this.outline ? girth * 0.3 : 0;
    for (const character of characters) {
      const colourOf = (bone: number): Color => {
        if (character !== selected) return OTHER_BONE;
        return weights ? weightColour(weights[bone] ?? 0, painted) : BONE;
      };
      character.graph.parents.forEach((parent, bone) => {
        bonePosition(character.pose, bone, to);
        bonePosition(character.pose, parent < 0 ? bone : parent, from);
        const length = from.distanceTo(to);
        const radius = Math.min(girth, length * 0.13);
        if (count <= MOST_BALLS) {
          scale.setScalar(Math.max(radius * 0.6, girth * 0.25) + margin);
          this.balls.put(matrix.compose(to, turn, scale), colourOf(bone));
        }
        if (!(length > 0)) return;
        turn.setFromUnitVectors(UP, to.sub(from).divideScalar(length));
        const width = character.graph.body.has(parent) ? radius + 1.5 * margin : radius * 0.2;
        this.bones.put(
          matrix.compose(from, turn, scale.set(width, length, width)),
          colourOf(parent),
        );
      });
    }
  }
}
