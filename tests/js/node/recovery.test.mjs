import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import { connect } from "posewire/node";

import { inCheckout, scratchFolder } from "../support.mjs";
import { play, Service, startRedis, stepOf, undisturbed, until } from "./servers.mjs";

const session = "match";

async function begin(t, { flags, options, steps = 10 } = {}) {
  const service = await Service.start(t, flags);
  const client = service.client(options);
  await client.createSession({ name: session, graph: "demo" });
  return { service, client, replies: await play(client, session, 1, steps) };
}

const replayed = (client) => client.recoveries.reduce((sum, r) => sum + r.replayedSteps, 0);

test("a kill and a handover change no reply", async (t) => {
  const { service, client, replies } = await begin(t, { steps: 100 });
  await service.stopServer();
  // These wait for the server, and are applied in order.
  const waiting = [101, 102, 103].map((number) => client.step(stepOf(session, number)));
  await service.startServer();
  replies.push(...(await Promise.all(waiting)));
  assert.equal(replayed(client), 100);

  await service.restart("SIGTERM");
  replies.push(...(await play(client, session, 104, 120)));
  assert.equal(replayed(client), 100);
  assert.deepEqual(replies, await undisturbed(client, 120));
  assert(replies.some(({ events }) => events.length > 0));
});

test("a step whose reply is lost is applied once", async (t) => {
  const { service, client, replies } = await begin(t);
  const witness = service.client({ direct: true });
  service.mute = true;
  const reply = client.step(stepOf(session, 11));
  await until(async () => (await witness.getSession({ session })).sequence === 11);
  service.cut();
  replies.push(await reply, ...(await play(client, session, 12, 13)));
  assert.deepEqual(replies, await undisturbed(client, 13));
});

test("a creation and a deletion whose replies are lost succeed", async (t) => {
  const { service, client } = await begin(t);
  const witness = service.client({ direct: true });
  const count = async () => (await witness.listSessions()).sessions.length;
  for (const [call, sessions] of [
    [() => client.createSession({ name: "other", graph: "demo" }), 2],
    [() => client.deleteSession({ session: "other" }), 1],
  ]) {
    service.mute = true;
    const reply = call();
    await until(async () => (await count()) === sessions);
    service.cut();
    await reply;
    assert.equal(await count(), sessions);
  }
});

test("reads, snapshots and checkpoints see the steps that the server had lost", async (t) => {
  const { service, client, replies } = await begin(t);
  await service.restart();
  assert.equal((await client.getSession({ session })).hash, replies[9].hash);
  await service.restart();
  const file = await client.saveSnapshot({ session });
  assert.equal((await client.restoreSnapshot({ session: "copy" }, file)).hash, replies[9].hash);
  await service.restart();
  assert.equal((await client.checkpointSession({ session })).hash, replies[9].hash);
});

test("a replay uses the graph that a name stood for", async (t) => {
  const { service, client } = await begin(t);
  const demo = await client.getGraph({ graph: "demo" });
  await client.nameGraph({ name: "moving", graph: demo.id });
  const commands = [{ character: 2, spawn: { graph: "moving" } }];
  const { hash } = await client.step({ session, commands, wantHash: true });
  await client.nameGraph({ name: "moving", remove: true });
  await service.restart();
  assert.equal((await client.getSession({ session })).hash, hash);
});

test("a replay starts from the last checkpoint", async (t) => {
  // Room for the steps since the last checkpoint but one, and not for all.
  const { service, client, replies } = await begin(t, { options: { maxReplayBytes: 10_000 } });
  for (let from = 11; from < 100; from += 10) {
    await client.checkpointSession({ session });
    replies.push(...(await play(client, session, from, from + 9)));
  }
  await service.restart();
  replies.push(...(await play(client, session, 101, 101)));
  assert.equal(replayed(client), 10);
  assert.deepEqual(replies, await undisturbed(client, 101));
});

test("steps that cannot be replayed are reported as lost", async (t) => {
  const { service, client } = await begin(t, { options: { maxReplayBytes: 1000 } });
  await service.restart();
  await assert.rejects(client.step({ session }), { code: "DATA_LOSS", reason: "STEPS_LOST" });
  // Only a numbered step accepts the loss.
  await assert.rejects(client.step({ session }), { reason: "STEPS_LOST" });
  assert.equal((await client.step({ session, sequence: 1 })).tick, 1);
});

