import * as check from "./checks.js";
import { CommandWriter } from "./command_writer.js";
import type { Command } from "./commands.js";
import type { PosewireError } from "./error.js";
import { checkGraph, type Graph } from "./graph.js";
import { GraphSet } from "./graph_set.js";
import { History } from "./history.js";
import type { CharacterEvent, CharacterId, Quat, Vec3 } from "./types.js";
import type { Address } from "./wasm/exports.js";
import { listEvents, writeIds } from "./wasm/structs.js";

export interface SessionOptions {
  /** Seconds that queries can reach back, from 0 to 60. Default: 1. */
  history?: number;
  /** Also keeps each tick's state for as long, so that a step can return to it. */
  rollback?: boolean;
}

export interface StepOptions {
  /** First returns to this tick and forgets all later ones. The session needs `rollback`. */
  rollbackTo?: number;
}

/** A character's travel in one step, in its own frame at the start of the step. */
export interface RootMotion {
  character: CharacterId;
  translation: Vec3;
  rotation: Quat;
}

export interface StepResult {
  /** The tick that the step made. */
  tick: number;
  events: CharacterEvent[];
  rootMotion: RootMotion[];
  /** Commands that the state ruled out, such as one for a character who has gone. */
  commandErrors: PosewireError[];
  /** Notifies left out of a step that had too many. */
  droppedEvents: number;
}

export interface PacketRequest {
  /** Default: no one. Nothing in the packet tells of any other character. */
  characters?: readonly CharacterId[];
  /** Instead of `characters`. */
  everyone?: boolean;
  /** As the client's replica last gave it. Without one, the packet stands alone. */
  baselineTick?: number | undefined;
  /** Those of the characters who were not in the client's packet for `baselineTick`. */
  newCharacters?: readonly CharacterId[];
  /** Also carries each tick since the baseline, so that loss and a low rate leave no gaps. */
  everyTick?: boolean;
  /** Also carries the characters' events since the baseline. A replica delivers each once. */
  events?: boolean;
  /** A whole tick. Default: the latest. */
  tick?: number;
}

const PACKET_FIELDS = "characters everyone baselineTick newCharacters everyTick events tick".split(
  " ",
);

/** Characters that step together, in this process, exactly as they would on a server. */
export class Session extends History {
  readonly #session: Address;
  readonly #commands: CommandWriter;

  /** @param graph For spawns that name none. */
  constructor(graph: Graph, options: SessionOptions = {}) {
    const runtime = checkGraph(graph, "graph").enter();
    const { api } = runtime;
    const { history = 1, rollback } = check.fields(options, "options", ["history", "rollback"]);
    const seconds = check.number(history, "history");
    const keepsStates = check.flag(rollback, "rollback");
    const session = runtime.create((...out) =>
      api.pw_session_create(graph.handle.address, seconds, keepsStates, ...out),
    );
    const graphs = new GraphSet();
    graphs.add(graph.handle);
    const free = graphs.destructor(api.pw_session_destroy, session);
    super(runtime, "session", free, api.pw_session_history(session), graphs);
    this.#session = session;
    this.#commands = new CommandWriter(runtime, session, graphs);
  }

  /**
   * Applies the commands in order, and then advances by `dt` seconds, from 0 to 60. A malformed
   * step throws, and changes nothing.
   */
  step(dt: number, commands: readonly Command[] = [], options: StepOptions = {}): StepResult {
    const runtime = this.enter();
    const { api, error } = runtime;
    const session = this.#session;
    const seconds = check.number(dt, "dt");
    const { rollbackTo } = check.fields(options, "options", ["rollbackTo"]);
    const result = runtime.allocate(24);
    let commandErrors: PosewireError[];
    try {
      if (rollbackTo !== undefined) {
        const tick = BigInt(check.whole(rollbackTo, "rollbackTo"));
        runtime.check(api.pw_session_roll_back(session, tick, error));
      }
      commandErrors = this.#commands.write(check.array(commands, "commands"));
      runtime.check(api.pw_session_step(session, seconds, result, error));
    } catch (failure) {
      api.pw_session_cancel_step(session, 0);
      throw failure;
    }
    return {
      tick: runtime.u64(result),
      events: listEvents(runtime, (...list) => api.pw_session_events(session, ...list)),
      rootMotion: runtime.list(
        40,
        (...list) => api.pw_session_root_motion(session, ...list),
        (at) => ({
          character: runtime.id(at),
          translation: runtime.vec3(at + 8),
          rotation: runtime.quat(at + 20),
        }),
      ),
      commandErrors: commandErrors
        .concat(this.#commands.readErrors())
        .sort((a, b) => Number(a.commandIndex) - Number(b.commandIndex)),
      droppedEvents: runtime.u64(result + 8),
    };
  }

  /** 16 hex digits that cover every character's state, the tick and the time. */
  hash(): string {
    const runtime = this.enter();
    const out = runtime.allocate(8);
    runtime.check(runtime.api.pw_session_hash(this.#session, out, runtime.error));
    return runtime.view.getBigUint64(out, true).toString(16).padStart(16, "0");
  }

  /** All that decides a character's future. Any tick but the latest needs `rollback`. */
  characterState(character: CharacterId, options: { tick?: number } = {}): Uint8Array<ArrayBuffer> {
    const { tick = this.tick } = check.fields(options, "options", ["tick"]);
    const runtime = this.enter();
    const id = check.id(character, "character");
    const whole = BigInt(check.whole(tick, "tick"));
    return runtime.listBytes((...list) =>
      runtime.api.pw_session_character_state(this.#session, id, whole, ...list),
    );
  }

  /** The few bytes from which a replica makes the very same poses and hits. */
  posePacket(request: PacketRequest): Uint8Array<ArrayBuffer> {
    const given = check.fields(request, "request", PACKET_FIELDS);
    const { tick = this.tick, baselineTick = 0, characters = [], newCharacters = [] } = given;
    const runtime = this.enter();
    const at = runtime.allocate(40);
    writeIds(runtime, at + 16, characters, "characters");
    writeIds(runtime, at + 24, newCharacters, "newCharacters");
    const view = runtime.view;
    view.setBigUint64(at, BigInt(check.whole(tick, "tick")), true);
    view.setBigUint64(at + 8, BigInt(check.whole(baselineTick, "baselineTick")), true);
    view.setUint8(at + 32, given.baselineTick === undefined ? 0 : 1);
    view.setUint8(at + 33, check.flag(given.everyone, "everyone"));
    view.setUint8(at + 34, check.flag(given.everyTick, "everyTick"));
    view.setUint8(at + 35, check.flag(given.events, "events"));
    return runtime.listBytes((...list) =>
      runtime.api.pw_session_pose_packet(this.#session, at, ...list),
    );
  }
}
