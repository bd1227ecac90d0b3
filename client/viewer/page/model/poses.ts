// Packed poses, as the engine sends them, into world matrices.
import { Matrix4, Quaternion, Vector3 } from "three";
import type { Id, PoseBatch } from "../messages";
import { fromBase64 } from "../protocol";
import type { Graph } from "./graph";

/** A matrix is its X, Y and Z axes, then its position. */
export const MATRIX_FLOATS = 12;

export interface Character {
  id: Id;
  graph: Graph;
  /** One matrix for each bone. */
  pose: Float32Array;
}

export function bonePosition(pose: Float32Array, bone: number, out = new Vector3()): Vector3 {
  return out.fromArray(pose, bone * MATRIX_FLOATS + 9);
}

export function placeOf(character: Character, out?: Vector3): Vector3 {
  return bonePosition(character.pose, character.graph.root, out);
}

export function readMatrix(floats: Float32Array, index: number, out: Matrix4): Matrix4 {
  for (let i = 0; i < MATRIX_FLOATS; i++) {
    out.elements[i + Math.floor(i / 3)] = floats[index * MATRIX_FLOATS + i] ?? 0;
  }
  return out;
}

export function writeMatrix(matrix: Matrix4, floats: Float32Array, offset: number): void {
  for (let i = 0; i < MATRIX_FLOATS; i++) {
    floats[offset + i] = matrix.elements[i + Math.floor(i / 3)] ?? 0;
  }
}

/** The bits' layout is `Quantization` in query.proto. */
function dequantize(batch: PoseBatch, grids: number[], scales: number[]): Float32Array {
  const view = new DataView(fromBase64(batch.data));
  const count = view.byteLength / 12;
  const matrices = new Float32Array(count * MATRIX_FLOATS);
  const [position, origin, scale] = [new Vector3(), new Vector3(), new Vector3()];
  const rotation = new Quaternion();
  const matrix = new Matrix4();
  const component = (bits: number): number => ((bits & 0xfff) - 2047) / 2047 / Math.SQRT2;
  for (let bone = 0, scaled = 0; bone < count; bone++) {
    const low = view.getUint32(bone * 12, true);
    const middle = view.getUint32(bone * 12 + 4, true);
    const high = view.getUint32(bone * 12 + 8, true);
    const grid = 4 * Math.floor(bone / batch.bone_count);
    position
      .set(low & 0x7ffff, ((low >>> 19) | (middle << 13)) & 0x7ffff, (middle >>> 6) & 0x7ffff)
      .multiplyScalar(grids[grid + 3] ?? 0)
      .add(origin.fromArray(grids, grid));
    const a = component((middle >>> 25) | (high << 7));
    const b = component(high >>> 5);
    const c = component(high >>> 17);
    const largest = Math.sqrt(Math.max(1 - a * a - b * b - c * c, 0));
    const which = (high >>> 29) & 3;
    if (which === 0) rotation.set(largest, a, b, c);
    else if (which === 1) rotation.set(a, largest, b, c);
    else if (which === 2) rotation.set(a, b, largest, c);
    else rotation.set(a, b, c, largest);
    if (high >>> 31) scale.fromArray(scales, 3 * scaled++);
    else scale.setScalar(1);
    matrix.compose(position, rotation, scale);
    writeMatrix(matrix, matrices, bone * MATRIX_FLOATS);
  }
  return matrices;
}

export function unpack(batch: PoseBatch, graph: Graph): Character[] {
  const matrices = batch.quantization
    ? dequantize(batch, batch.quantization.grids, batch.quantization.scales)
    : new Float32Array(fromBase64(batch.data));
  const size = batch.bone_count * MATRIX_FLOATS;
  return batch.characters.map((id, i) => ({
    id,
    graph,
    pose: matrices.subarray(i * size, (i + 1) * size),
  }));
}
