// Recordings and snapshots show what the session held, and the shots that it was asked.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Desk } from "./programs.mjs";

const SPAWN = { character: 1, spawn: { apply_root_motion: true } };
const HEAD = { pose: { character: 1, space: "world", bones: ["head"] } };

/** Records a scenario of the demo's graph as match.pwrec and match.pwsnap, and gives its steps. */
function record(desk, steps, options = {}) {
  desk.save(
    "match.json",
    JSON.stringify({ assets: ["hero.glb"], graph: "hero.yaml", options, steps }),
  );
  return desk.steps("match.json", "--record=match.pwrec", "--snapshot=match.pwsnap");
}

async function headAt(viewer, tick) {
  const { scene } = await viewer.call(`frame?tick=${tick}&character=1`);
  assert.equal(scene.at.tick, tick);
  const [{ graph, data }] = scene.poses;
  const { bones } = (await viewer.call(`graph?graph=${graph}`)).info.rig;
  const start = 4 * (12 * bones.findIndex(({ name }) => name === "head") + 9);
  return [0, 4, 8].map((offset) => Buffer.from(data, "base64").readFloatLE(start + offset));
}

function assertNear(found, expected) {
  assert.ok(
    found.every((part, i) => Math.abs(part - expected[i]) < 1e-5 * (1 + Math.abs(part))),
    `${found}, not ${expected}`,
  );
}

const headIn = (step) => step.results[0].pose.bones.head.position;

test("any tick of a long recording has the pose and the state that it had", async (t) => {
  const desk = new Desk(t);
  const legs = Array.from({ length: 12 }, (_, i) => ({
    dt: i % 2 === 0 ? 0.05 : 0.03,
    repeat: 277,
    commands: [
      { character: 1, set: { speed: i % 5, aim_yaw: i } },
      { character: 1, play_montage: { name: "attack" } },
    ],
    queries: [HEAD],
  }));
  const steps = record(desk, [{ commands: [SPAWN] }, ...legs]).filter(
    ({ results }) => results?.length,
  );
  const viewer = await desk.view("match.pwrec");
  for (const leg of [11, 0, 7, 3, 4, 10]) {
    const { tick } = steps[leg];
    assertNear(await headAt(viewer, tick), headIn(steps[leg]));
    const { inspection } = (await viewer.call(`frame?tick=${tick - 270}`)).scene;
    assert.equal(inspection.values.find(({ name }) => name === "aim_yaw").value, String(leg));
    assertNear([inspection.montages[0].time], [7 * (leg % 2 === 0 ? 0.05 : 0.03)]);
  }
  const { scene, last } = await viewer.call(`frame?seconds=${277 * 0.08 * 3 + 1}&whole=true`);
  assert.deepEqual([scene.at.tick, last.tick], [1 + 277 * 6 + 20, 1 + 277 * 12]);
});

test("ticks stand as a rollback left them, and a shot at those it replaced says so", async (t) => {
  const desk = new Desk(t);
  const ray = { raycast: { origin: [0, 1.2, 5], direction: [0, 0, -1] } };
  const steps = record(
    desk,
    [
      { dt: 0.1, repeat: 155, commands: [SPAWN], queries: [ray] },
      {
        dt: 0.1,
        repeat: 30,
        rollback_to: 140,
        commands: [{ character: 1, move: { position: [3, 0, 0] } }],
        queries: [HEAD],
      },
    ],
    { rollback: true, history: 3 },
  );
  const viewer = await desk.view("match.pwrec");
  assertNear(await headAt(viewer, 170), headIn(steps.at(-1)));
  const [[before], [after]] = [await headAt(viewer, 140), await headAt(viewer, 141)];
  assert.ok(Math.abs(before) < 0.1 && Math.abs(after - 3) < 0.1, `${before}, then ${after}`);
  const shot = await viewer.call("shot?shot=0");
  assert.equal(shot.hits[0].character, "1");
  assert.match(shot.note, /rollback/);
});

test("a miss is measured to the nearest hitbox, and a failed query keeps its error", async (t) => {
  const desk = new Desk(t);
  const stand = { dt: 0.05, repeat: 40, commands: [SPAWN] };
  record(desk, [stand]);
  const { hitboxes } = (await (await desk.view("match.pwrec")).call("frame")).scene;
  const {
    position: { x, y, z },
    sphere,
  } = hitboxes.find(({ hitbox }) => hitbox === "head");
  const above = y + sphere.radius + 0.07;
  const queries = [
    { raycast: { origin: [x + 9, above, z], direction: [-2, 0, 0] } },
    { sphere_sweep: { origin: [x + 9, above, z], direction: [-1, 0, 0], radius: 0.05 } },
    { overlap: { center: [x, above, z], radius: 0.03 } },
    { raycast: { origin: [x, y, z + 5], direction: [0, 0, -1], tick: 5 } },
  ];
  record(desk, [{ ...stand, queries }]);
  for (const file of ["match.pwrec", "match.json"]) {
    const viewer = await desk.view(file);
    if (file === "match.json") await viewer.call("transport?reach=40");
    for (const [shot, gap] of [0.07, 0.02, 0.04].entries()) {
      const { near } = await viewer.call(`shot?shot=${shot}`);
      assert.equal(near.nearest.hitbox, "head");
      assertNear([near.gap, near.nearest.point.y], [gap, y + sphere.radius]);
    }
    // The session kept one second, though the viewer has more.
    assert.match((await viewer.call("shot?shot=3")).error, /tick 5 is outside the history/);
  }
});

test("a snapshot has poses for its history, and states only where it keeps them", async (t) => {
  const desk = new Desk(t);
  const walk = {
    dt: 0.05,
    repeat: 30,
    commands: [SPAWN, { character: 1, set: { speed: 2 } }],
    queries: [HEAD],
  };
  for (const rollback of [false, true]) {
    const steps = record(desk, [walk, { dt: 0.05, repeat: 10 }], { rollback });
    const viewer = await desk.view("match.pwsnap");
    const { first, scene } = await viewer.call("frame");
    assert.deepEqual([first.tick, scene.inspection.tick], [20, "40"]);
    assertNear(await headAt(viewer, 30), headIn(steps.find(({ tick }) => tick === 30)));
    assert.equal(
      (await viewer.call("frame?tick=30")).scene.inspection?.tick,
      rollback ? "30" : undefined,
    );
  }
});

test("a recording that is cut off is shown as far as it goes, and cannot be changed", async (t) => {
  const desk = new Desk(t);
  record(desk, [{ dt: 0.05, repeat: 200, commands: [SPAWN] }]);
  const whole = readFileSync(join(desk.folder, "match.pwrec"));
  desk.save("no extension", whole.subarray(0, -500));
  const viewer = await desk.view("no extension");
  const { last } = await viewer.call("frame");
  assert.ok(last.tick > 150 && last.tick < 200, String(last.tick));
  assert.match(
    (await viewer.call("overview")).notes[0],
    new RegExp(`cut off.*up to tick ${last.tick}$`),
  );
  assert.equal((await viewer.post("commands", { commands: [] })).status, 403);

  desk.save("stub.pwrec", whole.subarray(0, 100));
  desk.save("text.pwsnap", "nodes: [], output: none");
  assert.match(desk.run("view", "stub.pwrec").stderr, /stub.pwrec: the recording is cut off/);
  assert.match(
    desk.run("view", "text.pwsnap").stderr,
    /text.pwsnap: this is not a Posewire snapshot/,
  );
});
