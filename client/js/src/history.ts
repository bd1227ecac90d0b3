import * as check from "./checks.js";
import { PosewireError } from "./error.js";
import type { GraphHandle } from "./graph.js";
import type { GraphSet } from "./graph_set.js";
import { Resource } from "./resource.js";
import type {
  AtTick,
  Character,
  CharacterId,
  Hit,
  Hitbox,
  HitboxName,
  MeleeSweep,
  Overlap,
  PoseOptions,
  Raycast,
  Shape,
  SocketOptions,
  SphereSweep,
  Transform,
} from "./types.js";
import type { Address, List, Status } from "./wasm/exports.js";
import type { Runtime } from "./wasm/runtime.js";
import * as structs from "./wasm/structs.js";

// By pw_space and pw_encoding.
const SPACES = ["model", "local", "world"];
const ENCODINGS = ["floats", "rigid_floats", "matrices"];

const POSE_FIELDS = ["tick", "space", "encoding", "bones", "out"];
const RAY_FIELDS = ["origin", "direction", "maxDistance", "ignore", "tick"];
const MELEE_FIELDS = "character socket fromTick toTick window rewindTicks platform ignore".split(
  " ",
);
const CHARACTER_SIZE = 40;

/** The recent ticks of a session or a replica, and the questions that they answer. */
export abstract class History extends Resource {
  readonly #history: Address;
  readonly #graphs: GraphSet;

  /** @internal */
  constructor(runtime: Runtime, kind: string, free: () => void, at: Address, graphs: GraphSet) {
    super(runtime, kind, free);
    this.#history = at;
    this.#graphs = graphs;
  }

