import assert from "node:assert/strict";
import { test } from "node:test";

import { Service, stepOf, undisturbed, until } from "./servers.mjs";

const SESSIONS = ["a", "b", "c", "d", "e"];

async function begin(t) {
  const service = await Service.start(t, { "metrics-listen": "127.0.0.1:0" });
  const client = service.client();
  for (const name of SESSIONS) await client.createSession({ name, graph: "demo" });
  const replies = SESSIONS.map(() => []);
  const stepAll = async () => {
    const number = replies[0].length + 1;
    const made = await Promise.all(SESSIONS.map((name) => client.step(stepOf(name, number))));
    made.forEach((reply, index) => replies[index].push(reply));
  };
  for (let i = 0; i < 10; i++) await stepAll();
  return { service, client, replies, stepAll };
}

async function messages(service, method) {
  const page = await (await fetch(`http://${service.server.metricsAddress}/metrics`)).text();
  const series = `posewire_rpc_duration_seconds_count{method="${method}"} `;
  const line = page.split("\n").find((text) => text.startsWith(series));
  return Number(line.slice(series.length));
}

test("steps that are made together go in one message, and a lone one by itself", async (t) => {
  const { service, client, replies } = await begin(t);
  // Each session attached and made its first step on its own stream.
  assert.equal(await messages(service, "StepStream"), 2 * SESSIONS.length);
  assert.equal(await messages(service, "StepBatch"), 9);
  const expected = await undisturbed(client, 10);
  assert.equal(await messages(service, "StepBatch"), 9);
  for (const own of replies) assert.deepEqual(own, expected);
});

test("a refused step fails alone", async (t) => {
  const { client } = await begin(t);
  const [good, bad] = await Promise.allSettled([
    client.step(stepOf("a", 11)),
    client.step({ ...stepOf("b", 11), dt: -1 }),
  ]);
  assert.equal(good.value.sequence, 11);
  assert.equal(bad.reason.code, "INVALID_ARGUMENT");
  assert.equal(bad.reason.field, "dt");
  assert.equal((await client.step(stepOf("b", 11))).sequence, 11);
});

test("a batch whose reply is lost, and a kill, change no reply", async (t) => {
  const { service, client, replies, stepAll } = await begin(t);
  const witness = service.client({ direct: true });
  service.mute = true;
  const lost = stepAll();
  await until(async () => (await witness.getSession({ session: "e" })).sequence === 11);
  service.cut();
  await lost;
  await stepAll();
  await service.restart();
  for (let i = 0; i < 3; i++) await stepAll();
  assert.equal(await messages(service, "StepBatch"), 2);
  const expected = await undisturbed(client, 15);
  for (const own of replies) assert.deepEqual(own, expected);
});
