// Turns gRPC's statuses into errors.
import grpc from "@grpc/grpc-js";
import protobuf from "protobufjs/light.js";

import { type ErrorCode, PosewireError } from "../error.js";
import { Codec } from "./codec.js";
import type * as v1 from "./generated/messages.js";

const ERROR = new Codec<v1.Error>("Error");

// What is needed of google.rpc.Status.
const STATUS = new protobuf.Type("Status")
  .add(new protobuf.Field("details", 3, "Any", "repeated"))
  .add(
    new protobuf.Type("Any")
      .add(new protobuf.Field("url", 1, "string"))
      .add(new protobuf.Field("value", 2, "bytes")),
  );

// A server that stops cancels its calls. A proxy that loses its server resets the streams, or ends
// them without a status.
const BREAKS = ["UNAVAILABLE", "CANCELLED", "DEADLINE_EXCEEDED", "INTERNAL", "UNKNOWN"];

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is PosewireError {
  return error instanceof PosewireError && codes.includes(error.code);
}

export function hasReason(error: unknown, ...reasons: string[]): boolean {
  return error instanceof PosewireError && reasons.includes(error.reason);
}

export function unreachable(address: string, cause: string): PosewireError {
  const message = `cannot reach a Posewire server at ${address}: ${cause}`;
  return new PosewireError("UNAVAILABLE", "SERVER_UNREACHABLE", message);
}

/** Undefined unless a Posewire server refused the call. */
export function serverError({ code, metadata }: grpc.StatusObject): PosewireError | undefined {
  const [trailer] = metadata.get("grpc-status-details-bin");
  if (!(trailer instanceof Uint8Array) || code === grpc.status.CANCELLED) return undefined;
  const { details } = STATUS.decode(trailer) as unknown as {
    details: { url: string; value: Uint8Array }[];
  };
  const detail = details.find(({ url }) => url.endsWith("/posewire.v1.Error"));
  if (!detail) return undefined;
  const { reason, message, field, limit, problems } = ERROR.decode(detail.value);
  const error = new PosewireError(grpc.status[code] as ErrorCode, reason, message);
  return Object.assign(error, { field, limit, problems });
}

/** For a failure that gRPC or a proxy reported. */
export function transportError(status: grpc.StatusObject, address: string): PosewireError {
  const code = grpc.status[status.code] as ErrorCode;
  if (BREAKS.includes(code)) return unreachable(address, status.details);
  const cause =
    code === "UNIMPLEMENTED"
      ? "it does not have this call, so it is older or not Posewire"
      : status.details;
  return new PosewireError(code, code, `a call to the server at ${address} failed: ${cause}`);
}
