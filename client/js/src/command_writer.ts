import * as check from "./checks.js";
import type { ActionName } from "./commands.js";
import { PosewireError } from "./error.js";
import { checkGraph, type GraphHandle } from "./graph.js";
import type { GraphSet } from "./graph_set.js";
import type { Address, Status } from "./wasm/exports.js";
import type { Runtime } from "./wasm/runtime.js";
import { putId, putVector } from "./wasm/structs.js";

type Fields = Record<string, unknown>;

// Those of `set` are the graph's parameters.
const FIELDS: Record<Exclude<ActionName, "set">, string[]> = {
  spawn: ["graph", "localHumanPlayer", "applyRootMotion", "scale", "seed"],
  despawn: [],
  move: ["position", "rotation", "teleport"],
  playMontage: ["name", "rate", "section", "startTime"],
  setMontageRate: ["name", "rate"],
  stopMontage: ["name", "blendOut"],
  jumpToSection: ["montage", "section"],
  setNextSection: ["montage", "section", "next"],
  setMaskWeight: ["node", "mask", "weight", "blendTime"],
  setLod: ["name"],
  takePoseSnapshot: ["name"],
  setWarpTarget: ["name", "position", "rotation", "relativeTo"],
  swapGraph: ["graph", "blendTime"],
  setState: ["data"],
};
const ACTIONS = ["set", ...Object.keys(FIELDS)];

// As on a server, these fail one command, and the rest of its step stands.
const LONE_FAILURES = ["CHARACTER_NOT_FOUND", "CHARACTER_EXISTS"];

function actionOf(command: Fields): ActionName {
  let action: string | undefined;
  for (const name in command) {
    if (name === "character" || command[name] === undefined) continue;
    if (!ACTIONS.includes(name)) throw check.unknownField("command", name, ACTIONS);
    if (action) throw check.invalid("command", `has both ${action} and ${name}; make it two`);
    action = name;
  }
  if (!action) throw check.invalid("command", `needs one of ${ACTIONS.join(", ")}`);
  return action as ActionName;
}

/** @internal Gives a session the commands of its next step. */
export class CommandWriter {
  // For each command that the runtime has accepted, the index of the caller's that it came from.
  readonly #sources: number[] = [];
  #accepted = 0;
  #index = 0;

  constructor(
    private readonly runtime: Runtime,
    private readonly session: Address,
    private readonly graphs: GraphSet,
  ) {}

  /** Gives the errors of those that fail alone, and throws that of a malformed one. */
  write(commands: readonly unknown[]): PosewireError[] {
    const errors: PosewireError[] = [];
    this.#accepted = 0;
    for (this.#index = 0; this.#index < commands.length; ++this.#index) {
      try {
        this.#write(check.object(commands[this.#index], "command"));
      } catch (error) {
        if (!(error instanceof PosewireError)) throw error;
        const located = locate(error, this.#index);
        if (!LONE_FAILURES.includes(error.reason)) throw located;
        errors.push(located);
      }
    }
    return errors;
  }

  /** Those that the step itself ruled out. */
  readErrors(): PosewireError[] {
    const runtime = this.runtime;
    return runtime.list(
      516,
      (...list) => runtime.api.pw_session_command_errors(this.session, ...list),
      (at) => locate(runtime.readError(at + 4), this.#sources[runtime.u32(at)] as number),
    );
  }

  #accept(status: Status): void {
    this.runtime.check(status);
    this.#sources[this.#accepted++] = this.#index;
  }

  #write(command: Fields): void {
    const action = actionOf(command);
    const id = check.id(command.character, "character");
    if (action === "set") {
      this.#set(id, check.object(command.set, action));
    } else {
      this.#accept(this.#act(id, action, check.fields(command[action], action, FIELDS[action])));
    }
  }

