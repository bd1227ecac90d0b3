import assert from "node:assert/strict";
import { test } from "node:test";

import { play, Service, until } from "./servers.mjs";

const session = "match";

async function begin(t) {
  const service = await Service.start(t);
  const client = service.client();
  await client.createSession({ name: session, graph: "demo" });
  await play(client, session, 1, 10);
  return { service, client };
}

const next = async (watch) => (await watch.next()).value;

test("a watch has its own client replay, and goes on with no step twice", async (t) => {
  const { service, client } = await begin(t);
  const watch = client.watch({ session });
  const first = await next(watch);
  assert.deepEqual([first.tick, first.entered, first.resumed], [10, [1], false]);
  await service.restart();
  const second = await next(watch);
  assert.deepEqual([second.tick, second.entered, second.resumed], [10, [], true]);
  assert.equal(second.rewoundTo, undefined);
  await client.deleteSession({ session });
  assert((await watch.next()).done);
});

test("a resumed watch says who came and went meanwhile", async (t) => {
  const { service, client } = await begin(t);
  const watch = service.client().watch({ session });
  await next(watch);
  await service.restart();
  await client.step({ session, commands: [{ character: 1, despawn: {} }] });
  await client.step({ session, commands: [{ character: 2, spawn: {} }] });
  const { entered, left, skippedSteps, resumed } = await next(watch);
  assert.deepEqual([entered, left, skippedSteps, resumed], [[2], [1], 1, true]);
});

test("a watch whose steps nobody replays is rewound", async (t) => {
  const { service } = await begin(t);
  const watch = service.client().watch({ session });
  await next(watch);
  await service.restart();
  const { tick, rewoundTo, left } = await next(watch);
  assert.deepEqual([tick, rewoundTo, left], [0, 0, [1]]);
});

test("leaving the loop, a signal and closing the client each end a watch", async (t) => {
  const { service, client } = await begin(t);
  for await (const update of client.watch({ session })) {
    assert.equal(update.tick, 10);
    break;
  }
  const controller = new AbortController();
  const other = service.client();
  for (const [watch, end] of [
    [client.watch({ session }, { signal: controller.signal }), () => controller.abort()],
    [other.watch({ session }), () => other.close()],
  ]) {
    await next(watch);
    const waiting = watch.next();
    await end();
    assert((await waiting).done);
  }
  await until(async () => (await client.getSession({ session })).watcherCount === 0);
  await assert.rejects(client.watch({ session: "none" }).next(), { reason: "SESSION_NOT_FOUND" });
});
