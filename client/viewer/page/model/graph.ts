// What the page works out, once, from a compiled graph.
import type { GraphInfo, SourceNode } from "../messages";
import type { GraphReply, Mask } from "../protocol";

function flatten(nodes: SourceNode[]): SourceNode[] {
  return nodes.flatMap((node) => [
    node,
    ...(node.state_machine?.states ?? []).flatMap((state) => flatten(state.nodes)),
  ]);
}

const withoutPrefix = (bone: string): string => bone.replace(/^mixamorig\d*[:_]?/i, "");

export class Graph {
  readonly info: GraphInfo;
  /** Those within states too. */
  readonly nodes: SourceNode[];
  readonly bones: string[];
  /** -1 for a root. */
  readonly parents: number[];
  readonly masks: Mask[];
  /** The bone that stands for the character's place. */
  readonly root: number;
  readonly hasRootMotion: boolean;
  /** The hips and the bones below them, without the groups and handles that stand around. */
  readonly body: Set<number>;
  private readonly boneNumbers: Map<string, number>;

  constructor({ info, masks, root_motion_bone: moved }: GraphReply) {
    this.info = info;
    this.masks = masks;
    this.nodes = flatten(info.source.nodes);
    this.bones = info.rig.bones.map((bone) => bone.name);
    this.parents = info.rig.bones.map((bone) => bone.parent ?? -1);
    this.boneNumbers = new Map([
      ...this.bones.map((bone, i) => [withoutPrefix(bone), i] as const),
      ...this.bones.map((bone, i) => [bone, i] as const),
    ]);
    this.hasRootMotion = moved !== null;
    const named = this.bones.findIndex((bone) => /hips|pelvis/i.test(bone));
    const hips = named < 0 ? this.firstFork() : named;
    this.root = moved ?? hips ?? 0;
    this.body = new Set();
    this.parents.forEach((parent, bone) => {
      if (hips === undefined || bone === hips || this.body.has(parent)) this.body.add(bone);
    });
  }

  /** The bone that a mesh means by the name. Mixamo's prefix differs from download to download. */
  findBone(name: string): number | undefined {
    return this.boneNumbers.get(name) ?? this.boneNumbers.get(withoutPrefix(name));
  }

  /** The first bone that carries two limbs. Those above it often stand still. */
  private firstFork(): number | undefined {
    const sizes = this.parents.map(() => 1);
    const limbs = this.parents.map(() => 0);
    for (let bone = sizes.length - 1; bone >= 0; bone--) {
      const parent = this.parents[bone] ?? -1;
      if (parent < 0) continue;
      sizes[parent] = (sizes[parent] ?? 0) + (sizes[bone] ?? 0);
      if ((sizes[bone] ?? 0) >= 3) limbs[parent] = (limbs[parent] ?? 0) + 1;
    }
    const fork = limbs.findIndex((count) => count >= 2);
    return fork < 0 ? undefined : fork;
  }
}
