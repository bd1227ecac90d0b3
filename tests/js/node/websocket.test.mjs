// A server's WebSocket listener, through the package's `Watch` and through bare sockets.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";

import { build } from "esbuild";
import { Watch } from "posewire";
import { decodePoses } from "posewire/node";
import { WebSocket } from "ws";

import { launch } from "../../client/viewer/browser/screen.mjs";
import { inCheckout, scratchFolder } from "../support.mjs";
import { play, Service, startRedis, until } from "./servers.mjs";

globalThis.WebSocket = WebSocket;

const TOKEN = "writer-0123456789abcdef";
const TOKENS_FILE = join(scratchFolder(), "tokens");
writeFileSync(TOKENS_FILE, `game writer ${TOKEN}\n`);
const LISTENER = { "websocket-listen": "127.0.0.1:0", "websocket-origin": "https://game.example/" };
const session = "match";

const urlOf = ({ server }) => `ws://${JSON.parse(server.line).websocket_address}`;

/** A match at tick 1, with the characters 1 to 3. */
async function startMatch(t, flags = {}, history = 10) {
  const service = await Service.start(t, { ...LISTENER, ...flags });
  const client = service.client({ token: flags["tokens-file"] && TOKEN });
  await client.createSession({ name: session, graph: "demo", options: { history } });
  const commands = [1, 2, 3].map((character) => ({ character, spawn: {} }));
  await client.step({ session, dt: 0, commands });
  const mint = async (visible) => (await client.createWatchToken({ session, visible })).token;
  return { service, client, mint, url: urlOf(service) };
}

async function open(t, url, options) {
  const watch = await Watch.open(url, { session, ...options });
  t.after(() => watch.close());
  return watch;
}

const present = ({ replica }) => replica.characters().map(({ id }) => id);

async function serverPose(client, tick) {
  const queries = [{ packedPoses: { characters: [1], space: "world", tick } }];
  const { results } = await client.query({ session, queries });
  return decodePoses(results[0].packedPoses.batches[0]).get(1);
}

async function assertFollows(client, { replica }, tick) {
  await until(() => replica.tick === tick);
  for (const at of [tick, tick - 0.4, tick - 7.5]) {
    assert.deepEqual(replica.pose(1, { tick: at, space: "world" }), await serverPose(client, at));
  }
}

test("a watch has the server's bits at every tick, until the session is deleted", async (t) => {
  const { client, url } = await startMatch(t);
  const events = [];
  const onPacket = (packet) => events.push(...packet.events.map(({ name }) => name));
  const watch = await open(t, url, { everyone: true, rate: 20, onPacket });
  events.length = 0;
  const replies = await play(client, session, 2, 80);
  await assertFollows(client, watch, 80);
  assert.ok(events.length > 0);
  assert.deepEqual(
    events,
    replies.flatMap((reply) => reply.events.map(({ name }) => name)),
  );
  assert.deepEqual([...watch.graphs.keys()], [(await client.getGraph({ graph: "demo" })).id]);
  await client.deleteSession({ session });
  await watch.ended;
});

test("it is of no one by default, and its characters can change", async (t) => {
  const { client, url } = await startMatch(t);
  const watch = await open(t, url, {});
  assert.deepEqual(present(watch), []);
  let tick = 1;
  for (const characters of [[2], [1, 3], [], [1]]) {
    watch.change({ characters });
    await until(async () => {
      await play(client, session, ++tick, tick);
      return String(present(watch)) === String(characters);
    });
  }
  await play(client, session, tick + 1, tick + 10);
  await assertFollows(client, watch, tick + 10);
});

test("only a watch token is taken, and it sees only what its issuer allows", async (t) => {
  const { client, mint, url } = await startMatch(t, { "tokens-file": TOKENS_FILE });
  await assert.rejects(open(t, url, {}), { reason: "TOKEN_MISSING" });
  await assert.rejects(open(t, url, { token: "guess" }), { reason: "TOKEN_INVALID" });
  await assert.rejects(open(t, url, { token: TOKEN }), { reason: "NOT_PERMITTED" });
  const token = await mint({ characters: [2] });
  await assert.rejects(open(t, url, { token, session: "other" }), { reason: "NOT_PERMITTED" });

  const watch = await open(t, url, { token, everyone: true });
  assert.deepEqual(present(watch), [2]);
  watch.change({ token: await mint({ characters: [1, 3] }) });
  let tick = 1;
  await until(async () => {
    await play(client, session, ++tick, tick);
    return String(present(watch)) === "1,3";
  });
  watch.change({ characters: [2] });
  await assert.rejects(watch.ended, { reason: "NOT_PERMITTED" });
});

test("a watch ends with its token", async (t) => {
  const { client, url } = await startMatch(t, { "tokens-file": TOKENS_FILE });
  await client.setClock({ session, tickRate: 30 });
  const { token } = await client.createWatchToken({ session, lifetime: 1 });
  const watched = open(t, url, { token }).then((watch) => watch.ended);
  await assert.rejects(watched, { reason: "TOKEN_EXPIRED" });
});

