// Watching a match leaves it alone, and outlasts it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Desk, until } from "./programs.mjs";

const SPAWN = { character: 1, spawn: { apply_root_motion: true } };
const RAY = { origin: { y: 1.2, z: 5 }, direction: { z: -1 } };

const frameWhere = (viewer, what, holds, character = 1) =>
  until(what, async () => {
    const frame = await viewer.call(`frame?character=${character}`);
    return holds(frame) && frame;
  });
const frameAt = (viewer, tick) =>
  frameWhere(viewer, `tick ${tick}`, ({ last }) => last.tick === tick);

test("nothing that a page can ask changes the match", async (t) => {
  const server = await new Desk(t).serve();
  server.step(30, SPAWN, { character: 1, set: { speed: 4 } });
  const standing = () => {
    const { hash, tick, sequence, tick_rate } = server.json("sessions", "get", "match");
    return { hash, tick, sequence, tick_rate };
  };
  const before = standing();
  const viewer = await server.view();
  await frameAt(viewer, 30);

  const commands = [{ character: 1, despawn: {} }];
  assert.equal((await viewer.post("commands", { commands })).status, 403);
  for (const order of ["step=true", "restart=true", "speed=2", "reach=40"]) {
    assert.equal((await viewer.post(`transport?${order}`)).status, 403, order);
  }
  await viewer.call("transport?playing=false");
  assert.equal((await viewer.post("commands", { commands })).status, 403);
  await viewer.call("transport?playing=true");
  await viewer.stop();
  assert.deepEqual(standing(), before);
  assert.equal(server.json("sessions", "list").sessions.length, 1);
});

test("a pause ends the watch, and keeps the shots and the ticks that the server forgets", async (t) => {
  const server = await new Desk(t).serve();
  server.step(30, SPAWN);
  const viewer = await server.view();
  const { epoch } = await frameAt(viewer, 30);
  await viewer.call("transport?playing=false");
  await until(
    "the watch to end",
    () => server.json("sessions", "get", "match").watcher_count === 0,
  );
  server.step(200);
  const { hits } = await viewer.call("fire?tick=20", RAY);
  assert.equal(hits[0].character, "1");

  await viewer.call("transport?playing=true");
  const { timeline, ...later } = await frameAt(viewer, 230);
  assert.deepEqual([later.epoch, timeline.shots.length, timeline.held.length], [epoch, 1, 2]);
  assert.deepEqual((await viewer.call("fire?tick=20", RAY)).hits, hits);
  assert.equal((await viewer.call("frame?tick=100")).scene.at.tick, 30);
  assert.equal(
    (await (await viewer.post("fire?tick=100", RAY)).json()).reason,
    "TICK_OUTSIDE_HISTORY",
  );
});

test("every character of a crowd has its own values, and the server's own hitboxes", async (t) => {
  const server = await new Desk(t).serve();
  const crowd = Array.from({ length: 100 }, (_, character) => [
    { character, spawn: {} },
    { character, set: { aim_yaw: character } },
  ]);
  server.step(70, ...crowd.flat());
  const viewer = await server.view();
  for (const character of [99, 3]) {
    const { scene } = await frameWhere(
      viewer,
      "a state",
      (frame) => frame.scene?.inspection,
      character,
    );
    assert.equal(
      scene.inspection.values.find(({ name }) => name === "aim_yaw").value,
      String(character),
    );
    assert.deepEqual([scene.poses[0].characters.length, scene.hitboxes.length], [100, 12 * 14]);
  }
  assert.equal((await viewer.call("frame?tick=50&character=3")).scene.inspection, null);
  assert.doesNotMatch(await server.metrics(), /_count\{method="SaveSnapshot"\} [1-9]/);
});

test("it follows a session without history", async (t) => {
  const server = await new Desk(t).serve("--history=0", "--tick-rate=200");
  server.json("sessions", "queue", "match", JSON.stringify(SPAWN));
  await until("the spawn", () => server.json("sessions", "get", "match").character_count === 1);
  const viewer = await server.view();
  const { scene } = await frameWhere(viewer, "a character", (frame) => frame.scene?.inspection);
  assert.equal(scene.hitboxes.length, 14);
});

test("it waits for a session that has gone, and takes up the next of its name", async (t) => {
  const desk = new Desk(t);
  const server = await desk.serve();
  assert.match(desk.run("view", "--server", server.address, "--session", "mach").stderr, /"mach"/);
  server.step(5, SPAWN);
  const viewer = await server.view("--wait=0");
  const { epoch } = await frameAt(viewer, 5);
  server.json("sessions", "delete", "match");
  await frameWhere(viewer, "its end", ({ link }) => link === "ended");
  server.json("sessions", "create", "match", "--graph", "hero");
  const next = await frameAt(viewer, 0);
  assert.deepEqual([next.trouble, next.epoch > epoch], ["", true]);
  assert.match(next.notices[0], /new session/);

  await server.stop("SIGKILL");
  await frameWhere(viewer, "the loss", ({ link, trouble }) => link === "offline" && trouble !== "");
});

test("it watches only while a page asks", async (t) => {
  const server = await new Desk(t).serve();
  server.step(5, SPAWN);
  const viewer = await server.view();
  const watchers = () => server.json("sessions", "get", "match").watcher_count;
  assert.equal(watchers(), 0);
  await frameAt(viewer, 5);
  assert.equal(watchers(), 1);
  await until("the watch to end", async () => {
    await new Promise((resume) => setTimeout(resume, 1000));
    return watchers() === 0;
  });
});
