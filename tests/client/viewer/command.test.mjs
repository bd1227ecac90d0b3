// What `posewire view` takes, and what it refuses.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Desk, stickFigure, until } from "./programs.mjs";

const charactersIn = (frame) =>
  frame.shown.answers.results.at(-1).packed_poses.batches.flatMap((batch) => batch.characters);

test("it shows a graph, a scenario or an asset", async (t) => {
  const desk = new Desk(t);
  for (const [files, kind, characters] of [
    [["hero.glb", "hero.yaml"], "graph", ["1"]],
    [["duel.yaml"], "scenario", ["1", "2"]],
    [["hero.glb"], "asset", ["1"]],
  ]) {
    const viewer = await desk.view(...files);
    assert.equal((await viewer.call("overview")).kind, kind);
    assert.deepEqual(charactersIn(await viewer.call("frame")), characters);
    assert.equal((await viewer.call("skins")).length, 1);
  }
});

test("a graph finds its assets by a scenario, by its stem, or because there is only one", async (t) => {
  const desk = new Desk(t);
  const assetsOf = async (graph) => (await (await desk.view(graph)).call("overview")).subtitle;
  desk.save("other.yaml", desk.read("hero.yaml"));
  assert.equal(await assetsOf("other.yaml"), "hero.glb");

  desk.save("stick.bvh", stickFigure(1));
  assert.match(desk.run("view", "other.yaml").stderr, /other.yaml: .*name its asset files too/);
  desk.edit("duel.yaml", "graph: hero.yaml", "graph: other.yaml");
  assert.equal(await assetsOf("other.yaml"), "hero.glb");

  rmSync(join(desk.folder, "duel.yaml"));
  assert.equal(await assetsOf("hero.yaml"), "hero.glb");
});

test("masks and root motion find bones as the engine does, without their namespace", async (t) => {
  const desk = new Desk(t);
  desk.save("stick.bvh", stickFigure(1, "Rig:tip").replace("base", "Rig:base"));
  desk.save(
    "stick.yaml",
    `clips: {name: stick, root_motion: {bone: base}}
nodes:
  - id: machine
    state_machine:
      states:
        name: only
        output: layers
        nodes:
          - {id: slide, clip: {name: stick}}
          - id: layers
            multi_blend_per_bone:
              source: slide
              masks:
                - {input: slide, branches: {bone: base, weight_increase: 0.25}}
                - {input: slide, branches: {bone: tip}, weight: "1 / 2 + dt()"}
output: machine
`,
  );
  const viewer = await desk.view("stick.yaml", "stick.bvh");
  assert.deepEqual((await viewer.call("overview")).problems, []);
  const { graph } = (await viewer.call("frame?character=1")).shown.inspection;
  const reply = await viewer.call("graph", { graph, want_source: true });
  const firstTwo = (mask) => ({ ...mask, weights: mask.weights.slice(0, 2) });
  assert.equal(reply.info.rig.bones[1].name, "Rig:tip");
  assert.deepEqual(reply.masks.map(firstTwo), [
    { node: "layers", index: 0, input: "slide", weights: [0.25, 0.5] },
    { node: "layers", index: 1, input: "slide", driver: "1 / 2 + dt()", weights: [0, 1] },
  ]);
  assert.equal(reply.root_motion_bone, 0);
});

test("a scenario is played as `posewire run` plays it", async (t) => {
  const desk = new Desk(t);
  const viewer = await desk.view("duel.yaml");
  await viewer.call("transport?speed=4");
  await until("the run", async () => (await viewer.call("frame")).latest_tick > 60);
  const raycast = { origin: { x: 10, y: 1.62, z: 5 }, direction: { x: -1 }, tick: 56 };
  const [hit] = (await viewer.call("query", { queries: [{ raycast }] })).results[0].raycast.hits;

  const steps = desk.output("run", "duel.yaml", "--json").trim().split("\n").map(JSON.parse);
  const [expected] = steps.find(({ tick }) => tick === 60).results[1].raycast.hits;
  assert.deepEqual([hit.hitbox, hit.distance], ["head", expected.distance]);
});

test("a command that the engine refuses is reported, and time goes on", async (t) => {
  const viewer = await new Desk(t).view("hero.yaml");
  await viewer.call("commands", { commands: [{ character: 1, play_montage: { name: "atack" } }] });
  await until("later ticks", async () => (await viewer.call("frame")).latest_tick > 5);
  const { updates } = (await viewer.call("frame")).journal;
  const failed = updates.flatMap(({ steps }) => steps[0].failed_commands);
  assert.match(failed[0].error.message, /did you mean "attack"/);
});

test("wrong use is refused, with the cause", async (t) => {
  const desk = new Desk(t);
  desk.save("cut.glb", "glTF");
  desk.save("cut.yaml", "nodes: [");
  desk.save(
    "misspelt.yaml",
    desk.read("hero.yaml").replace("output: empowered", "output: empowerd"),
  );
  const taken = (await desk.view("hero.glb")).address.split(":")[1];
  for (const [words, status, cause] of [
    [[], 2, /give a graph, a scenario or assets/],
    [["nothing.yaml"], 1, /nothing.yaml/],
    [["cut.glb"], 1, /cut.glb/],
    [["cut.yaml"], 1, /cut.yaml:1:/],
    [["misspelt.yaml", "hero.glb"], 1, /misspelt.yaml:\d+:\d+: .*did you mean "empowered"/],
    [["hero.glb", "--port", "70000"], 2, /--port/],
    [["hero.glb", "--port", taken], 1, /cannot listen on 127.0.0.1/],
    [["--server", `127.0.0.1:${taken}`], 2, /--session/],
    [["--server", `127.0.0.1:${taken}`, "--session", "match", "hero.yaml"], 2, /only assets/],
  ]) {
    const outcome = desk.run("view", ...words);
    assert.equal(outcome.status, status, outcome.stderr);
    assert.match(outcome.stderr, cause);
  }
});

test("an interrupt ends it", async (t) => {
  const viewer = await new Desk(t).view("hero.yaml");
  await viewer.call("frame");
  assert.deepEqual(await viewer.stop(), [null, "SIGINT"]);
});
