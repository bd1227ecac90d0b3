import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as yieldToLoop } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { loadBundle, PosewireError, Replica, Session } from "posewire";
import { Quaternion, Vector3 } from "three";
import { heroBundle } from "./support.mjs";

const bytes = heroBundle();
const graph = await loadBundle(bytes);
const DT = 1 / 60;
const RAY = { origin: [0, 1.6, 5], direction: [0, 0, -1] };

function started(options, from = graph) {
  const session = new Session(from, options);
  session.step(DT, [
    { character: 1, spawn: {} },
    { character: 1, set: { speed: 2 } },
  ]);
  return session;
}

const failure = (reason, message = /./) => ({ name: "PosewireError", reason, message });

test("a malformed step names its mistake and changes nothing", () => {
  const [session, twin] = [started({ rollback: true }), started()];
  const mistakes = [
    [{ set: { sped: 1 } }, "UNKNOWN_NAME", /no parameter called "sped"/],
    [{ set: { speed: "1" } }, "INVALID_FIELD", /speed: must be a number.*"1"/],
    [{ set: { speed: NaN } }, "INVALID_FIELD"],
    [{ set: { speed: undefined } }, "INVALID_FIELD", /missing/],
    [{ set: { speed: [1, 2, 3] } }, "INVALID_FIELD", /is no vector/],
    [{ set: { jump: 0.5 } }, "INVALID_FIELD", /0 or 1/],
    [{ play_montage: { name: "attack" } }, "UNKNOWN_FIELD", /playMontage/],
    [{ playMontage: "attack" }, "INVALID_FIELD", /must be an object/],
    [{ playMontage: { name: "attack", rate: 0 } }, "INVALID_FIELD", /rate/],
    [{ playMontage: { name: "attack", section: "x" } }, "UNKNOWN_NAME", /section/],
    [{ stopMontage: { name: "attack", blend_out: 1 } }, "UNKNOWN_FIELD", /blendOut/],
    [{ move: { position: [1, 2] } }, "INVALID_FIELD", /3 numbers/],
    [{ move: { rotation: [0, 0, 0, 0] } }, "INVALID_FIELD", /rotation/],
    [{ move: { teleport: "no" } }, "INVALID_FIELD", /true or false/],
    [{ setMaskWeight: { node: "layers", mask: 0.5, weight: 1 } }, "INVALID_FIELD", /mask/],
    [{ setMaskWeight: { node: "layers", mask: 9, weight: 1 } }, "INVALID_FIELD", /mask/],
    [{ swapGraph: { graph: graph.id } }, "INVALID_FIELD", /loadBundle/],
    [{ setState: { data: "AAAA" } }, "INVALID_FIELD", /Uint8Array/],
    [{ despawn: {}, spawn: {} }, "INVALID_FIELD", /both/],
    [{}, "INVALID_FIELD", /needs one of/],
    ...[-1, 1.5, "1", 2 ** 53, 2n ** 64n].map((id) => [
      { character: id, spawn: {} },
      "INVALID_FIELD",
    ]),
  ];
  const first = { character: 2, spawn: {} };
  for (const [mistake, reason, message] of mistakes) {
    assert.throws(() => session.step(DT, [first, { character: 1, ...mistake }]), {
      ...failure(reason, message),
      code: "INVALID_ARGUMENT",
      commandIndex: 1,
    });
  }
  for (const dt of [-1, 61, NaN, "0.1", undefined]) {
    assert.throws(
      () => session.step(dt, [first], { rollbackTo: 0 }),
      failure("INVALID_FIELD", /dt/),
    );
  }
  assert.throws(() => session.step(DT, first), failure("INVALID_FIELD", /an array/));
  assert.throws(() => session.step(DT, [], { rollbackTo: 7 }), failure("TICK_OUTSIDE_HISTORY"));
  assert.throws(() => twin.step(DT, [], { rollbackTo: 0 }), failure("ROLLBACK_NOT_ENABLED"));
  assert.deepEqual(session.step(DT), twin.step(DT));
  assert.equal(session.hash(), twin.hash());
});

