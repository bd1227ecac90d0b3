import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { launch } from "../client/viewer/browser/screen.mjs";
import { replay } from "./replay.mjs";
import { inCheckout, scratchFolder } from "./support.mjs";

const LOG = "build/tests/long_scenario.json";
const log = JSON.parse(readFileSync(inCheckout(LOG), "utf8"));
const timeout = 600_000;

function assertWhole({ error, hash, counts }) {
  assert.equal(error, undefined);
  assert.equal(hash, log.steps.at(-1).reply.hash);
  assert.equal(counts.steps, log.steps.length);
  assert.equal(counts.pose_packet, counts.pose);
  assert.ok(counts.character_state > 0 && counts.events > 0 && counts.replica_events > 0);
  assert.ok(counts.replica_queries > 8 * counts.pose_packet, JSON.stringify(counts));
}

// The package as it is built, with no bundler.
const PAGE = `<!doctype html>
<script type="importmap">{"imports": {"posewire": "/build/js/dist/index.js"}}</script>
<script type="module">
  const run = async () =>
    (await import("/tests/js/replay.mjs")).replay(await (await fetch("/${LOG}")).json());
  const result = await run().catch((error) => ({ error: String(error) }));
  fetch("/result", { method: "POST", body: JSON.stringify(result) });
</script>`;

/** Serves the page, and gives its port and what it will report. */
async function servePage(t) {
  const server = createServer(async (request, response) => {
    const path = request.url.slice(1);
    const served = /^(build\/js\/dist|build\/tests|tests\/js)(\/\w+)+\.(m?js|json)$/.test(path);
    if (path === "") return response.setHeader("Content-Type", "text/html").end(PAGE);
    if (path === "result") server.emit("result", await json(request));
    if (!served || !existsSync(inCheckout(path))) return response.writeHead(404).end();
    response.setHeader("Content-Type", "text/javascript").end(readFileSync(inCheckout(path)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { port: server.address().port, result: once(server, "result").then(([sent]) => sent) };
}

test("the long scenario gives the logged bits in Node", async (t) => {
  const result = await replay(log);
  t.diagnostic(JSON.stringify(result));
  assertWhole(result);
});

test("the replay notices one wrong bit", async () => {
  const steps = structuredClone(log.steps.slice(0, 10));
  steps[9].reply.results[1].pose.bones.head.position[1] *= 1 + 2 ** -23;
  await assert.rejects(replay({ ...log, steps }), /step 9\.pose/);
});

test("the long scenario gives the logged bits in Chromium", { timeout }, async (t) => {
  const { port, result } = await servePage(t);
  const browser = await launch();
  t.after(() => browser.close());
  await (await browser.newPage()).goto(`http://127.0.0.1:${port}/`, { timeout });
  assertWhole(await result);
});

test("the long scenario gives the logged bits in Firefox", { timeout }, async (t) => {
  const { port, result } = await servePage(t);
  const profile = scratchFolder();
  // As its proxy, the test's server refuses all that Firefox would fetch on its own.
  const preferences = {
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.http_port": port,
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.ssl_port": port,
    "network.proxy.allow_bypass": false,
    "network.proxy.failover_direct": false,
    "network.dns.disabled": true,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
  };
  const lines = Object.entries(preferences).map(
    (p) => `user_pref(${JSON.stringify(p).slice(1, -1)});`,
  );
  writeFileSync(join(profile, "user.js"), lines.join("\n"));
  const options = ["--headless", "--no-remote", "--profile", profile, `http://127.0.0.1:${port}/`];
  const env = { ...process.env, HOME: profile };
  const firefox = spawn("firefox", options, { env, stdio: "ignore", detached: true });
  const ended = once(firefox, "exit");
  t.after(async () => {
    if (firefox.exitCode === null) process.kill(-firefox.pid, "SIGKILL");
    await ended;
  });
  assertWhole(await Promise.race([result, ended.then(() => ({ error: "Firefox ended" }))]));
});
