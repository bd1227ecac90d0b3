// Decodes packed poses. posewire/v1/query.proto defines the layouts.
import { invalid } from "../checks.js";
import type { CharacterId } from "../types.js";
import type { PoseBatch } from "./generated/messages.js";

const QUANTIZED_BYTES = 12;

function floatsPerBone({ encoding, space }: PoseBatch): number {
  if (encoding === "rigid_floats") return 7;
  if (encoding === "matrices") return 12;
  if (encoding === "floats" || encoding === "quantized") return space === "local" ? 13 : 10;
  throw invalid("batch.encoding", "is not one that this version knows");
}

function dequantize(batch: PoseBatch, view: DataView, out: Float32Array, stride: number): void {
  const { grids = [], scales = [] } = batch.quantization ?? {};
  const take = (list: number[], index: number): number => {
    const value = list[index];
    if (value === undefined) throw invalid("batch.quantization", "is too short for the bones");
    return value;
  };
  out.fill(1);
  for (let bone = 0, scale = 0; bone * stride < out.length; bone++) {
    const bits = (lowest: number, width: number): number => {
      // Four bytes that hold the field, and lie within the bone.
      const byte = Math.min(lowest >> 3, QUANTIZED_BYTES - 4);
      const word = view.getUint32(bone * QUANTIZED_BYTES + byte, true);
      return (word >>> (lowest - 8 * byte)) & ((1 << width) - 1);
    };
    const at = bone * stride;
    const grid = 4 * Math.floor(bone / batch.boneCount);
    const largest = bits(93, 2);
    let squares = 0;
    for (let i = 0; i < 3; i++) {
      out[at + i] = take(grids, grid + i) + bits(19 * i, 19) * take(grids, grid + 3);
      const part = (bits(57 + 12 * i, 12) - 2047) / 2047 / Math.SQRT2;
      out[at + 3 + (i < largest ? i : i + 1)] = part;
      squares += part * part;
      if (bits(95, 1) === 1) out[at + 7 + i] = take(scales, scale++);
    }
    out[at + 3 + largest] = Math.sqrt(Math.max(1 - squares, 0));
  }
}

/**
 * Each character's bones, as floats in the layout of the batch's encoding. Quantized bones come out
 * in that of `floats`: position, rotation and scale, and in local space an own scale of 1.
 */
export function decodePoses(batch: PoseBatch): Map<CharacterId, Float32Array> {
  const { characters, boneCount, data } = batch;
  const stride = floatsPerBone(batch);
  const quantized = batch.encoding === "quantized";
  if (data.length !== characters.length * boneCount * (quantized ? QUANTIZED_BYTES : 4 * stride)) {
    throw invalid("batch.data", `has ${data.length} bytes, which are not the batch's bones`);
  }
  const size = boneCount * stride;
  const floats = new Float32Array(characters.length * size);
  // A reply's bytes need not be aligned, so a Float32Array cannot lie over them.
  const view = new DataView(data.buffer, data.byteOffset, data.length);
  if (quantized) dequantize(batch, view, floats, stride);
  else for (let i = 0; i < floats.length; i++) floats[i] = view.getFloat32(4 * i, true);
  return new Map(characters.map((id, i) => [id, floats.subarray(i * size, (i + 1) * size)]));
}
