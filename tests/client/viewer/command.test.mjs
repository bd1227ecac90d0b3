// What `posewire view` takes, and what it refuses.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { kick, stickFigure } from "./assets.mjs";
import { Desk, until } from "./programs.mjs";

const charactersIn = (frame) => frame.scene.poses.flatMap((batch) => batch.characters);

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
  const { graph } = (await viewer.call("frame?character=1")).scene.inspection;
  const reply = await viewer.call(`graph?graph=${graph}`);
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
  // A command while paused must not put the file's ticks out of step.
  await viewer.call("transport?reach=30");
  await viewer.call("commands", {
    commands: [{ character: 2, set: { parameters: [{ name: "power", number: 1 }] } }],
  });
  await viewer.call("transport?reach=60");
  const {
    hits: [hit],
    at,
    asked,
  } = await viewer.call("shot?shot=1");

  const [expected] = desk.steps("duel.yaml").find(({ tick }) => tick === 60).results[1]
    .raycast.hits;
  assert.deepEqual(
    [hit.hitbox, hit.distance, at.tick, asked.tick],
    ["head", expected.distance, 56, 60],
  );
});

test("a command that the engine refuses is reported, and time goes on", async (t) => {
  const viewer = await new Desk(t).view("hero.yaml");
  await viewer.call("commands", { commands: [{ character: 1, play_montage: { name: "atack" } }] });
  await until("later ticks", async () => (await viewer.call("frame")).last.tick > 5);
  assert.match((await viewer.call("frame")).notices[0], /did you mean "attack"/);
});

test("an asset opens, in `init` too, though a bone is too small for any hitbox", async (t) => {
  const desk = new Desk(t);
  // As games hide a first-person head.
  const asset = JSON.parse(kick());
  const proposed = (scale) => {
    Object.assign(asset.nodes[2], { name: "head", scale: [scale, scale, scale] });
    desk.save("body.gltf", JSON.stringify(asset));
    return JSON.parse(desk.output("hitboxes", "body.gltf", "--json")).hitboxes.map(
      ({ name }) => name,
    );
  };
  const whole = proposed(1);
  assert.ok(whole.includes("head"));
  assert.deepEqual(
    proposed(1e-11),
    whole.filter((name) => name !== "head"),
  );
  assert.deepEqual((await (await desk.view("body.gltf")).call("overview")).problems, []);
  desk.output("init", "body.gltf");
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
