import type grpc from "@grpc/grpc-js";

/**
 * One call of any shape, as messages of bytes each way. gRPC's events end here, so a failure is
 * only ever a rejected read, and one on a call that lies idle waits for the next.
 */
export class Call {
  readonly #stream: grpc.ClientDuplexStream<Uint8Array, Uint8Array>;
  readonly #explain: (status: grpc.StatusObject) => Error | undefined;
  #status?: grpc.StatusObject;
  #wake?: () => void;

  /** `explain` gives a status's error, or nothing for success. */
  constructor(
    stream: grpc.ClientDuplexStream<Uint8Array, Uint8Array>,
    explain: (status: grpc.StatusObject) => Error | undefined,
  ) {
    this.#stream = stream;
    this.#explain = explain;
    // The status follows, and says the same.
    stream.on("error", () => undefined);
    stream.on("readable", () => this.#wake?.());
    stream.on("status", (status: grpc.StatusObject) => {
      this.#status = status;
      this.#wake?.();
    });
  }

  /** False if the call has ended, and then read() says why. */
  write(message: Uint8Array): boolean {
    if (this.#status) return false;
    this.#stream.write(message);
    return true;
  }

  /** Sends the last messages. */
  end(messages: readonly Uint8Array[]): void {
    for (const message of messages) this.write(message);
    this.#stream.end();
  }

  /** The next message, or undefined once the call has ended well. Await one read at a time. */
  async read(): Promise<Uint8Array | undefined> {
    for (;;) {
      const message = this.#stream.read() as Uint8Array | null;
      if (message !== null) return message;
      if (this.#status) break;
      await new Promise<void>((wake) => (this.#wake = wake));
    }
    const error = this.#explain(this.#status);
    if (error) throw error;
    return undefined;
  }

  cancel(): void {
    if (!this.#status) this.#stream.cancel();
  }
}
