import type { Call } from "./call.js";
import { STEP_REQUEST, STEP_RESPONSE } from "./codec.js";
import type { Connection } from "./connection.js";
import type * as v1 from "./generated/messages.js";
import { unreachable } from "./status.js";

/** A call of StepStream. After a failure it has ended, and must not be used again. */
export class StepStream {
  /** The size of the last reply that it decoded. */
  replyBytes = 0;
  /** How many more steps must come this way, and not in a batch. */
  stepsAlone = 0;

  private constructor(
    private readonly call: Call,
    private readonly address: string,
  ) {}

  static async open(connection: Connection): Promise<StepStream> {
    return new StepStream(await connection.open("StepStream"), connection.address);
  }

  /** Sends an encoded request with these numbers. False if the stream has ended. */
  write(request: Uint8Array, sequence: number, epoch: number): boolean {
    return this.call.write(STEP_REQUEST.amend(request, { sequence, epoch }));
  }

  async read(): Promise<v1.StepResponse> {
    const reply = await this.call.read();
    if (!reply) throw unreachable(this.address, "the stream ended");
    return this.decode(reply);
  }

  decode(reply: Uint8Array): v1.StepResponse {
    this.replyBytes = reply.length;
    return STEP_RESPONSE.decode(reply);
  }

  close(): void {
    this.call.cancel();
  }
}
