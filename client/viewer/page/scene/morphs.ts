// The morph targets of an asset's meshes, laid out for skin_material.ts. Each wearer has its own weights.
import { type Character, curveOf } from "../model/poses";
import { type SkinMesh, fromBase64 } from "../protocol";
import { type SkinUniforms, texelsFor } from "./skin_material";

type Target = SkinMesh["morph_targets"][number];

function weightOf({ drivers, rest_weight: rest }: Target, character: Character): number {
  const parts = drivers.flatMap(({ curve, factor }) => {
    const value = curveOf(character, curve);
    return value === undefined ? [] : value * factor;
  });
  return parts.length > 0 ? parts.reduce((sum, part) => sum + part) : rest;
}

export class Morphs {
  private readonly targets: Target[] = [];
  /** Four numbers each: an offset, and its target. */
  private offsets: number[] = [];

  constructor(private readonly uniforms: SkinUniforms) {}

  /** Gives two numbers for each vertex: its first offset, and how many it has. */
  add(mesh: SkinMesh, vertexCount: number): Float32Array {
    const byVertex = new Map<number, number[]>();
    for (const target of mesh.morph_targets) {
      const number = this.targets.push(target) - 1;
      const bytes = fromBase64(target.offsets);
      const [vertices, parts] = [new Uint32Array(bytes), new Float32Array(bytes)];
      for (let i = 0; i < parts.length; i += 4) {
        const own = byVertex.get(vertices[i] ?? 0) ?? [];
        byVertex.set(vertices[i] ?? 0, own);
        own.push(parts[i + 1] ?? 0, parts[i + 2] ?? 0, parts[i + 3] ?? 0, number);
      }
    }
    const ranges = new Float32Array(2 * vertexCount);
    for (const [vertex, own] of byVertex) {
      ranges.set([this.offsets.length / 4, own.length / 4], 2 * vertex);
      for (const part of own) this.offsets.push(part);
    }
    return ranges;
  }

  /** Once every mesh has been added. */
  finish(): void {
    texelsFor(this.uniforms.morphOffsets, this.offsets.length / 4).set(this.offsets);
    this.uniforms.morphCount.value = this.targets.length;
    this.offsets = [];
  }

  weigh(wearers: Character[]): void {
    const { length } = this.targets;
    if (length === 0) return;
    const texels = texelsFor(this.uniforms.morphWeights, wearers.length * length);
    wearers.forEach((character, instance) => {
      this.targets.forEach(
        (target, i) => (texels[4 * (instance * length + i)] = weightOf(target, character)),
      );
    });
  }
}