test("pages of other origins are refused, and so are wrong requests", async (t) => {
  const { url } = await startMatch(t);
  await assert.rejects(once(new WebSocket(url, { origin: "https://evil.example" }), "open"));
  const requests = {
    MALFORMED_MESSAGE: "hello",
    SESSION_NOT_FOUND: '{"session": "none"}',
    INVALID_FIELD: '{"session": "match", "rate": -1}',
    MESSAGE_TOO_LARGE: JSON.stringify({ session: "x".repeat(1 << 20) }),
  };
  for (const [reason, request] of Object.entries(requests)) {
    const socket = new WebSocket(url, { origin: "https://game.example" });
    socket.on("open", () => socket.send(request)).on("error", () => {});
    const closed = new Promise((resolve) => socket.on("close", resolve));
    assert.equal(JSON.parse((await once(socket, "message"))[0]).error.reason, reason);
    await closed;
  }
});

test("a page that does not read is dropped when its room is needed", async (t) => {
  const flags = { "max-buffered-bytes": "1MiB", "metrics-listen": "127.0.0.1:0" };
  const { service, client, url } = await startMatch(t, flags, 0);
  // Their first packet is far more than the sockets take.
  for (let first = 10; first < 30_000; first += 1000) {
    const commands = Array.from({ length: 1000 }, (_, i) => ({ character: first + i, spawn: {} }));
    await client.step({ session, dt: 0.1, commands });
  }
  const stalled = new WebSocket(url).on("error", () => {});
  t.after(() => stalled.terminate());
  await once(stalled, "open");
  stalled.pause();
  stalled.send(JSON.stringify({ session, everyone: true }));

  const metrics = `http://${JSON.parse(service.server.line).metrics_address}/metrics`;
  const read = async () => (await fetch(metrics)).text();
  await until(async () => /^posewire_buffered_bytes [1-9]/m.test(await read()));
  assert.equal(present(await open(t, url, { everyone: true })).length, 30_003);
  assert.match(await read(), /^posewire_limit_refusals_total\{limit="max-buffered-bytes"\} 1$/m);
  await until(async () => /^posewire_watchers 1$/m.test(await read()));
});

test("any replica serves it, and it outlasts the session's own", async (t) => {
  const flags = { store: await startRedis(t), "tokens-file": TOKENS_FILE };
  const { service, client, mint } = await startMatch(t, flags);
  const owner = service.server;
  await service.startServer();
  const options = { token: await mint(), everyone: true, recoveryTimeoutMs: 60_000 };
  const watch = await open(t, urlOf(service), options);
  await play(client, session, 2, 20);
  await assertFollows(client, watch, 20);
  await owner.stop("SIGTERM");
  await play(client, session, 21, 24);
  await assertFollows(client, watch, 24);
});

test("with TLS it shows the server's certificate, and then its renewal", async (t) => {
  const [cert, key] = ["cert.pem", "key.pem"].map((name) => join(scratchFolder(), name));
  const issue = () => {
    const subject = ["-subj", "/CN=posewire", "-addext", "subjectAltName=IP:127.0.0.1"];
    const pair = ["-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", cert];
    execFileSync("openssl", ["req", "-x509", ...subject, ...pair], { stdio: "pipe" });
  };
  issue();
  const service = await Service.start(t, { ...LISTENER, "tls-cert": cert, "tls-key": key });
  for (const renew of [issue, () => {}]) {
    const socket = new WebSocket(urlOf(service).replace("ws", "wss"), { ca: readFileSync(cert) });
    await once(socket, "open");
    socket.terminate();
    renew();
  }
});

test("Chromium watches from an allowed origin", { timeout: 600_000 }, async (t) => {
  const entryPoints = [inCheckout("build/js/dist/index.js")];
  const { outputFiles } = await build({ entryPoints, bundle: true, format: "esm", write: false });
  const site = createServer(({ url }, response) => {
    response.setHeader("Content-Type", url === "/" ? "text/html" : "text/javascript");
    response.end(url === "/" ? "" : outputFiles[0].text);
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => site.close().closeAllConnections());
  const origin = `http://127.0.0.1:${site.address().port}`;
  const flags = { "tokens-file": TOKENS_FILE, "websocket-origin": origin };
  const { client, mint, url } = await startMatch(t, flags);
  await play(client, session, 2, 30);

  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.newPage();
  const watchFrom = async (address) => {
    await page.goto(address);
    const look = async ([url, options]) => {
      const { replica } = await (await import("/posewire.js")).Watch.open(url, options);
      return [...replica.pose(1, { space: "world" })];
    };
    return page.evaluate(look, [url, { session, token: await mint(), characters: [1] }]);
  };
  assert.deepEqual(Float32Array.from(await watchFrom(origin)), await serverPose(client, 30));
  await assert.rejects(watchFrom(origin.replace("127.0.0.1", "localhost")), /page's origin/);
});
