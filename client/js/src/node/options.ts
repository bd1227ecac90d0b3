import * as check from "../checks.js";

/** A pause that the client has come through. */
export interface Recovery {
  /** Empty for a call that is about no session. */
  session: string;
  pauseMs: number;
  replayedSteps: number;
}

/** Certificates and keys are the contents of PEM files. */
export interface TlsOptions {
  /** The authorities that vouch for the server. Default: Node's. */
  ca?: string | Uint8Array;
  /** This client's, for a server that asks for one. */
  cert?: string | Uint8Array;
  key?: string | Uint8Array;
  /** The name that the server's certificate must have. Default: the address's host. */
  serverName?: string;
}

export interface ClientOptions {
  /** Sent with every call. Space around it, such as a file's last newline, is left out. */
  token?: string;
  tls?: boolean | TlsOptions;
  /** How long connecting may take. Default: 5,000. */
  connectTimeoutMs?: number;
  /** How long a call waits for a server that has answered before to come back. Default: 10,000. */
  recoveryTimeoutMs?: number;
  /** After this long without a step, a session is stored and its log let go. Default: 60,000. */
  idleTimeoutMs?: number;
  /** The most bytes of requests that are kept to replay, for each session. Default: 64 MiB. */
  maxReplayBytes?: number;
  onRecovery?: (recovery: Recovery) => void;
}

/** @internal */
export function withDefaults(given: ClientOptions): Required<ClientOptions> {
  // Node's timers fire at once for any longer.
  const longestMs = 2 ** 31 - 1;
  const time = (name: keyof ClientOptions, otherwise: number): number =>
    check.whole(given[name] ?? otherwise, `options.${name}`, longestMs);
  const options = {
    token: given.token ?? "",
    tls: given.tls ?? false,
    connectTimeoutMs: time("connectTimeoutMs", 5000),
    recoveryTimeoutMs: time("recoveryTimeoutMs", 10_000),
    idleTimeoutMs: time("idleTimeoutMs", 60_000),
    maxReplayBytes: check.whole(given.maxReplayBytes ?? 64 << 20, "options.maxReplayBytes"),
    onRecovery: given.onRecovery ?? ((): void => undefined),
  };
  // A misspelt `tls` would otherwise send the token in the clear.
  check.fields(given, "options", Object.keys(options));
  if (typeof options.tls !== "boolean") {
    check.fields(options.tls, "options.tls", ["ca", "cert", "key", "serverName"]);
  }
  if (typeof options.onRecovery !== "function") {
    throw check.wrongValue("options.onRecovery", "a function", options.onRecovery);
  }
  return options;
}
