// A session on a Posewire server, stepped over one stream.

import { once } from "node:events";
import process from "node:process";
import { promisify } from "node:util";

import grpc from "@grpc/grpc-js";
import protoLoader from "@grpc/proto-loader";

/** @import { ProtoGrpcType } from './generated/service.js' */
/** @import { Command } from './generated/posewire/v1/Command.js' */
/** @import { PosewireServiceClient } from './generated/posewire/v1/PosewireService.js' */
/** @import { Query } from './generated/posewire/v1/Query.js' */
/** @import { StepResponse__Output as StepResponse } from './generated/posewire/v1/StepResponse.js' */

export const TICK_RATE = 30;

/**
 * For a field that the types say may be absent, but that the request asked for.
 * @template T
 * @param {T | null | undefined} value
 * @returns {T}
 */
export function present(value) {
  if (value === null || value === undefined) throw new Error("the reply lacks what was asked for");
  return value;
}

export class Session {
  #name;
  #stream;
  #sequence = 0;

  /**
   * @param {PosewireServiceClient} client
   * @param {string} name
   * @param {string[]} boneNames
   */
  constructor(client, name, boneNames) {
    this.boneNames = boneNames;
    this.#name = name;
    this.#stream = client.stepStream();
  }

  /**
   * Applies the commands, advances one tick, and answers the queries. Await each step in turn.
   * @param {{commands?: Command[], queries?: Query[]}} inputs
   * @returns {Promise<StepResponse>}
   */
  async step({ commands, queries } = {}) {
    const sequence = ++this.#sequence;
    this.#stream.write({ session: this.#name, sequence, dt: 1 / TICK_RATE, commands, queries });
    const [reply] = await /** @type {Promise<[StepResponse]>} */ (once(this.#stream, "data"));
    // A command or a query can fail alone. Here only a bug would make one.
    for (const error of [...reply.commandErrors, ...reply.results.map((result) => result.error)]) {
      if (error) throw new Error(`${error.reason}: ${error.message}`);
    }
    return reply;
  }

  close() {
    this.#stream.end();
  }
}

/**
 * @param {string} protoDir
 * @param {string} address
 */
function connect(protoDir, address) {
  // `npm run check` generates the types with the same options.
  const options = { includeDirs: [protoDir], longs: String, enums: String, defaults: true };
  /** @type {unknown} */
  const loaded = grpc.loadPackageDefinition(
    protoLoader.loadSync("posewire/v1/service.proto", options),
  );
  const { PosewireService } = /** @type {ProtoGrpcType} */ (loaded).posewire.v1;
  return new PosewireService(address, grpc.credentials.createInsecure(), {
    // A crowd's poses pass gRPC's default of 4 MiB.
    "grpc.max_receive_message_length": -1,
    // An http_proxy that is set for downloads would get even calls to this machine.
    "grpc.enable_http_proxy": 0,
  });
}

/**
 * @param {PosewireServiceClient} client
 * @param {(session: Session) => Promise<void>} play
 */
async function playSession(client, play) {
  const graph = present(await promisify(client.getGraph.bind(client))({ graph: "demo" }));
  const { name } = present(await promisify(client.createSession.bind(client))({ graph: graph.id }));
  const boneNames = present(graph.rig).bones.map((bone) => bone.name);
  const session = new Session(client, name, boneNames);
  try {
    await play(session);
  } finally {
    session.close();
    await promisify(client.deleteSession.bind(client))({ session: name });
  }
}

/**
 * Plays a session of the graph `demo` on the server that the command line names, and deletes it. A
 * failure is printed, and sets the exit status.
 * @param {(session: Session) => Promise<void>} play
 */
export async function withSession(play) {
  if (process.argv.length !== 4) {
    console.error(`usage: node ${process.argv[1]} PROTO_DIR HOST:PORT`);
    process.exit(2);
  }
  const client = connect(process.argv[2], process.argv[3]);
  try {
    await playSession(client, play);
  } catch (error) {
    console.error(String(error));
    process.exitCode = 1;
  } finally {
    client.close();
  }
}
