// The layouts of runtime.h's structs on wasm32, for those that several files use.
import * as check from "../checks.js";
import type { CharacterEvent, Transform } from "../types.js";
import type { Address, List, Status } from "./exports.js";
import type { Runtime } from "./runtime.js";

export const TRANSFORM_SIZE = 40;

export function readTransform(runtime: Runtime, at: Address): Transform {
  return {
    position: runtime.vec3(at),
    rotation: runtime.quat(at + 12),
    scale: runtime.vec3(at + 28),
  };
}

// By pw_event_kind, from 1.
const EVENT_KINDS = [
  "notify",
  "begin",
  "end",
  "state_entered",
  "state_exited",
  "montage_blending_out",
  "montage_finished",
  "montage_interrupted",
] as const;

export function listEvents(runtime: Runtime, call: (...list: List) => Status): CharacterEvent[] {
  return runtime.list(40, call, (at) => ({
    character: runtime.id(at),
    tick: runtime.u64(at + 8),
    kind: EVENT_KINDS[runtime.u32(at + 28) - 1] as CharacterEvent["kind"],
    name: runtime.textField(at + 16),
    node: runtime.textField(at + 20),
    montage: runtime.textField(at + 24),
    weight: runtime.f32(at + 32),
    fraction: runtime.f32(at + 36),
  }));
}

/** Writes a pointer to a caller's character ids, and then their count. */
export function writeIds(runtime: Runtime, at: Address, value: unknown, field: string): void {
  const ids = check.array(value, field);
  const address = runtime.allocate(8 * ids.length);
  const view = runtime.view;
  for (let i = 0; i < ids.length; ++i) {
    view.setBigUint64(address + 8 * i, check.id(ids[i], field), true);
  }
  view.setUint32(at, address, true);
  view.setUint32(at + 4, ids.length, true);
}

/** Writes a pointer to the words, and then their count. */
export function writeWords(runtime: Runtime, at: Address, words: readonly number[]): void {
  const address = runtime.putWords(words);
  runtime.view.setUint32(at, address, true);
  runtime.view.setUint32(at + 4, words.length, true);
}

/** A character's id, or null. */
export function putId(runtime: Runtime, value: unknown, field: string): Address {
  if (value === undefined) return 0;
  const at = runtime.allocate(8);
  runtime.view.setBigUint64(at, check.id(value, field), true);
  return at;
}

export function putVector(runtime: Runtime, value: unknown, field: string, size: 3 | 4): Address {
  return runtime.putFloats(check.vector(value, field, size));
}

/** A pw_ignore, or null. */
export function putIgnore(runtime: Runtime, value: unknown): Address {
  if (value === undefined) return 0;
  const { characters = [], tags = [] } = check.fields(value, "ignore", ["characters", "tags"]);
  const at = runtime.allocate(16);
  writeIds(runtime, at, characters, "ignore.characters");
  const putTag = (tag: unknown): Address => runtime.putText(check.text(tag, "ignore.tags"));
  writeWords(runtime, at + 8, Array.from(check.array(tags, "ignore.tags"), putTag));
  return at;
}
