// Finds the three.js objects that a graph's bones and curves stand for.
import { type Mesh, type Object3D, PropertyBinding, Vector3 } from "three";
import type { Bone } from "../graph.js";

/** The name in the file. three.js strips dots and more from `name`, and numbers repeated ones. */
export function fileName(node: Object3D): string {
  const { name, originalName } = node.userData as { name?: unknown; originalName?: unknown };
  const kept = name ?? originalName;
  return typeof kept === "string" ? kept : node.name;
}

export function isBelow(node: Object3D, ancestor: Object3D): boolean {
  return node.parent !== null && (node.parent === ancestor || isBelow(node.parent, ancestor));
}

// Tried in turn: a bone's name, what three.js makes of it, and its name before Posewire's importer
// numbered it for being repeated or empty.
const SPELLINGS: ((name: string) => string)[] = [
  (name): string => name,
  (name): string => PropertyBinding.sanitizeNodeName(name),
  (name): string => name.replace(/^node_\d+$|_\d+$/, ""),
];

/** For each bone, its node below `root`, if it has one. */
export function matchBones(root: Object3D, bones: readonly Bone[]): (Object3D | undefined)[] {
  const free = new Map<string, Set<Object3D>>();
  root.traverse((node) => {
    if (node !== root) free.set(fileName(node), (free.get(fileName(node)) ?? new Set()).add(node));
  });
  const nodes: (Object3D | undefined)[] = bones.map(() => undefined);

  for (const spell of SPELLINGS) {
    bones.forEach((bone, index) => {
      const named = free.get(spell(bone.name));
      if (nodes[index] || !named) return;
      const parent = nodes[bone.parent] ?? root;
      const rest = new Vector3(...bone.rest.position);
      // Among namesakes: the parent's child, then a joint, then the nearest to the rest position.
      const [best] = [...named]
        .filter((node) => spell === SPELLINGS[0] || isBelow(node, parent))
        .sort(
          (a, b) =>
            Number(b.parent === parent) - Number(a.parent === parent) ||
            Number("isBone" in b) - Number("isBone" in a) ||
            a.position.distanceTo(rest) - b.position.distanceTo(rest),
        );
      nodes[index] = best;
      if (best) named.delete(best);
    });
  }
  return nodes;
}

// Not `instanceof`: the page may have its own copy of three.js.
const isMesh = (node: Object3D): node is Mesh => "isMesh" in node;

export interface MorphTarget {
  mesh: Mesh;
  index: number;
  curve: string;
}

/** A target's curve is `NODE.target` if the graph has that, and otherwise `target`. */
export function matchMorphTargets(root: Object3D, curves: readonly string[]): MorphTarget[] {
  const known = new Set(curves);
  const targets: MorphTarget[] = [];
  root.traverse((node) => {
    if (!isMesh(node)) return;
    // A node with several materials becomes a group of meshes.
    const owners = [node, node.parent ?? node].map(fileName);
    for (const [name, index] of Object.entries(node.morphTargetDictionary ?? {})) {
      const curve = [...owners.map((owner) => `${owner}.${name}`), name].find((n) => known.has(n));
      if (curve !== undefined) targets.push({ mesh: node, index, curve });
    }
  });
  return targets;
}