test("a session that was never stored is reported as lost", async (t) => {
  const { service, client } = await begin(t, { flags: { store: "none" } });
  await service.restart();
  await assert.rejects(client.step({ session }), { code: "DATA_LOSS", reason: "SESSION_LOST" });
});

test("a client that is closed leaves every step in the store", async (t) => {
  const { service, client } = await begin(t);
  const last = client.step(stepOf(session, 11));
  await client.close();
  assert.equal((await last).sequence, 11);
  await assert.rejects(client.step({ session }), { reason: "CLIENT_CLOSED" });
  await assert.rejects(client.getServerInfo(), { reason: "CLIENT_CLOSED" });
  await service.restart();
  const stored = await service.client().getSession({ session });
  assert.deepEqual([stored.sequence, stored.setbacks], [11, 0]);
});

test("so does one that lies idle, and its process can then end", async (t) => {
  const service = await Service.start(t);
  const program = `import { connect } from "posewire/node";
    const client = connect("${service.address}", { idleTimeoutMs: 50, connectTimeoutMs: 60_000 });
    await client.createSession({ name: "match", graph: "demo" });
    await client.step({ session: "match" });`;
  const where = { cwd: inCheckout("."), timeout: 60_000 };
  await promisify(execFile)(process.execPath, ["--input-type=module", "-e", program], where);
  await service.restart();
  const stored = await service.client().getSession({ session });
  assert.deepEqual([stored.sequence, stored.setbacks], [1, 0]);
});

test("two writers can take turns", async (t) => {
  const { service, client, replies } = await begin(t);
  const writers = [service.client(), client];
  for (let i = 11; i <= 16; i++) replies.push(await writers[(i + 1) % 2].step(stepOf(session, i)));
  assert.deepEqual(replies, await undisturbed(client, 16));
});

test("a writer goes on at another replica, whether the owner lives or dies", async (t) => {
  const { service, client, replies } = await begin(t, { flags: { store: await startRedis(t) } });
  await service.startServer();
  service.cut();
  replies.push(...(await play(client, session, 11, 11)));
  await client.checkpointSession({ session });
  replies.push(...(await play(client, session, 12, 20)));

  const owner = service.server;
  await service.startServer();
  await owner.stop();
  replies.push(...(await play(client, session, 21, 30)));
  assert((await client.getSession({ session })).setbacks > 0);
  assert.deepEqual(replies, await undisturbed(client, 30));
});

test("a server that stays away is an error, and the client works once it is back", async (t) => {
  const { service, client, replies } = await begin(t, { options: { recoveryTimeoutMs: 100 } });
  await service.stopServer();
  const away = { code: "UNAVAILABLE", reason: "SERVER_UNREACHABLE" };
  await assert.rejects(client.step(stepOf(session, 11)), away);
  await assert.rejects(client.getServerInfo(), away);
  await service.startServer();
  await until(() => client.getServerInfo().catch(() => false));
  replies.push(...(await play(client, session, 11, 12)));
  assert.deepEqual(replies, await undisturbed(client, 12));
});

test("an address with no server, or a silent one, is not waited for", async (t) => {
  const sockets = [];
  const silent = net.createServer((socket) => sockets.push(socket.on("error", () => {})));
  await once(silent.listen(0, "127.0.0.1"), "listening");
  t.after(() => (silent.close(), sockets.forEach((socket) => socket.destroy())));
  const nothing = `unix:${join(scratchFolder(), "nothing")}`;
  for (const address of [nothing, `127.0.0.1:${silent.address().port}`]) {
    const client = connect(address, { connectTimeoutMs: 200, recoveryTimeoutMs: 2 ** 30 });
    const refusal = { reason: "SERVER_UNREACHABLE", message: new RegExp(address) };
    await assert.rejects(client.getServerInfo(), refusal);
    await assert.rejects(client.step({ session }), refusal);
    await assert.rejects(client.watch({ session }).next(), refusal);
    await client.close();
  }
});