  /** The latest tick. A replica has none before its first packet. */
  get tick(): number {
    return this.enter().u64(this.#ticks() + 8);
  }

  get oldestTick(): number {
    return this.enter().u64(this.#ticks());
  }

  /** Whether queries can reach the tick. A replica may have gaps where packets were lost. */
  has(tick: number): boolean {
    const runtime = this.enter();
    const query = runtime.putWords([0, 0, 0, 0, 0, 0, 0, 0]); // For the poses of no one.
    runtime.view.setFloat64(query, check.number(tick, "tick"), true);
    return runtime.api.pw_query_poses(this.#history, query, 0, 0, runtime.allocate(4), 0) === 0;
  }

  /** Everyone present, by id. */
  characters(options: AtTick = {}): Character[] {
    const runtime = this.enter();
    const tick = this.#onlyTick(options);
    return runtime.list(
      CHARACTER_SIZE,
      (...list) => runtime.api.pw_query_characters(this.#history, tick, ...list),
      (at) => this.#readCharacter(at),
    );
  }

  character(character: CharacterId, options: AtTick = {}): Character {
    this.enter();
    const id = check.id(character, "character");
    return this.#readCharacter(this.#findCharacter(id, this.#onlyTick(options)));
  }

  /** Each bone's floats in turn. */
  pose(character: CharacterId, options: PoseOptions = {}): Float32Array {
    check.id(character, "character");
    return this.poses([character], options);
  }

  /** Each character's pose in turn, far sooner than one by one. All must have the same graph. */
  poses(characters: readonly CharacterId[], options: PoseOptions = {}): Float32Array {
    const runtime = this.enter();
    const { bones, out, ...given } = check.fields(options, "options", POSE_FIELDS);
    const tick = this.#tickOr(given.tick);
    const query = runtime.allocate(32);
    structs.writeIds(runtime, query + 8, characters, "characters");
    let indices: number[] = [];
    if (bones !== undefined && characters[0] !== undefined) {
      const graph = this.#graphOf(BigInt(characters[0]), tick);
      indices = Array.from(check.array(bones, "bones"), (bone) =>
        graph.find("bone", bone, "bones"),
      );
    }
    structs.writeWords(runtime, query + 16, indices);
    runtime.view.setFloat64(query, tick, true);
    runtime.view.setInt32(query + 24, check.choice(given.space, "space", SPACES), true);
    runtime.view.setInt32(query + 28, check.choice(given.encoding, "encoding", ENCODINGS), true);

    const { address, count } = runtime.fill(4, (...list) =>
      runtime.api.pw_query_poses(this.#history, query, ...list),
    );
    const floats = new Float32Array(runtime.bytes.buffer, address, count);
    return out === undefined ? floats.slice() : copyInto(out, floats);
  }

  /** Each of the graph's curves, by name. */
  curves(character: CharacterId, options: AtTick = {}): Record<string, number> {
    const runtime = this.enter();
    const id = check.id(character, "character");
    const tick = this.#onlyTick(options);
    const values = runtime.list(
      8,
      (...list) => runtime.api.pw_query_curves(this.#history, id, tick, ...list),
      (at) => runtime.f64(at),
    );
    return byName(this.#graphOf(id, tick).names("curve"), values);
  }

  /** Each of the graph's sockets, by name. */
  sockets(character: CharacterId, options: SocketOptions = {}): Record<string, Transform> {
    const runtime = this.enter();
    const id = check.id(character, "character");
    const given = check.fields(options, "options", ["tick", "space"]);
    const tick = this.#tickOr(given.tick);
    const space = check.choice(given.space, "space", SPACES);
    const transforms = runtime.list(
      structs.TRANSFORM_SIZE,
      (...list) => runtime.api.pw_query_sockets(this.#history, id, tick, space, ...list),
      (at) => structs.readTransform(runtime, at),
    );
    return byName(this.#graphOf(id, tick).names("socket"), transforms);
  }

  hitboxes(character: CharacterId, options: AtTick = {}): Hitbox[] {
    const runtime = this.enter();
    const id = check.id(character, "character");
    const tick = this.#onlyTick(options);
    return runtime.list(
      96,
      (...list) => runtime.api.pw_query_hitboxes(this.#history, id, tick, ...list),
      (at): Hitbox => ({
        ...this.#readHitboxName(at),
        ...readShape(runtime, at),
        axes: [runtime.vec3(at + 28), runtime.vec3(at + 40), runtime.vec3(at + 52)],
        position: runtime.vec3(at + 64),
      }),
    );
  }

  /** The nearest hit on each character along a ray, nearest first. */
  raycast(query: Raycast): Hit[] {
    return this.#cast(check.fields(query, "query", RAY_FIELDS), 0);
  }

  /** A raycast with a sphere in place of a point. */
  sphereSweep(query: SphereSweep): Hit[] {
    const given = check.fields(query, "query", [...RAY_FIELDS, "radius"]);
    return this.#cast(given, check.number(given.radius, "radius"));
  }

  /** Each character's hitbox that is nearest to a centre and within a radius of it. */
  overlap(query: Overlap): Hit[] {
    const runtime = this.enter();
    const given = check.fields(query, "query", ["center", "radius", "ignore", "tick"]);
    const tick = this.#tickOr(given.tick);
    const center = structs.putVector(runtime, given.center, "center", 3);
    const radius = check.number(given.radius, "radius");
    const ignore = structs.putIgnore(runtime, given.ignore);
    return this.#hits((...list) =>
      runtime.api.pw_query_overlap(this.#history, tick, center, radius, ignore, ...list),
    );
  }

  /** A moving socket's first touch on each other character, earliest first. */
  meleeSweep(query: MeleeSweep): Hit[] {
    const runtime = this.enter();
    const given = check.fields(query, "query", MELEE_FIELDS);
    const to = this.#tickOr(given.toTick, "toTick");
    const { fromTick = to - 1, rewindTicks = 0, window = "" } = given;
    const socket = runtime.putText(check.text(given.socket, "socket"));
    const windowName = runtime.putText(check.text(window, "window"));
    const ignore = structs.putIgnore(runtime, given.ignore);
    const platform = structs.putId(runtime, given.platform, "platform");
    const sweep = runtime.allocate(48);
    const view = runtime.view;
    view.setBigUint64(sweep, check.id(given.character, "character"), true);
    view.setFloat64(sweep + 8, check.number(fromTick, "fromTick"), true);
    view.setFloat64(sweep + 16, to, true);
    view.setFloat64(sweep + 24, check.number(rewindTicks, "rewindTicks"), true);
    view.setUint32(sweep + 32, socket, true);
    view.setUint32(sweep + 36, windowName, true);
    view.setUint32(sweep + 40, platform, true);
    return this.#hits((...list) =>
      runtime.api.pw_query_melee_sweep(this.#history, sweep, ignore, ...list),
    );
  }

  #cast(given: Record<string, unknown>, radius: number): Hit[] {
    const runtime = this.enter();
    const tick = this.#tickOr(given.tick);
    const from = structs.putVector(runtime, given.origin, "origin", 3);
    const along = structs.putVector(runtime, given.direction, "direction", 3);
    const { maxDistance = Infinity } = given;
    const reach = check.number(maxDistance, "maxDistance");
    const ignore = structs.putIgnore(runtime, given.ignore);
    return this.#hits((...list) =>
      runtime.api.pw_query_cast(this.#history, tick, from, along, radius, reach, ignore, ...list),
    );
  }

  #hits(call: (...list: List) => Status): Hit[] {
    const runtime = this.runtime;
    const found = runtime.list(72, call, (at) => ({
      ...this.#readHitboxName(at),
      distance: runtime.f64(at + 24),
      tick: runtime.f64(at + 32),
      targetTick: runtime.f64(at + 40),
      point: runtime.vec3(at + 48),
      normal: runtime.vec3(at + 60),
    }));
    return found.map(({ targetTick, ...hit }) => ({
      ...hit,
      windows: runtime.list(
        4,
        (...list) =>
          runtime.api.pw_query_windows(this.#history, BigInt(hit.character), targetTick, ...list),
        (at) => runtime.textField(at),
      ),
    }));
  }

  /** Where the oldest and the newest are. */
  #ticks(): Address {
    const runtime = this.runtime;
    const out = runtime.allocate(16);
    runtime.check(runtime.api.pw_history_ticks(this.#history, out, out + 8, runtime.error));
    return out;
  }

  #tickOr(tick: unknown, field = "tick"): number {
    return tick === undefined ? this.runtime.u64(this.#ticks() + 8) : check.number(tick, field);
  }

  #onlyTick(options: unknown): number {
    return this.#tickOr(check.fields(options, "options", ["tick"]).tick);
  }

  #findCharacter(id: bigint, tick: number): Address {
    const runtime = this.runtime;
    const out = runtime.allocate(CHARACTER_SIZE);
    runtime.check(runtime.api.pw_query_character(this.#history, id, tick, out, runtime.error));
    return out;
  }

  #graphOf(id: bigint, tick: number): GraphHandle {
    return this.#graphs.get(this.runtime.u32(this.#findCharacter(id, tick) + 8));
  }

  #readCharacter(at: Address): Character {
    const runtime = this.runtime;
    return {
      id: runtime.id(at),
      graph: this.#graphs.get(runtime.u32(at + 8)).id,
      position: runtime.vec3(at + 12),
      rotation: runtime.quat(at + 24),
    };
  }

  #readHitboxName(at: Address): HitboxName {
    const runtime = this.runtime;
    return {
      character: runtime.id(at),
      hitbox: runtime.textField(at + 12),
      bone: runtime.textField(at + 16),
      tags: this.#graphs.get(runtime.u32(at + 8)).hitboxTags(runtime.u32(at + 20)),
    };
  }
}

/** Of a pw_hitbox. */
function readShape(runtime: Runtime, at: Address): Shape {
  const [kind, extent, radius] = [
    runtime.u32(at + 24),
    runtime.vec3(at + 76),
    runtime.f32(at + 88),
  ];
  if (kind === 0) return { shape: "sphere", radius };
  if (kind === 1) return { shape: "capsule", halfSegment: extent, radius };
  return { shape: "box", halfExtents: extent };
}

function byName<Value>(names: string[], values: Value[]): Record<string, Value> {
  return Object.fromEntries(values.map((value, i) => [names[i] as string, value]));
}

/** Gives the part of `out` that was filled. */
function copyInto(out: unknown, floats: Float32Array): Float32Array {
  if (!(out instanceof Float32Array)) throw check.wrongValue("out", "a Float32Array", out);
  if (out.length < floats.length) {
    const message = `out: has room for ${out.length} floats, but needs it for ${floats.length}`;
    throw new PosewireError("OUT_OF_RANGE", "BUFFER_TOO_SMALL", message);
  }
  out.set(floats);
  return out.length === floats.length ? out : out.subarray(0, floats.length);
}
