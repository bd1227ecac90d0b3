import { Matrix4, type Object3D, type SkinnedMesh } from "three";
import * as check from "../checks.js";
import { checkGraph, type Graph } from "../graph.js";
import type { History } from "../history.js";
import type { AtTick, CharacterId } from "../types.js";
import { fileName, isBelow, matchBones, matchMorphTargets, type MorphTarget } from "./match.js";

export interface UpdateOptions extends AtTick {
  /** False leaves the root's position and rotation to you. Default: true. */
  place?: boolean;
}

/** A bone's node, or one between bones. */
interface Joint {
  node: Object3D;
  /** -1 for a node that keeps its own transform. */
  bone: number;
  parent: Joint | undefined;
  /** Relative to the root. */
  model: Matrix4;
}

const MATRIX_FLOATS = 12;
const inverse = new Matrix4();

/** The object that stands for model space: the nearest that is no bone and holds the skeletons. */
function findRoot(object: Object3D, graph: Graph): Object3D {
  const joints: Object3D[] = [];
  object.traverse((node) => joints.push(...((node as Partial<SkinnedMesh>).skeleton?.bones ?? [])));
  const names = new Set(graph.bones.map(({ name }) => name));
  // A loader's own group may have any name, but has none in its userData.
  const isBone = (node: Object3D): boolean =>
    "isBone" in node || ("name" in node.userData && names.has(fileName(node)));

  let root: Object3D | null = object;
  const holdsAll = (node: Object3D): boolean => joints.every((joint) => isBelow(joint, node));
  while (root && (isBone(root) || !holdsAll(root))) root = root.parent;
  if (root && !("isScene" in root)) return root;
  throw check.invalid(
    "model",
    "needs a group of its own that holds its bones, such as a glTF's `scene`. " +
      "Copy one with SkeletonUtils.clone, since a plain clone keeps the first model's bones",
  );
}

/** Poses one three.js model, with all its meshes, as one character. */
export class ModelPoser {
  /** What `update` places in the world: the model, or the ancestor that holds its bones. */
  readonly root: Object3D;
  /** The graph's bones that the model lacks. */
  readonly missingBones: readonly string[];

  readonly #graph: Graph;
  // Parents first.
  readonly #joints: Joint[] = [];
  readonly #morphTargets: MorphTarget[];
  readonly #floats: Float32Array;

  /** @param model A SkinnedMesh, or a group of them, from the file that the graph was made for. */
  constructor(model: Object3D, graph: Graph) {
    if (!("isObject3D" in check.object(model, "model"))) {
      throw check.wrongValue("model", "an Object3D, such as a glTF's `scene`", model);
    }
    this.#graph = checkGraph(graph, "graph");
    this.root = findRoot(model, graph);
    const nodes = matchBones(this.root, graph.bones);
    this.missingBones = graph.bones.filter((_, i) => !nodes[i]).map(({ name }) => name);
    if (this.missingBones.length === nodes.length) {
      const example = graph.bones.at(-1)?.name ?? "";
      throw check.invalid("model", `has none of the graph's bones, such as "${example}"`);
    }
    this.#morphTargets = matchMorphTargets(this.root, graph.curves);
    this.#floats = new Float32Array(nodes.length * MATRIX_FLOATS);

    const joints = new Map<Object3D, Joint>();
    const add = (node: Object3D | null | undefined): Joint | undefined => {
      if (!node || node === this.root) return undefined;
      let joint = joints.get(node);
      if (joint) return joint;
      joint = { node, bone: nodes.indexOf(node), parent: add(node.parent), model: new Matrix4() };
      joints.set(node, joint);
      this.#joints.push(joint);
      return joint;
    };
    nodes.forEach(add);
  }

  /** Sets the bones, the morph weights and the root's place from a session or a replica. */
  update(source: History, character: CharacterId, options: UpdateOptions = {}): void {
    check.fields(options, "options", ["tick", "place"]);
    const { tick, place = true } = options;
    const { graph, position, rotation } = source.character(character, { tick });
    // By name, a character that has swapped to another graph of the same bones still fits.
    const bones = graph === this.#graph.id ? undefined : this.#graph.bones.map(({ name }) => name);
    source.pose(character, { tick, bones, encoding: "matrices", out: this.#floats });
    for (const joint of this.#joints) this.#pose(joint);

    if (this.#morphTargets.length > 0) {
      const values = source.curves(character, { tick });
      for (const { mesh, index, curve } of this.#morphTargets) {
        if (mesh.morphTargetInfluences) mesh.morphTargetInfluences[index] = values[curve] ?? 0;
      }
    }
    if (place) {
      this.root.position.fromArray(position);
      this.root.quaternion.fromArray(rotation);
    }
  }

  // three.js has no scale that children do not inherit, and no shear but in a matrix. So each bone
  // gets the local matrix that gives its model-space one.
  #pose({ node, bone, parent, model }: Joint): void {
    if (bone < 0) {
      if (node.matrixAutoUpdate) node.updateMatrix();
      model.copy(node.matrix);
      if (parent) model.premultiply(parent.model);
      return;
    }
    readMatrix(this.#floats, bone * MATRIX_FLOATS, model);
    node.matrix.copy(model);
    if (parent) node.matrix.premultiply(inverse.copy(parent.model).invert());
    node.matrix.decompose(node.position, node.quaternion, node.scale);
    node.matrixAutoUpdate = false;
    node.matrixWorldNeedsUpdate = true;
  }
}

function readMatrix(floats: Float32Array, start: number, matrix: Matrix4): void {
  const elements = matrix.elements;
  for (let i = 0; i < MATRIX_FLOATS; ++i) {
    elements[i + Math.floor(i / 3)] = floats[start + i] as number;
  }
  // A bone with a scale of 0 must still have an inverse, for its children.
  if (matrix.determinant() === 0) for (const i of [0, 5, 10]) (elements[i] as number) += 1e-7;
}
