// Only the viewer's own page can use it.
import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { test } from "node:test";
import { Desk } from "./programs.mjs";

/** `path` follows the path of the viewer's `url`. */
async function statusOf(viewer, method, path, headers = {}, body = "") {
  const { hostname: host, port, pathname } = new URL(viewer.url);
  const options = { host, port, method, path: pathname + path.slice(1), headers, agent: false };
  const sent = request(options).end(body);
  const [response] = await once(sent, "response");
  response.resume();
  return response.statusCode;
}

test("the viewer's guards", async (t) => {
  const viewer = await new Desk(t).view("hero.yaml");
  const port = viewer.address.split(":")[1];
  const json = { "Content-Type": "application/json" };
  const pause = (headers) =>
    statusOf(viewer, "POST", "/api/transport?playing=false", headers, "{}");

  await t.test("it listens on loopback", () => {
    assert.match(viewer.address, /^127\.0\.0\.1:/);
  });

  await t.test("without the secret of this run, another user gets nothing", async () => {
    const [, secret] = /\/([0-9a-f]{32})\/$/.exec(viewer.url);
    const another = new URL((await new Desk(t).view("hero.yaml")).url).pathname;
    for (const root of ["/", another, `/${secret.slice(0, -1)}/`, `/${secret}0/`]) {
      const stranger = { url: `http://${viewer.address}${root}` };
      for (const path of ["/", "/viewer.js"]) {
        assert.equal(await statusOf(stranger, "GET", path), 403, root + path);
      }
      for (const call of ["overview", "frame", "transport?playing=false"]) {
        assert.equal(await statusOf(stranger, "POST", `/api/${call}`, json, "{}"), 403, call);
      }
    }
  });

  await t.test("the Host must be a loopback name", async () => {
    for (const Host of [`localhost:${port}`, "LOCALHOST", "127.0.0.1:8080", `[::1]:${port}`]) {
      assert.equal(await statusOf(viewer, "GET", "/", { Host }), 200, Host);
    }
    for (const Host of [`example.test:${port}`, "localhost.example.test", "127.0.0.1.test", ":"]) {
      assert.equal(await statusOf(viewer, "GET", "/", { Host }), 403, Host);
      assert.equal(await pause({ ...json, Host, Origin: `http://${Host}` }), 403, Host);
    }
  });

  await t.test("another origin is refused, even on loopback", async () => {
    for (const Origin of [
      "http://example.test",
      "null",
      "",
      "http://127.0.0.1:1",
      `http://localhost:${port}`,
    ]) {
      assert.equal(await pause({ ...json, Origin }), 403, Origin);
    }
    for (const site of ["cross-site", "same-site"]) {
      assert.equal(await pause({ ...json, "Sec-Fetch-Site": site }), 403, site);
    }
  });

  await t.test("no link, form or preflight gets through", async () => {
    assert.equal(await statusOf(viewer, "GET", "/api/transport?playing=false"), 404);
    assert.equal(await statusOf(viewer, "OPTIONS", "/api/transport"), 405);
    for (const type of ["text/plain", "text/plain; application/json", "multipart/form-data"]) {
      assert.equal(await pause({ "Content-Type": type }), 415, type);
    }
  });

  await t.test("none of that paused it, and its own origin can", async () => {
    assert.equal((await viewer.call("frame")).playing, true);
    assert.equal(await pause({ ...json, Origin: `http://${viewer.address}` }), 200);
    assert.equal((await viewer.call("frame")).playing, false);
  });

  await t.test("it serves no file from the disk", async () => {
    for (const path of ["/hero.yaml", "/../hero.yaml", "/%2e%2e/hero.glb"]) {
      assert.equal(await statusOf(viewer, "GET", path), 404, path);
    }
  });

  await t.test("bad requests are refused", async () => {
    const post = (path, body) => statusOf(viewer, "POST", `/api/${path}`, json, body);
    assert.equal(await post("frame?tick=nan", "{}"), 400);
    assert.equal(await post("transport?speed=1000", "{}"), 400);
    assert.equal(await post("commands", "{"), 400);
    assert.equal(await post("fire", "[".repeat(100_000)), 400);
    assert.equal(await post("fire", "{}"), 400);
    assert.equal(await post("shot?shot=5", "{}"), 400);
    assert.equal(await post("clip?graph=none&clip=walk", "{}"), 400);
    assert.equal(await post("frame?from=2&to=1", "{}"), 400);
    assert.equal(await post("fire", " ".repeat(2 ** 20 + 1)), 413);
    const chunked = { ...json, "Transfer-Encoding": "chunked" };
    assert.equal(await statusOf(viewer, "POST", "/api/fire", chunked, " ".repeat(2 ** 21)), 413);
  });

  await t.test("the page may load only itself, and carries its libraries' licences", async () => {
    const { headers } = await fetch(viewer.url);
    const policy = headers.get("Content-Security-Policy");
    for (const rule of ["default-src 'none'", "frame-ancestors 'none'", "trusted-types 'none'"]) {
      assert.ok(policy.includes(rule), rule);
    }
    assert.doesNotMatch(policy, /unsafe|http|\*/);
    assert.equal(headers.get("Access-Control-Allow-Origin"), null);
    assert.match(await (await fetch(`${viewer.url}licenses.txt`)).text(), /three\.js authors/);
  });
});
