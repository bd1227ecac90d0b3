// Writes src/node/generated from the protos: a type for each message, and the service's calls.
import { mkdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import protobuf from "protobufjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

// codec.ts gives these the forms that scenario files have.
const SHORT_FORMS = {
  Vec3: "types.Vec3",
  Quat: "types.Quat",
  SetParameters: "Record<string, number | boolean | Vec3>",
};
const SCALARS = { string: "string", bool: "boolean", bytes: "Uint8Array" };
// The 64-bit fields that may use all their bits. The rest count things, and fit a number.
const IDENTIFIERS = /character|^(entered|left|missing|incarnation)$/i;

const root = new protobuf.Root();
root.resolvePath = (_, path) => here(`../../proto/${path}`);
root.loadSync("posewire/v1/service.proto", { alternateCommentMode: true }).resolveAll();

const nameOf = (type) => type.fullName.replace(".posewire.v1.", "").replaceAll(".", "_");

function comment({ comment }, indent = "") {
  if (!comment) return "";
  const text = comment.replaceAll("*/", "*\\/").replaceAll("\n", `\n${indent} * `);
  return `${indent}/** ${text} */\n`;
}

function declareField(field) {
  if (field.map) throw new Error(`${field.fullName} is a map, which codec.ts does not convert`);
  let type = field.resolvedType ? nameOf(field.resolvedType) : (SCALARS[field.type] ?? "number");
  if (field.type === "uint64" && IDENTIFIERS.test(field.name)) type = "types.CharacterId";
  const optional = field.partOf || (field.resolvedType instanceof protobuf.Type && !field.repeated);
  const declared = `${field.name}${optional ? "?" : ""}: ${type}${field.repeated ? "[]" : ""}`;
  return `${comment(field, "  ")}  ${declared};\n`;
}

function declare(type) {
  const name = nameOf(type);
  if (type instanceof protobuf.Enum) {
    // Each begins with the enum's name, and the first ends in UNSPECIFIED.
    const values = Object.keys(type.values);
    const short = values.map((value) => value.slice(values[0].lastIndexOf("_") + 1).toLowerCase());
    type.setOption("names", Object.fromEntries(short.map((to, i) => [type.values[values[i]], to])));
    return `${comment(type)}export type ${name} = "${short.join('" | "')}";\n`;
  }
  if (!(type instanceof protobuf.Type)) return "";
  const fields = type.fieldsArray.map(declareField).join("");
  const form = SHORT_FORMS[name] ?? (fields === "" ? "Record<string, never>" : undefined);
  const declared = form ? `type ${name} = ${form};` : `interface ${name} {\n${fields}}`;
  return [`${comment(type)}export ${declared}\n`, ...type.nestedArray.map(declare)].join("\n");
}

// Other streams need code of their own, as Watch and those of steps have.
function shapeOf({ requestStream, responseStream, resolvedRequestType, resolvedResponseType }) {
  if (!requestStream && !responseStream) return "unary";
  if (!responseStream && resolvedRequestType.fields.chunk) return "upload";
  if (!requestStream && resolvedResponseType.fields.chunk) return "download";
  return undefined;
}

const methods = [];
let signatures = "";
for (const method of root.lookupService("PosewireService").methodsArray.filter(shapeOf)) {
  const name = method.name[0].toLowerCase() + method.name.slice(1);
  const shape = shapeOf(method);
  const [request, reply] = [method.resolvedRequestType, method.resolvedResponseType].map(nameOf);
  const signature = {
    unary: `(request?: Init<v1.${request}>) => Promise<v1.${reply}>`,
    upload: `(request: Init<Omit<v1.${request}, "chunk">>, file: Bytes) => Promise<v1.${reply}>`,
    download: `(request: Init<v1.${request}>) => Promise<Uint8Array>`,
  }[shape];
  signatures += `${comment(method, "  ")}  ${name}: ${signature};\n`;
  methods.push({ name, rpc: method.name, shape, request, reply });
}

const messages = `import type * as types from "../../types.js";

${root.lookup("posewire.v1").nestedArray.map(declare).join("\n")}`;

const service = `import type { Bytes } from "../../types.js";
import type { Init } from "../init.js";
import type * as v1 from "./messages.js";

export interface Calls {
${signatures}}

/** @internal */
export const METHODS = ${JSON.stringify(methods)} as const;

/** @internal */
export const DESCRIPTOR: object = ${JSON.stringify(root.toJSON())};
`;

mkdirSync(here("src/node/generated"), { recursive: true });
for (const [name, text] of Object.entries({ messages, service })) {
  writeFileSync(here(`src/node/generated/${name}.ts`), `// Written by generate-node.mjs.\n${text}`);
}