test("a command that the state rules out fails alone, under the caller's index", () => {
  const session = started();
  const { commandErrors } = session.step(DT, [
    { character: 1, set: { speed: 1, power: 1, aim_yaw: 3 } },
    { character: 1, setState: { data: Uint8Array.of(1, 2, 3) } },
    { character: 9, set: { speed: 1 } },
    { character: 1, spawn: {} },
    { character: 9, despawn: {} },
    { character: 2, spawn: {} },
  ]);
  assert.ok(commandErrors.every((error) => error instanceof PosewireError));
  assert.deepEqual(
    commandErrors.map((error) => error.commandIndex),
    [1, 2, 3, 4],
  );
  assert.deepEqual(
    commandErrors.slice(1).map((error) => error.reason),
    ["CHARACTER_NOT_FOUND", "CHARACTER_EXISTS", "CHARACTER_NOT_FOUND"],
  );
  assert.deepEqual(
    session.characters().map(({ id }) => id),
    [1, 2],
  );
});

test("a wrong query names its mistake", () => {
  const session = started();
  const mistakes = [
    [() => session.pose(2), "CHARACTER_NOT_FOUND"],
    [() => session.pose(1, { tick: 1.5 }), "TICK_OUTSIDE_HISTORY"],
    [() => session.pose(1, 1), "INVALID_FIELD"],
    [() => session.pose(1, { space: "global" }), "INVALID_FIELD"],
    [() => session.pose(1, { bones: ["tail"] }), "UNKNOWN_NAME"],
    [() => session.pose(1, { out: new Float32Array(3) }), "BUFFER_TOO_SMALL"],
    [() => session.pose(1, { out: [] }), "INVALID_FIELD"],
    [() => session.sockets(1, { space: "local" }), "INVALID_FIELD"],
    [() => session.raycast({ ...RAY, max_distance: 1 }), "UNKNOWN_FIELD"],
    [() => session.raycast({ ...RAY, direction: [0, 0, 0] }), "INVALID_FIELD"],
    [() => session.raycast({ ...RAY, ignore: { tags: "head" } }), "INVALID_FIELD"],
    [() => session.raycast({ ...RAY, ignore: { tags: ["head\0x"] } }), "INVALID_FIELD"],
    [() => session.sphereSweep(RAY), "INVALID_FIELD"],
    [() => session.posePacket({ everyone: true, baselineTick: -1 }), "INVALID_FIELD"],
    [() => session.posePacket({ everyone: true, tick: 0.5 }), "INVALID_FIELD"],
    [() => new Replica([graph]).pose(1), "TICK_OUTSIDE_HISTORY"],
    [() => new Replica(["hero"]), "INVALID_FIELD"],
    [() => new Replica(graph), "INVALID_FIELD"],
    [() => new Session(graph, { history: 61 }), "INVALID_FIELD"],
  ];
  for (const [call, reason] of mistakes) assert.throws(call, failure(reason), String(call));
  assert.throws(() => new Session(loadBundle(bytes)), failure("INVALID_FIELD", /await it/));
});

test("damaged bundles and packets are refused, and the runtime goes on", async () => {
  for (const damaged of [
    bytes.subarray(0, 1000),
    new Uint8Array(),
    Buffer.from("<!doctype html>"),
  ]) {
    await assert.rejects(loadBundle(damaged), PosewireError);
  }
  await assert.rejects(loadBundle("hero.pwb"), failure("INVALID_FIELD", /Uint8Array/));
  const [session, replica] = [started(), new Replica([graph])];
  const packet = session.posePacket({ characters: [1] });
  for (let size = 0; size < packet.length; ++size) {
    assert.throws(() => replica.apply(packet.subarray(0, size)), PosewireError);
  }
  assert.deepEqual([replica.has(1), replica.baselineTick], [false, undefined]);
  // A part of a larger buffer, as sockets give.
  replica.apply(new DataView(Uint8Array.of(7, ...packet, 7).buffer, 1, packet.length));
  assert.deepEqual([replica.has(1), replica.has(1.5), replica.baselineTick], [true, false, 1]);
  assert.deepEqual(replica.pose(1), session.pose(1));
  replica.clear();
  assert.deepEqual([replica.has(1), replica.baselineTick], [false, undefined]);
});

