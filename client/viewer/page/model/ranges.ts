// Parameters declare no range, so sliders take theirs from how the graph uses them.
import type { Value } from "../messages";
import type { Graph } from "./graph";

export interface Range {
  least: number;
  most: number;
}

const NUMBER = String.raw`(-?\d*\.?\d+)`;

function expressionsIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    key === "expression" && typeof inner === "string" ? [inner] : expressionsIn(inner),
  );
}

/** The places of the samples on every axis that the parameter drives directly. */
function samplePlaces(graph: Graph, name: string): number[] {
  const along = (axis: Value | undefined, places: number[] = []): number[] =>
    axis?.expression?.trim() === name ? places : [];
  return graph.nodes.flatMap(({ blend_space: space, aim_offset: aim }) => [
    ...along(
      space?.x,
      space?.samples.map((sample) => sample.x),
    ),
    ...along(
      space?.y,
      space?.samples.map((sample) => sample.y),
    ),
    ...along(
      aim?.yaw,
      aim?.samples.map((sample) => sample.yaw),
    ),
    ...along(
      aim?.pitch,
      aim?.samples.map((sample) => sample.pitch),
    ),
  ]);
}

/** Twice each number that the parameter is compared with, and each that it is divided by. */
function thresholds(graph: Graph, name: string): number[] {
  const pattern = new RegExp(String.raw`\b${name}\s*([<>=]=?|/)\s*${NUMBER}`, "g");
  return expressionsIn(graph.info.source).flatMap((expression) =>
    [...expression.matchAll(pattern)].map(
      ([, operator, number]) => Number(number) * (operator === "/" ? 1 : 2),
    ),
  );
}

export function rangeOf(graph: Graph, name: string, initial: number): Range {
  const places = samplePlaces(graph, name);
  const marks = places.some((place) => place !== 0)
    ? [initial, ...places]
    : [1, 2 * initial, ...thresholds(graph, name)];
  return { least: Math.min(0, ...marks), most: Math.max(0, ...marks) };
}

/** The inputs of a selector that the parameter drives directly. */
export function choicesOf(graph: Graph, name: string): string[] | undefined {
  return graph.nodes.find((node) => node.select?.by?.expression?.trim() === name)?.select?.inputs;
}
