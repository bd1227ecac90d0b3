// The scene's colours, which style/theme.css repeats for the panels.
import { Color } from "three";

export const BONE = new Color("#f1ede2");
export const OTHER_BONE = new Color("#8794a8");
export const HITBOX = new Color("#4fe0b5");
export const HIT = new Color("#ff5468");
export const GHOST = new Color("#ffb0b8");
export const PATH = new Color("#ffb454");
export const CONTACT = new Color("#5aa9ff");
export const WARP_TARGET = new Color("#e83cf0");
export const GROUND = new Color("#191d25");

/** From a weight of 0 to one of 1. It grows lighter all the way, so it reads without colour. */
export const WEIGHT_STOPS = ["#4a62b8", "#9a52bd", "#e8566b", "#ffa53c", "#fff06a"];
export const WEIGHT_RAMP = WEIGHT_STOPS.map((stop) => new Color(stop));

export function weightColour(weight: number, out = new Color()): Color {
  const place = weight * (WEIGHT_RAMP.length - 1);
  const below = WEIGHT_RAMP[Math.floor(place)] ?? BONE;
  return out.lerpColors(below, WEIGHT_RAMP[Math.ceil(place)] ?? below, place % 1);
}