  #graphOf(id: bigint): GraphHandle {
    const key = this.runtime.api.pw_session_graph_id(this.session, id);
    if (key !== 0) return this.graphs.get(key);
    throw new PosewireError("NOT_FOUND", "CHARACTER_NOT_FOUND", `there is no character ${id}`);
  }

  #use(graph: unknown): Address {
    const { handle } = checkGraph(graph, "graph");
    this.graphs.add(handle);
    return handle.address;
  }

  #set(id: bigint, values: Fields): void {
    const { runtime, session } = this;
    const graph = this.#graphOf(id);
    for (const name in values) {
      const parameter = graph.find("parameter", name, "set");
      const value = values[name];
      if (typeof value === "number" || typeof value === "boolean") {
        this.#accept(runtime.api.pw_set_number(session, id, parameter, +value, runtime.error));
      } else if (typeof value === "object") {
        const vector = putVector(runtime, value, name, 3);
        this.#accept(runtime.api.pw_set_vector(session, id, parameter, vector, runtime.error));
      } else {
        throw check.wrongValue(name, "a number, a boolean or a vector", value);
      }
    }
  }

  #act(id: bigint, action: keyof typeof FIELDS, given: Fields): Status {
    const { runtime, session } = this;
    const { api, error } = runtime;
    const put = (field: string, size: 3 | 4): Address =>
      given[field] === undefined ? 0 : putVector(runtime, given[field], field, size);
    const number = (field: string, fallback?: number): number =>
      check.number(given[field] === undefined ? fallback : given[field], field);
    switch (action) {
      case "spawn": {
        const flags =
          check.flag(given.localHumanPlayer, "localHumanPlayer") +
          2 * check.flag(given.applyRootMotion, "applyRootMotion");
        const graph = given.graph === undefined ? 0 : this.#use(given.graph);
        const seed = check.whole(number("seed", 0), "seed", 2 ** 32 - 1);
        return api.pw_spawn(session, id, graph, flags, number("scale", 1), seed, error);
      }
      case "despawn":
        return api.pw_despawn(session, id, error);
      case "move": {
        const teleport = check.flag(given.teleport, "teleport");
        return api.pw_move(session, id, put("position", 3), put("rotation", 4), teleport, error);
      }
      case "playMontage": {
        const graph = this.#graphOf(id);
        const { name, section = "" } = given;
        const montage = graph.find("montage", name, "name");
        const start = section === "" ? 0 : graph.findSection(montage, section, "section");
        const skip = number("startTime", 0);
        return api.pw_play_montage(session, id, montage, number("rate", 1), start, skip, error);
      }
      case "setMontageRate": {
        const montage = this.#graphOf(id).find("montage", given.name, "name");
        return api.pw_set_montage_rate(session, id, montage, number("rate"), error);
      }
      case "setWarpTarget": {
        const target = this.#graphOf(id).find("warp target", given.name, "name");
        const place = [put("position", 3), put("rotation", 4)] as const;
        const anchor = putId(runtime, given.relativeTo, "relativeTo");
        return api.pw_set_warp_target(session, id, target, ...place, anchor, error);
      }
      case "stopMontage": {
        const montage = this.#graphOf(id).find("montage", given.name, "name");
        const blendOut = given.blendOut === undefined ? 0 : runtime.allocate(8);
        if (blendOut)
          runtime.view.setFloat64(blendOut, check.number(given.blendOut, "blendOut"), true);
        return api.pw_stop_montage(session, id, montage, blendOut, error);
      }
      case "jumpToSection":
      case "setNextSection": {
        const graph = this.#graphOf(id);
        const montage = graph.find("montage", given.montage, "montage");
        const section = graph.findSection(montage, given.section, "section");
        if (action === "jumpToSection") {
          return api.pw_jump_to_section(session, id, montage, section, error);
        }
        const { next = "" } = given;
        const following = next === "" ? -1 : graph.findSection(montage, next, "next");
        return api.pw_set_next_section(session, id, montage, section, following, error);
      }
      case "setMaskWeight": {
        const { mask = 0, blendTime = 0 } = given;
        const node = this.#graphOf(id).find("node", given.node, "node");
        const index = check.whole(mask, "mask", 2 ** 31 - 1);
        const weight = check.number(given.weight, "weight");
        const seconds = check.number(blendTime, "blendTime");
        return api.pw_set_mask_weight(session, id, node, index, weight, seconds, error);
      }
      case "setLod":
        return api.pw_set_lod(
          session,
          id,
          this.#graphOf(id).find("LOD", given.name, "name"),
          error,
        );
      case "takePoseSnapshot": {
        const snapshot = this.#graphOf(id).find("pose snapshot", given.name, "name");
        return api.pw_take_pose_snapshot(session, id, snapshot, error);
      }
      case "swapGraph":
        return api.pw_swap_graph(
          session,
          id,
          this.#use(given.graph),
          number("blendTime", 0),
          error,
        );
      case "setState": {
        const state = check.bytes(given.data, "data");
        return api.pw_set_state(session, id, runtime.putBytes(state), state.length, error);
      }
    }
  }
}

function locate({ code, reason, message }: PosewireError, index: number): PosewireError {
  const error = new PosewireError(code, reason, `commands[${index}]: ${message}`);
  error.commandIndex = index;
  return error;
}
