import { invalid } from "../checks.js";
import { STEP_REQUEST } from "./codec.js";
import { clientClosed, Connection } from "./connection.js";
import type * as v1 from "./generated/messages.js";
import { type Calls, METHODS } from "./generated/service.js";
import type { Init } from "./init.js";
import { type ClientOptions, withDefaults } from "./options.js";
import { PlainCall } from "./plain_call.js";
import { hasCode, hasReason } from "./status.js";
import { watch } from "./watch.js";
import { WriterTable } from "./writer_table.js";

/** The service's calls. Each rejects with a PosewireError, and outlasts a restart of the server. */
export interface Client extends Omit<Calls, "step"> {
  /**
   * Steps of one session are applied in the order of these calls, each once, and are replayed if
   * the server loses them. One that fails with UNAVAILABLE may have been applied: make the same
   * step again, and it is applied once.
   */
  step: (request: Init<Omit<v1.StepRequest, "epoch" | "attach">>) => Promise<v1.StepResponse>;
  /** Follows a session until it is deleted, the loop is left, `signal` aborts or the client closes. */
  watch: (
    request: Init<v1.WatchRequest>,
    options?: { signal?: AbortSignal },
  ) => AsyncGenerator<v1.WatchResponse, void>;
  /** Waits for the steps so far, has the server store them if it is there, and ends all calls. */
  close: () => Promise<void>;
}

/** The calls that start or end this client's run of steps, which `writers` must hear of. */
function sessionCalls(plain: Calls, writers: WriterTable): Partial<Calls> {
  const begin = async (made: v1.SessionInfo): Promise<v1.SessionInfo> => {
    if (made.tickRate > 0) writers.forget(made.name);
    else await writers.use(made.name).begin(made);
    return made;
  };
  return {
    createSession: async (request): Promise<v1.SessionInfo> =>
      begin(await plain.createSession(request)),
    async restoreSnapshot(request, file): Promise<v1.SessionInfo> {
      const restored = await plain.restoreSnapshot(request, file);
      // A session that is past its first epoch was replaced, not made, and has no run to resume.
      if (!request.replace || restored.epoch <= 1) return begin(restored);
      writers.forget(restored.name);
      return restored;
    },
    async setClock(request): Promise<v1.SessionInfo> {
      const info = await plain.setClock(request);
      if (info.tickRate > 0) writers.forget(info.name);
      return info;
    },
    async deleteSession(request): ReturnType<Calls["deleteSession"]> {
      const session = request?.session ?? "";
      const reply = await plain.deleteSession(request).catch((error: unknown) => {
        if (hasCode(error, "NOT_FOUND")) writers.forget(session);
        throw error;
      });
      writers.forget(session);
      return reply;
    },
  };
}

/**
 * A client of the server at HOST:PORT, which connects when first used. Until a server has answered
 * it, a call that reaches none fails at once with SERVER_UNREACHABLE.
 */
export function connect(address: string, options: ClientOptions = {}): Client {
  const connection = new Connection(address, withDefaults(options));
  const writers = new WriterTable(connection);
  const plain = Object.fromEntries(
    METHODS.map((method) => {
      const call = new PlainCall(connection, writers, method);
      return [method.name, call.make.bind(call)];
    }),
  ) as unknown as Calls;
  let closing: Promise<void> | undefined;

  return {
    ...plain,
    ...sessionCalls(plain, writers),
    async step(request): Promise<v1.StepResponse> {
      if (closing) throw clientClosed();
      const bytes = STEP_REQUEST.encode(request);
      const { session = "", sequence = 0, epoch, attach } = request as Init<v1.StepRequest>;
      if (epoch || attach) throw invalid("request", "`epoch` and `attach` are the client's to set");
      try {
        // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-conversion -- It may be a bigint.
        return await writers.use(session).step(bytes, Number(sequence));
      } catch (error) {
        if (hasReason(error, "SESSION_NOT_FOUND")) writers.forget(session);
        throw error;
      }
    },
    watch: (request, { signal } = {}) => watch(connection, writers, request, signal),
    close: () => (closing ??= writers.finishAll().then(() => connection.close())),
  };
}
