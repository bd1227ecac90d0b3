// Checks callers' values. WebAssembly would turn a wrong one into some number without a word.
import { PosewireError } from "./error.js";

export function invalid(field: string, message: string, reason = "INVALID_FIELD"): PosewireError {
  return new PosewireError("INVALID_ARGUMENT", reason, `${field}: ${message}`);
}

export function wrongValue(field: string, wanted: string, value: unknown): PosewireError {
  let shown = `of type ${value === null ? "null" : typeof value}`;
  if (typeof value === "number" || typeof value === "bigint") shown = String(value);
  if (typeof value === "string") shown = JSON.stringify(value);
  if (value === undefined) shown = "missing";
  if (value instanceof Promise) shown = "a promise; await it";
  return invalid(field, `must be ${wanted}, but is ${shown}`);
}

export function unknownField(field: string, name: string, known: readonly string[]): PosewireError {
  const others = known.length > 0 ? `only ${known.join(", ")}` : "nor any other";
  return invalid(field, `has no field "${name}", ${others}`, "UNKNOWN_FIELD");
}

export function object(value: unknown, field: string): Record<string, unknown> {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw wrongValue(field, "an object", value);
  }
  return value as Record<string, unknown>;
}

/** An object that has no other fields. */
export function fields(
  value: unknown,
  field: string,
  known: readonly string[],
): Record<string, unknown> {
  const checked = object(value, field);
  for (const name in checked) if (!known.includes(name)) throw unknownField(field, name, known);
  return checked;
}

export function array(value: unknown, field: string): readonly unknown[] {
  if (!Array.isArray(value)) throw wrongValue(field, "an array", value);
  return value;
}

export function number(value: unknown, field: string): number {
  if (typeof value !== "number") throw wrongValue(field, "a number", value);
  return value;
}

export function whole(value: unknown, field: string, most = Number.MAX_SAFE_INTEGER): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= most) {
    return value;
  }
  throw wrongValue(field, `a whole number from 0 to ${most}`, value);
}

/** Missing is false. */
export function flag(value: unknown, field: string): 0 | 1 {
  if (value === true) return 1;
  if (value === false || value === undefined) return 0;
  throw wrongValue(field, "true or false", value);
}

export function text(value: unknown, field: string): string {
  if (typeof value !== "string" || value.includes("\0")) throw wrongValue(field, "a name", value);
  return value;
}

/** The index of one of the choices. Missing is the first. */
export function choice(value: unknown, field: string, choices: readonly unknown[]): number {
  const index = value === undefined ? 0 : choices.indexOf(value);
  if (index < 0) throw wrongValue(field, `one of ${choices.join(", ")}`, value);
  return index;
}

export function id(value: unknown, field: string): bigint {
  if (typeof value !== "bigint") return BigInt(whole(value, field));
  if (BigInt.asUintN(64, value) !== value) throw wrongValue(field, "from 0 to 2^64 - 1", value);
  return value;
}

export function bytes(value: unknown, field: string): Uint8Array {
  if (ArrayBuffer.isView(value)) {
    return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  }
  // Unlike instanceof, this knows the buffers of other frames.
  if (Object.prototype.toString.call(value) === "[object ArrayBuffer]") {
    return new Uint8Array(value as ArrayBuffer);
  }
  throw wrongValue(field, "a Uint8Array or an ArrayBuffer", value);
}

/** The numbers of a list, or of an object with x, y, z and w. */
export function vector(value: unknown, field: string, size: 3 | 4): number[] {
  if (typeof value === "object" && value !== null) {
    const { x, y, z, w } = value as Record<string, unknown>;
    const parts =
      "length" in value ? Array.from(value as ArrayLike<unknown>) : [x, y, z, w].slice(0, size);
    if (parts.length === size && parts.every((part) => typeof part === "number")) return parts;
  }
  throw invalid(field, `must be ${size} numbers, as ${size === 3 ? "[x, y, z]" : "[x, y, z, w]"}`);
}
