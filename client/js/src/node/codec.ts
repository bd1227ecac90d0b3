// Converts between plain objects, as generated/messages.ts types them, and protobuf's bytes.
import protobuf from "protobufjs/light.js";

import * as check from "../checks.js";
import { DESCRIPTOR } from "./generated/service.js";
import type * as v1 from "./generated/messages.js";
import type { Init } from "./init.js";

type Fields = Record<string, unknown>;

const api = protobuf.Root.fromJSON(DESCRIPTOR).resolveAll();

/** An enum's short names, by number. */
function namesOf(type: protobuf.Enum): Record<number, string> {
  return type.getOption("names") as Record<number, string>;
}

function parameterToWire([name, value]: [string, unknown], path: string): Fields {
  if (typeof value === "number") return { name, number: value };
  if (typeof value === "boolean") return { name, boolean: value };
  if (typeof value !== "object") {
    throw check.wrongValue(`${path}.${name}`, "a number, a boolean or a vector", value);
  }
  const [x, y, z] = check.vector(value, `${path}.${name}`, 3);
  return { name, vector: { x, y, z } };
}

function valueToWire(field: protobuf.Field, value: unknown, path: string): unknown {
  const type = field.resolvedType;
  if (type instanceof protobuf.Type) return messageToWire(type, value, path);
  if (type instanceof protobuf.Enum) {
    const names = namesOf(type);
    return Number(Object.keys(names)[check.choice(value, path, Object.values(names))]);
  }
  switch (field.type) {
    case "string":
      return check.text(value, path);
    case "bool":
      return check.flag(value, path);
    case "bytes":
      return check.bytes(value, path);
    case "uint32":
      return check.whole(value, path, 2 ** 32 - 1);
    case "uint64": {
      if (typeof value !== "bigint") return check.whole(value, path);
      const bits = check.id(value, path);
      return { low: Number(bits & 0xffffffffn), high: Number(bits >> 32n) };
    }
    case "int32":
      if (check.number(value, path) === ((value as number) | 0)) return value;
      throw check.wrongValue(path, "a whole number of 32 bits", value);
    default:
      return check.number(value, path);
  }
}

// protobufjs itself would drop a misspelt field, and turn a wrong value into some number.
function messageToWire(type: protobuf.Type, message: unknown, path: string): Fields {
  if (type.name === "Vec3" || type.name === "Quat") {
    const [x, y, z, w] = check.vector(message, path, type.name === "Vec3" ? 3 : 4);
    return { x, y, z, w };
  }
  const given = Object.entries(check.object(message, path)).filter(([, v]) => v !== undefined);
  if (type.name === "SetParameters") {
    return { parameters: given.map((parameter) => parameterToWire(parameter, path)) };
  }
  const wire: Fields = {};
  for (const [name, value] of given) {
    const field = Object.hasOwn(type.fields, name) ? type.fields[name] : undefined;
    if (!field) throw check.unknownField(path, name, Object.keys(type.fields));
    const rival = field.partOf?.oneof.find((other) => other in wire);
    if (rival) throw check.invalid(path, `has both ${rival} and ${name}, but takes only one`);
    const at = `${path}.${name}`;
    wire[name] = field.repeated
      ? Array.from(check.array(value, at), (item, i) => valueToWire(field, item, `${at}[${i}]`))
      : valueToWire(field, value, at);
  }
  return wire;
}

function valueFromWire(field: protobuf.Field, value: unknown): unknown {
  const type = field.resolvedType;
  if (type instanceof protobuf.Type) return messageFromWire(type, value as Fields);
  if (type instanceof protobuf.Enum) return namesOf(type)[value as number] ?? "unspecified";
  if (field.bytes) return ArrayBuffer.isView(value) ? check.bytes(value, "") : new Uint8Array();
  if (!field.long) return value;
  const { low, high } = value as protobuf.Long;
  const number = (field.type === "uint64" ? high >>> 0 : high) * 2 ** 32 + (low >>> 0);
  return Number.isSafeInteger(number) ? number : (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);
}

function messageFromWire(type: protobuf.Type, wire: Fields): unknown {
  if (type.name === "Vec3") return [wire.x, wire.y, wire.z];
  if (type.name === "Quat") return [wire.x, wire.y, wire.z, wire.w];
  const message: Fields = {};
  for (const field of type.fieldsArray) {
    const value = wire[field.name];
    if (field.repeated) {
      message[field.name] = (value as unknown[]).map((item) => valueFromWire(field, item));
    } else if (Object.hasOwn(wire, field.name) || (!field.partOf && value !== null)) {
      message[field.name] = valueFromWire(field, value);
    }
  }
  if (type.name !== "SetParameters") return message;
  const parameters = message.parameters as v1.ParameterValue[];
  return Object.fromEntries(parameters.map((p) => [p.name, p.number ?? p.boolean ?? p.vector]));
}

/** For the message of one name, whose type is `Message`. */
export class Codec<Message> {
  readonly #type: protobuf.Type;

  constructor(name: string) {
    this.#type = api.lookupType(`posewire.v1.${name}`);
  }

  has(field: string): boolean {
    return field in this.#type.fields;
  }

  /** Throws INVALID_ARGUMENT, naming the field, for what does not fit the message. */
  encode(message: Init<Message>): Uint8Array {
    return this.#type.encode(messageToWire(this.#type, message, "request")).finish();
  }

  /** Gives some fields of an encoded message new values. Of two, protobuf takes the later. */
  amend(bytes: Uint8Array, fields: Init<Message>): Uint8Array {
    return Buffer.concat([bytes, this.encode(fields)]);
  }

  decode(bytes: Uint8Array): Message {
    return messageFromWire(this.#type, this.#type.decode(bytes) as unknown as Fields) as Message;
  }
}

export const STEP_REQUEST = new Codec<v1.StepRequest>("StepRequest");
export const STEP_RESPONSE = new Codec<v1.StepResponse>("StepResponse");
