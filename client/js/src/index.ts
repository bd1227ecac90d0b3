export type { Command, ParameterValue } from "./commands.js";
export { type ErrorCode, PosewireError } from "./error.js";
export { type Bone, type Graph, loadBundle } from "./graph.js";
export type { History } from "./history.js";
export { Predictor, type PredictorOptions } from "./predictor.js";
export { type PacketResult, Replica, type ReplicaOptions } from "./replica.js";
export {
  type PacketRequest,
  type RootMotion,
  Session,
  type SessionOptions,
  type StepOptions,
  type StepResult,
} from "./session.js";
export type * from "./types.js";
export { loadRuntime } from "./wasm/load.js";
export { Watch, type WatchOptions, type WatchTarget } from "./watch.js";
