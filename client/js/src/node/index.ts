// posewire/node: the gRPC client of a Posewire server. docs/node.md is its manual.
export { type ErrorCode, PosewireError } from "../error.js";
export { type Client, connect } from "./client.js";
export type * as v1 from "./generated/messages.js";
export type { Init } from "./init.js";
export type { ClientOptions, Recovery, TlsOptions } from "./options.js";
export { decodePoses } from "./poses.js";