test("use after dispose is an error, but a graph lasts for those that use it", async () => {
  const own = await loadBundle(bytes);
  const [session, replica] = [started({}, own), new Replica([own])];
  own.dispose();
  own.dispose();
  await loadBundle(bytes); // It would take the memory, had that been freed.
  session.step(DT, [{ character: 2, spawn: {} }]);
  replica.apply(session.posePacket({ everyone: true }));
  assert.deepEqual(replica.raycast(RAY)[0].tags, ["head"]);
  assert.throws(() => new Session(own), failure("DISPOSED", /graph/));
  assert.throws(() => replica.addGraph(own), failure("DISPOSED"));

  session.dispose();
  replica[Symbol.dispose]();
  const uses = [
    () => session.step(DT),
    () => session.tick,
    () => session.hash(),
    () => session.characterState(1, { tick: 1 }),
    () => session.posePacket({ tick: 1 }),
    () => replica.apply(new Uint8Array(9)),
    () => replica.baselineTick,
    () => replica.pose(1),
    () => replica.raycast(RAY),
  ];
  for (const use of uses) assert.throws(use, failure("DISPOSED"), String(use));
});

test("ids of 64 bits stay exact, and vectors may be three.js's", () => {
  const id = 2n ** 64n - 2n;
  const [session, replica] = [new Session(graph), new Replica([graph])];
  const move = { position: new Vector3(0, 0, 1), rotation: new Quaternion(0, 1, 0, 0) };
  session.step(DT, [
    { character: id, spawn: {} },
    { character: id, move },
    { character: 2n ** 40n, spawn: {} },
  ]);
  replica.apply(session.posePacket({ everyone: true }));
  const wanted = { id, graph: graph.id, position: [0, 0, 1], rotation: [0, 1, 0, 0] };
  assert.deepEqual(replica.character(id), wanted);
  assert.deepEqual(
    replica.raycast(RAY).map((hit) => hit.character),
    [id, 2 ** 40],
  );
  assert.equal(replica.raycast({ ...RAY, ignore: { characters: [id] } }).length, 1);
});

test("results stay whole when the memory grows", () => {
  const session = started();
  const before = session.pose(1);
  const ids = Array.from({ length: 5000 }, (_, i) => i + 2);
  session.step(
    DT,
    ids.map((character) => ({ character, spawn: {} })),
  );
  const out = new Float32Array(before.length * ids.length + 1);
  const poses = session.poses(ids, { out });
  assert.equal(poses.buffer, out.buffer);
  assert.deepEqual(poses.slice(-before.length), session.pose(ids.at(-1)));
  assert.equal(session.characters().length, ids.length + 1);
  assert.deepEqual(session.pose(1, { tick: 1 }), before);
});

test("what is disposed or collected is freed", async (t) => {
  const destroyed = [];
  const { runtime } = graph;
  const { api } = runtime;
  t.after(() => (runtime.api = api));
  runtime.api = { ...api };
  for (const kind of ["graph", "session", "replica"]) {
    runtime.api[`pw_${kind}_destroy`] = (handle) => {
      destroyed.push([kind, handle]);
      api[`pw_${kind}_destroy`](handle);
    };
  }
  const make = async () => {
    const own = await loadBundle(bytes);
    started({}, own);
    new Replica([own]).dispose();
    return own.handle.address;
  };
  const address = await make();
  const freed = () => destroyed.some(([kind, handle]) => kind === "graph" && handle === address);
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  for (const deadline = Date.now() + 60_000; !freed() && Date.now() < deadline; collect()) {
    await yieldToLoop();
  }
  assert.ok(freed());
  const others = destroyed.map(([kind]) => kind).filter((kind) => kind !== "graph");
  assert.deepEqual(others, ["replica", "session"]);
});

test("a bone may be named by its role", async () => {
  const session = new Session(await loadBundle(heroBundle()));
  session.step(0.1, [{ character: 1, spawn: {} }]);
  const poseOf = (bone) => session.pose(1, { bones: [bone] });
  assert.deepEqual(poseOf("left_lower_arm"), poseOf("forearm_l"));
});
