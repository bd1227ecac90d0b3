import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { connect, PosewireError } from "posewire/node";
import protobuf from "protobufjs";

import { scratchFolder } from "../support.mjs";
import { play, Service, SHARE } from "./servers.mjs";

const session = "match";

async function begin(t) {
  const client = (await Service.start(t)).client();
  await client.createSession({ name: session, graph: "demo" });
  await play(client, session, 1, 5);
  return client;
}

test("a refusal has the server's code, reason, field and problems", async (t) => {
  const client = await begin(t);
  await assert.rejects(client.getSession({ session: "none" }), (error) => {
    assert.deepEqual([error.code, error.reason], ["NOT_FOUND", "SESSION_NOT_FOUND"]);
    return error instanceof PosewireError && error.message.includes('"none"');
  });
  await assert.rejects(client.step({ session, dt: -1 }), { code: "INVALID_ARGUMENT", field: "dt" });
  assert.equal((await client.step({ session })).sequence, 6);

  const { rig } = await client.getGraph({ graph: "demo" });
  const graph = { nodes: [{ id: "a", clip: { name: "fly" } }], output: "a" };
  await assert.rejects(client.createGraph({ rig: rig.id, graph }), ({ problems }) =>
    problems.some(({ field }) => field === "nodes[0].clip.name"),
  );
});

