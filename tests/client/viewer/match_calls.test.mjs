// Watching a match leaves it alone, and outlasts it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Desk, until } from "./programs.mjs";

const SPAWN = { character: 1, spawn: { apply_root_motion: true } };

const frameWhere = (viewer, what, holds) =>
  until(what, async () => {
    const frame = await viewer.call("frame?character=1", { queries: [{ hitboxes: {} }] });
    return holds(frame) && frame;
  });

test("nothing that a page can ask changes the match", async (t) => {
  const server = await new Desk(t).serve();
  server.step(30, SPAWN, { character: 1, set: { speed: 4 } });
  const standing = () => {
    const { hash, tick, sequence, tick_rate } = server.json("sessions", "get", "match");
    return { hash, tick, sequence, tick_rate };
  };
  const before = standing();
  const viewer = await server.view();
  await frameWhere(viewer, "the match", ({ ready }) => ready);

  const commands = [{ character: 1, despawn: {} }];
  assert.equal((await viewer.post("commands", { commands })).status, 403);
  for (const order of ["step=true", "restart=true", "speed=2"]) {
    assert.equal((await viewer.post(`transport?${order}`)).status, 403, order);
  }
  await viewer.call("transport?playing=false");
  assert.equal((await viewer.post("commands", { commands })).status, 403);
  await viewer.call("transport?playing=true");
  await viewer.stop();
  assert.deepEqual(standing(), before);
  assert.equal(server.json("sessions", "list").sessions.length, 1);
});

test("a pause keeps history that the server goes on to forget", async (t) => {
  const server = await new Desk(t).serve();
  server.step(30, SPAWN);
  const viewer = await server.view();
  await frameWhere(viewer, "the match", ({ ready }) => ready);
  await viewer.call("transport?playing=false");
  server.step(200);

  const raycast = { origin: { y: 1.2, z: 5 }, direction: { z: -1 }, tick: 20 };
  const shoot = async () => (await viewer.call("query", { queries: [{ raycast }] })).results[0];
  assert.equal((await shoot()).raycast.hits[0].character, "1");
  assert.match(await server.metrics(), /_count\{method="SaveSnapshot"\} 1\n/);
  await viewer.call("transport?playing=true");
  assert.equal((await shoot()).error.reason, "TICK_OUTSIDE_HISTORY");
  await frameWhere(viewer, "the present", ({ now }) => now === 230);
});

test("a large match is not copied, and is scrubbed by the poses that were watched", async (t) => {
  const server = await new Desk(t).serve();
  server.step(70, ...Array.from({ length: 100 }, (_, character) => ({ character, spawn: {} })));
  const viewer = await server.view();
  const { shown } = await frameWhere(viewer, "the match", ({ ready }) => ready);
  server.step(100);
  await frameWhere(viewer, "the present", ({ now }) => now === 170);
  await viewer.call("transport?playing=false");

  const earlier = await viewer.call("frame?tick=70");
  assert.match(earlier.trouble, /so large/);
  assert.deepEqual(earlier.shown.answers.results.at(-1), shown.answers.results.at(-1));
  assert.doesNotMatch(await server.metrics(), /_count\{method="SaveSnapshot"\} [1-9]/);
});

test("it follows a session without history", async (t) => {
  const server = await new Desk(t).serve("--history=0", "--tick-rate=200");
  server.json("sessions", "queue", "match", JSON.stringify(SPAWN));
  await until("the spawn", () => server.json("sessions", "get", "match").character_count === 1);
  const viewer = await server.view();
  const { shown } = await frameWhere(viewer, "a character", (frame) => frame.shown?.inspection);
  assert.equal(shown.answers.results[0].hitboxes.shapes.length, 14);
});

test("it waits for a session that has gone, and takes up the next of its name", async (t) => {
  const desk = new Desk(t);
  const server = await desk.serve();
  assert.match(desk.run("view", "--server", server.address, "--session", "mach").stderr, /"mach"/);
  const viewer = await server.view();
  const { epoch } = await frameWhere(viewer, "the match", ({ ready }) => ready);
  server.json("sessions", "delete", "match");
  await frameWhere(viewer, "its end", ({ trouble }) => trouble === "The session has ended.");
  server.json("sessions", "create", "match", "--graph", "hero");
  const next = await frameWhere(viewer, "the next", ({ ready }) => ready);
  assert.deepEqual([next.trouble, next.epoch > epoch], ["", true]);

  await server.stop("SIGKILL");
  await frameWhere(viewer, "the loss", ({ ready, trouble }) => !ready && trouble !== "");
});

test("it watches only while a page asks", async (t) => {
  const server = await new Desk(t).serve();
  const viewer = await server.view();
  const watchers = () => server.json("sessions", "get", "match").watcher_count;
  assert.equal(watchers(), 0);
  await frameWhere(viewer, "the match", ({ ready }) => ready);
  assert.equal(watchers(), 1);
  await until("the watch to end", async () => {
    await new Promise((resume) => setTimeout(resume, 1000));
    return watchers() === 0;
  });
});
