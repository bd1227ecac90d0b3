import grpc from "@grpc/grpc-js";

import { invalid } from "../checks.js";
import { PosewireError } from "../error.js";
import { Call } from "./call.js";
import { credentialsFor, metadataFor } from "./credentials.js";
import type { ClientOptions } from "./options.js";
import { serverError, transportError, unreachable } from "./status.js";

const { CONNECTING, IDLE, TRANSIENT_FAILURE } = grpc.connectivityState;

// Many sessions learn at once that their server is away, and one new channel serves them all.
const SHORTEST_CHANNEL_LIFE_MS = 25;

const CHANNEL_OPTIONS: grpc.ChannelOptions = {
  // A crowd's poses pass gRPC's default of 4 MiB.
  "grpc.max_receive_message_length": -1,
  // Finds a frozen server in 9 s.
  "grpc.keepalive_time_ms": 2000,
  "grpc.keepalive_timeout_ms": 7000,
  "grpc.enable_retries": 0,
  // Otherwise it would inherit an older channel's connection, or its wait before connecting again.
  "grpc.use_local_subchannel_pool": 1,
  // An http_proxy that is set for downloads would get even calls to this machine.
  "grpc.enable_http_proxy": 0,
};

export function clientClosed(): PosewireError {
  return new PosewireError("CANCELLED", "CLIENT_CLOSED", "the client has been closed");
}

/** The client's way to a server. Each call is made once; see retry.ts. */
export class Connection {
  /** Whether a server has answered, and has not since been given up on. Only then is it waited for. */
  expectsServer = false;
  closed = false;

  readonly #metadata: grpc.Metadata;
  readonly #credentials: grpc.ChannelCredentials;
  readonly #calls = new Set<Call>();
  #client: grpc.Client;
  #dialledAt = 0;

  constructor(
    readonly address: string,
    readonly options: Required<ClientOptions>,
  ) {
    if (typeof address !== "string" || !/^(unix:.+|(?!https?:)\S+:\d+)$/.test(address)) {
      throw invalid("address", "must be HOST:PORT, such as 127.0.0.1:50051, or unix:PATH");
    }
    this.#metadata = metadataFor(options.token);
    this.#credentials = credentialsFor(options.tls);
    this.#client = this.#dial();
  }

  /** Starts a call of the service, once the channel has connected or failed to. */
  async open(rpc: string, timeoutMs = Infinity): Promise<Call> {
    // gRPC would wait a second, and then ever longer, before it connected again.
    if (this.#client.getChannel().getConnectivityState(false) === TRANSIENT_FAILURE) this.#redial();
    // It has no limit of its own for a server that accepts a connection and says nothing.
    const deadline = Date.now() + Math.min(timeoutMs, this.options.connectTimeoutMs);
    for (;;) {
      if (this.closed) throw clientClosed();
      const channel = this.#client.getChannel();
      const state = channel.getConnectivityState(true);
      if (state !== IDLE && state !== CONNECTING) break;
      if (Date.now() >= deadline) {
        this.#redial();
        throw unreachable(this.address, "it did not answer in time");
      }
      await new Promise((changed) => channel.watchConnectivityState(state, deadline, changed));
    }
    const stream = this.#client.makeBidiStreamRequest(
      `/posewire.v1.PosewireService/${rpc}`,
      (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length),
      (bytes): Uint8Array => bytes,
      this.#metadata.clone(),
      { deadline: Date.now() + timeoutMs },
    );
    const call = new Call(stream, (status) => this.#explain(status));
    this.#calls.add(call);
    stream.on("status", () => this.#calls.delete(call));
    return call;
  }

  /** Makes a whole call, and gives all its replies. */
  async exchange(
    rpc: string,
    requests: readonly Uint8Array[],
    timeoutMs?: number,
  ): Promise<[Uint8Array, ...Uint8Array[]]> {
    const call = await this.open(rpc, timeoutMs);
    call.end(requests);
    const first = await call.read();
    if (!first) throw unreachable(this.address, "the call ended without a reply");
    const replies: [Uint8Array, ...Uint8Array[]] = [first];
    for (let reply; (reply = await call.read());) replies.push(reply);
    return replies;
  }

  close(): void {
    this.closed = true;
    for (const call of this.#calls) call.cancel();
    this.#client.close();
  }

  #explain(status: grpc.StatusObject): PosewireError | undefined {
    if (status.code === grpc.status.OK) {
      this.expectsServer = true;
      return undefined;
    }
    if (this.closed) return clientClosed();
    const error = serverError(status);
    if (!error) return transportError(status, this.address);
    this.expectsServer = true;
    // A server keeps its connections until it has handed over its last session. Behind a balancer
    // of connections, only a new one reaches another server before then.
    if (error.reason === "SHUTTING_DOWN") this.#redial();
    return error;
  }

  #dial(): grpc.Client {
    const { tls } = this.options;
    const name = typeof tls === "object" ? tls.serverName : undefined;
    this.#dialledAt = performance.now();
    return new grpc.Client(this.address, this.#credentials, {
      ...CHANNEL_OPTIONS,
      ...(name && { "grpc.ssl_target_name_override": name }),
    });
  }

  // Calls that are under way go on, on the old channel's connection.
  #redial(): void {
    if (this.closed || performance.now() - this.#dialledAt < SHORTEST_CHANNEL_LIFE_MS) return;
    this.#client.close();
    this.#client = this.#dial();
  }
}