test("a request that does not fit its message names the field, and is not sent", async (t) => {
  const client = await begin(t);
  const command = (fields) => ({ session, commands: [{ character: 1, ...fields }] });
  for (const [request, message] of [
    [undefined, /^request: must be an object/],
    [{ session, want_hash: true }, /has no field "want_hash", only .*wantHash/],
    [{ session, constructor: 1 }, /has no field "constructor"/],
    [{ session, dt: "0.1" }, /dt: must be a number/],
    [{ session, epoch: 4 }, /are the client's to set/],
    [{ session, queries: [{ pose: { space: "global" } }] }, /space: must be one of .*world/],
    [command({ character: -1 }), /commands\[0\]\.character: must be a whole number/],
    [command({ character: 2 ** 60 }), /character: must be a whole number/],
    [command({ character: 2n ** 64n }), /character: must be from 0/],
    [command({ despawn: {}, spawn: {} }), /has both despawn and spawn/],
    [command({ move: { position: [1, 2] } }), /position: must be 3 numbers/],
    [command({ set: { speed: "fast" } }), /set\.speed: must be a number, a boolean or a vector/],
    [command({ setState: { data: "AAAA" } }), /data: must be a Uint8Array/],
  ]) {
    await assert.rejects(client.step(request), { code: "INVALID_ARGUMENT", message });
  }
  assert.equal((await client.getSession({ session })).sequence, 5);
});

test("ids keep all 64 bits, and bytes may be any view of a buffer", async (t) => {
  const client = await begin(t);
  const ids = [0, 2 ** 53 - 1, 2n ** 53n, 2n ** 64n - 1n];
  const stateOf = async (character) =>
    (await client.query({ session, queries: [{ characterState: { character } }] })).results[0]
      .characterState.data;
  const state = await stateOf(1);
  const padded = new Uint8Array([9, ...state, 9]);
  const forms = [padded.subarray(1, -1), Buffer.from(state), padded.slice(1, -1).buffer, state];
  const commands = ids.flatMap((character, i) => [
    { character, spawn: {} },
    { character, setState: { data: forms[i] } },
  ]);
  assert.deepEqual((await client.step({ session, commands })).commandErrors, []);
  assert.deepEqual((await client.getSession({ session })).characters, ids.toSpliced(1, 0, 1));
  for (const id of ids) assert.deepEqual(await stateOf(id), await stateOf(1));
});

test("files go up and down, and a graph's source makes the same graph again", async (t) => {
  const client = await begin(t);
  const demo = await client.getGraph({ graph: "demo", wantSource: true });
  // Each of these files is a request, with the rig or the graph in one field.
  const file = (name, field) =>
    new protobuf.Type("Request")
      .add(new protobuf.Field("bytes", field, "bytes"))
      .decode(readFileSync(join(SHARE, "preload", name))).bytes;
  const rig = (await client.uploadRig({ name: "again" }, file("demo.rig.binpb", 2))).id;
  assert.equal((await client.uploadGraph({ rig }, file("demo.graph.binpb", 3))).id, demo.id);
  assert.equal((await client.createGraph({ rig, graph: demo.source })).id, demo.id);

  await client.startRecording({ session, recording: "take" });
  await play(client, session, 6, 10);
  const { size } = await client.stopRecording({ session });
  assert.equal((await client.downloadRecording({ recording: "take" })).length, size);
  await assert.rejects(client.restoreSnapshot({}, new Uint8Array(9)), PosewireError);
});

test("the server's clock takes queued commands, and hands the session back", async (t) => {
  const client = await begin(t);
  await client.setClock({ session, tickRate: 100 });
  await client.queueCommands({ session, commands: [{ character: 2, spawn: {} }] });
  for await (const { entered } of client.watch({ session })) if (entered.includes(2)) break;
  const { tick } = await client.setClock({ session, tickRate: 0 });
  assert.equal((await client.step({ session })).tick, tick + 1);
});

test("tokens and mutual TLS", async (t) => {
  const folder = scratchFolder();
  const [cert, key, tokens] = ["cert", "key", "tokens"].map((name) => join(folder, name));
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=posewire";
  const more = ["-addext", "subjectAltName=DNS:posewire.test", "-keyout", key, "-out", cert];
  execFileSync("openssl", [...request.split(" "), ...more], { stdio: "pipe" });
  const token = "0123456789abcdef0123";
  writeFileSync(tokens, `game writer ${token}\n`);
  const flags = { "tls-cert": cert, "tls-key": key, "tls-client-ca": cert, "tokens-file": tokens };
  const service = await Service.start(t, flags);
  const ca = readFileSync(cert, "utf8");
  const tls = { ca, cert: ca, key: new Uint8Array(readFileSync(key)), serverName: "posewire.test" };

  const client = service.client({ tls, token: `${token}\r\n` });
  await client.createSession({ name: session, graph: "demo" });
  await play(client, session, 1, 3);
  await service.restart();
  assert.equal((await client.step({ session })).tick, 4);
  const player = service.client({ tls, token: (await client.createWatchToken({ session })).token });
  assert.equal((await player.watch({ session }).next()).value.tick, 4);
  await assert.rejects(player.step({ session }), { code: "PERMISSION_DENIED" });

  for (const [options, reason] of [
    [{ tls }, "TOKEN_MISSING"],
    [{ tls, token: "another-token-altogether" }, "TOKEN_INVALID"],
    [{ token, tls: { ...tls, serverName: "other.test" } }, "SERVER_UNREACHABLE"],
    [{ token, tls: { ...tls, ca: undefined } }, "SERVER_UNREACHABLE"],
    [{ token, tls: { ca, serverName: "posewire.test" } }, "SERVER_UNREACHABLE"],
    [{ token }, "SERVER_UNREACHABLE"],
  ]) {
    await assert.rejects(service.client(options).getServerInfo(), { reason });
  }
});

test("unusable options are refused before anything is sent", () => {
  const address = `unix:${join(scratchFolder(), "nothing")}`;
  for (const [options, reason] of [
    [{ token: "two secret words" }, "BAD_CREDENTIALS"],
    [{ tls: { ca: "tls.crt" } }, "BAD_CREDENTIALS"],
    [{ tls: { key: "secret" } }, "BAD_CREDENTIALS"],
    [{ tsl: true }, "UNKNOWN_FIELD"],
    [{ recoveryTimeoutMs: -1 }, "INVALID_FIELD"],
  ]) {
    assert.throws(
      () => connect(address, options),
      (error) => error.reason === reason && !error.message.includes("secret"),
    );
  }
  for (const wrong of [undefined, "", "localhost", "http://localhost:1"]) {
    assert.throws(() => connect(wrong), /must be HOST:PORT/);
  }
});
