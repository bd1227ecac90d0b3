// A posed character, and reading its world matrices.
import { type Matrix4, Vector3 } from "three";
import type { Curve, Id } from "../messages";
import type { Graph } from "./graph";

/** A matrix is its X, Y and Z axes, then its position. */
export const MATRIX_FLOATS = 12;

export interface Character {
  id: Id;
  graph: Graph;
  /** One matrix for each bone. */
  pose: Float32Array;
  curves: Curve[];
  /** Four floats a point, the latest first: a position, and its age from 0 to 1. */
  path?: Float32Array;
  /** It wears no mesh, even one that has its bones' names. */
  bare?: boolean;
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

export function curveOf({ curves }: Character, name: string): number | undefined {
  return curves.find((curve) => curve.name === name)?.value;
}
