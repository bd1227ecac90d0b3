/** The names of gRPC's codes, which a server gives for the same mistakes. */
export type ErrorCode =
  | "CANCELLED"
  | "UNKNOWN"
  | "INVALID_ARGUMENT"
  | "DEADLINE_EXCEEDED"
  | "NOT_FOUND"
  | "ALREADY_EXISTS"
  | "PERMISSION_DENIED"
  | "RESOURCE_EXHAUSTED"
  | "FAILED_PRECONDITION"
  | "ABORTED"
  | "OUT_OF_RANGE"
  | "UNIMPLEMENTED"
  | "INTERNAL"
  | "UNAVAILABLE"
  | "DATA_LOSS"
  | "UNAUTHENTICATED";

/** A call that throws this has changed nothing, unless a server was lost during it. */
export class PosewireError extends Error {
  override readonly name = "PosewireError";
  /** For an error of one of a step's commands: which one, from 0. */
  commandIndex?: number;
  /** From a server: the path of the field at fault, or "". */
  field?: string;
  /** From a server: the name of the limit that was passed, or "". */
  limit?: string;
  /** From a server: every fault of a graph that was refused. */
  problems?: { field: string; message: string }[];

  constructor(
    readonly code: ErrorCode,
    /** A stable name, such as TICK_OUTSIDE_HISTORY. The message is for people. */
    readonly reason: string,
    message: string,
  ) {
    super(message);
  }
}
