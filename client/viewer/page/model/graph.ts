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
  readonly roles: string[];
  readonly masks: Mask[];
  /** The rig's, then those that the graph derives. */
  readonly clips: string[];
  /** The bone that stands for the character's place. */
  readonly root: number;
  readonly hasRootMotion: boolean;
  /** The hips and the bones below them, without the groups and handles that stand around. */
  readonly body: Set<number>;
  private readonly boneNumbers: Map<string, number>;

  constructor(reply: GraphReply) {
    const { info, masks, roles, root_motion_bone: moved } = reply;
    this.info = info;
    this.masks = masks;
    this.roles = roles;
    this.clips = [...new Set([...info.rig.clips, ...info.source.clips].map(({ name }) => name))];
    this.nodes = flatten(info.source.nodes);
    this.bones = info.rig.bones.map((bone) => bone.name);
    this.parents = info.rig.bones.map((bone) => bone.parent ?? -1);
    this.boneNumbers = new Map([
      ...this.bones.map((bone, i) => [withoutPrefix(bone), i] as const),
      ...info.source.hitboxes.map(({ bone }, i) => [bone, reply.hitbox_bones[i] ?? 0] as const),
      ...info.source.sockets.map(({ bone }, i) => [bone, reply.socket_bones[i] ?? 0] as const),
      ...this.bones.map((bone, i) => [bone, i] as const),
    ]);
    this.hasRootMotion = moved !== null;
    const named = roles.includes("hips")
      ? roles.indexOf("hips")
      : this.bones.findIndex((bone) => /hips|pelvis/i.test(bone));
    const hips = named < 0 ? this.firstFork() : named;
    this.root = moved ?? hips ?? 0;
    this.body = new Set();
    this.parents.forEach((parent, bone) => {
      if (hips === undefined || bone === hips || this.body.has(parent)) this.body.add(bone);
    });
  }

  /** In seconds, for a clip that is as long as the rig's of its name. */
  durationOf(clip: string): number | undefined {
    const notes = this.info.source.clips.find(({ name }) => name === clip);
    if (notes?.source || notes?.mirror || notes?.start || notes?.end !== undefined)
      return undefined;
    return this.info.rig.clips.find(({ name }) => name === clip)?.duration;
  }

  /** The bone that a mesh or the graph means by the name. Mixamo's prefix differs from download to download. */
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
