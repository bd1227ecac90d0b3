// Saved files take effect, and bad ones never stop what runs.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { stickFigure } from "./assets.mjs";
import { Desk, until } from "./programs.mjs";

/** Gives the overview that follows the change. */
async function after(viewer, change) {
  const { revision } = await viewer.call("frame");
  change();
  await until("a reload", async () => (await viewer.call("frame")).revision > revision);
  return viewer.call("overview");
}

const inspect = async (viewer, character = 1) =>
  (await viewer.call(`frame?character=${character}`)).scene.inspection;

test("a saved graph keeps the character's state and history, without importing again", async (t) => {
  const desk = new Desk(t);
  const viewer = await desk.view("hero.yaml");
  await viewer.call("transport?playing=false");
  const set = { parameters: [{ name: "aim_yaw", number: 20 }] };
  await viewer.call("commands", { commands: [{ character: 1, set }] });
  const before = await inspect(viewer);

  const overview = await after(viewer, () =>
    desk.edit("hero.yaml", "name: power,", "name: rage, float: 2}\n  - {name: power,"),
  );
  assert.deepEqual([overview.problems, overview.skins_revision], [[], 1]);
  const values = Object.fromEntries(
    (await inspect(viewer)).values.map(({ name, value }) => [name, value]),
  );
  assert.deepEqual([values.aim_yaw, values.rage], ["20", "2"]);

  const then = (await viewer.call(`frame?character=1&tick=${before.tick}`)).scene;
  assert.deepEqual(then.inspection, before);
  assert.ok((await viewer.call(`graph?graph=${before.graph}`)).info.outline);
});

test("each kind of fault is placed, and the last good graph stays", async (t) => {
  const desk = new Desk(t);
  const good = desk.read("hero.yaml");
  const viewer = await desk.view("duel.yaml");
  const { graph } = await inspect(viewer);
  for (const [change, message] of [
    [
      () => desk.save("hero.yaml", good.replace("chain_start: upper_arm_r", "chain_start: arm")),
      /no bone "arm"/,
    ],
    [() => desk.save("hero.yaml", `${good}\nnodez: [`), /./],
    [() => desk.save("hero.yaml", ""), /./],
    [() => rmSync(join(desk.folder, "hero.yaml")), /hero.yaml/],
  ]) {
    const [problem] = (await after(viewer, change)).problems;
    assert.match(problem.message, message);
    assert.equal((await inspect(viewer)).graph, graph);
  }
  assert.deepEqual((await after(viewer, () => desk.save("hero.yaml", good))).problems, []);
});

test("a scenario starts over only when its steps change", async (t) => {
  const desk = new Desk(t);
  const viewer = await desk.view("duel.yaml");
  const { epoch } = await viewer.call("frame");
  const { graph } = await inspect(viewer, 2);
  await after(viewer, () => desk.edit("hero.yaml", "blend_in: 0.08", "blend_in: 0.2"));
  assert.equal((await viewer.call("frame")).epoch, epoch);
  assert.notEqual((await inspect(viewer, 2)).graph, graph);
  await after(viewer, () => desk.edit("duel.yaml", "repeat: 10", "repeat: 11"));
  assert.notEqual((await viewer.call("frame")).epoch, epoch);
});

test("a mistake in the scenario that supplies a graph's assets is an error, and its unit stays", async (t) => {
  const desk = new Desk(t);
  const good = `import: {unit: 0.5}\n${desk.read("duel.yaml")}`;
  desk.save("duel.yaml", good);
  const viewer = await desk.view("hero.yaml");
  const { graph } = await inspect(viewer);
  for (const broken of [
    good.replace("unit:", "unti:"),
    `${good}\nsteps: [`,
    good.replace("graph: hero", "graph: heor"),
  ]) {
    const [problem] = (await after(viewer, () => desk.save("duel.yaml", broken))).problems;
    assert.match(problem.file, /duel.yaml$/);
    assert.ok(!problem.warning && problem.lines.length > 0);
    assert.equal((await inspect(viewer)).graph, graph);
  }
  assert.deepEqual((await after(viewer, () => desk.save("duel.yaml", good))).problems, []);
  assert.equal((await inspect(viewer)).graph, graph);
  desk.save("duel.yaml", `${good}\nsteps: [`);
  assert.match(desk.run("view", "hero.yaml").stderr, /duel.yaml:\d+/);
});

test("an asset that is exported again is imported again", async (t) => {
  const desk = new Desk(t);
  desk.save("stick.bvh", stickFigure(1));
  const viewer = await desk.view("stick.bvh");
  const cut = await after(viewer, () => desk.save("stick.bvh", stickFigure(1).slice(0, 90)));
  assert.match(cut.problems[0].message, /stick.bvh/);
  await after(viewer, () => desk.save("stick.bvh", stickFigure(1, "antenna")));
  const { info } = await viewer.call(`graph?graph=${(await inspect(viewer)).graph}`);
  assert.equal(info.rig.bones[1].name, "antenna");
});
