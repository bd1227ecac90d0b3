/** The names of gRPC's codes, which a server gives for the same mistakes. */
export type ErrorCode =
  | "UNKNOWN"
  | "INVALID_ARGUMENT"
  | "NOT_FOUND"
  | "ALREADY_EXISTS"
  | "RESOURCE_EXHAUSTED"
  | "FAILED_PRECONDITION"
  | "OUT_OF_RANGE"
  | "DATA_LOSS";

/** A call that throws this has changed nothing. */
export class PosewireError extends Error {
  override readonly name = "PosewireError";
  /** For an error of one of a step's commands: which one, from 0. */
  commandIndex?: number;

  constructor(
    readonly code: ErrorCode,
    /** A stable name, such as TICK_OUTSIDE_HISTORY. The message is for people. */
    readonly reason: string,
    message: string,
  ) {
    super(message);
  }
}
