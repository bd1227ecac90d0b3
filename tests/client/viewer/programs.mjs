// Runs the real programs in a scratch folder that holds the demo's files.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const BIN =
  process.env.POSEWIRE_BIN_DIR ?? fileURLToPath(new URL("../../../build/bin", import.meta.url));
const ENVIRONMENT = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith("POSEWIRE_")),
);
/** Milliseconds to wait for anything. */
export const PATIENCE = Number(process.env.VIEWER_TEST_PATIENCE ?? 60) * 1000;

/** Gives the first truthy value of `look`. */
export async function until(what, look) {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(40)) {
    const seen = await look();
    if (seen) return seen;
  }
  assert.fail(`gave up waiting for ${what}`);
}

/** On a connection of its own: one that was kept may have timed out while `Desk.run` blocked. */
async function postJson(url, body) {
  const headers = { "Content-Type": "application/json" };
  const sent = request(url, { method: "POST", headers, agent: false }).end(JSON.stringify(body));
  const [response] = await once(sent, "response");
  return new Response(await buffer(response), { status: response.statusCode });
}

export class Desk {
  folder = mkdtempSync(join(tmpdir(), "posewire-viewer-"));
  #running = [];

  /** Everything goes when the test `t` ends. */
  constructor(t) {
    t.after(async () => {
      await Promise.all(this.#running.map((program) => program.stop("SIGKILL")));
      rmSync(this.folder, { recursive: true });
    });
    this.output("demo", ".", "--write-only");
  }

  read(name) {
    return readFileSync(join(this.folder, name), "utf8");
  }

  /** As editors do: beside it, and then renamed. */
  save(name, contents) {
    writeFileSync(join(this.folder, ".saving"), contents);
    renameSync(join(this.folder, ".saving"), join(this.folder, name));
  }

  edit(name, from, to) {
    assert.ok(this.read(name).includes(from), `${name} lacks ${from}`);
    this.save(name, this.read(name).replace(from, to));
  }

  run(...words) {
    const options = {
      cwd: this.folder,
      env: ENVIRONMENT,
      encoding: "utf8",
      timeout: PATIENCE,
      maxBuffer: 2 ** 26,
    };
    return spawnSync(join(BIN, "posewire"), words, options);
  }

  output(...words) {
    const { status, stdout, stderr } = this.run(...words);
    assert.equal(status, 0, stderr);
    return stdout;
  }

  /** What `posewire run` gives for each step. */
  steps(...words) {
    return this.output("run", ...words, "--json")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  }

  async #start(name, words, ready) {
    const child = spawn(name.startsWith("posewire") ? join(BIN, name) : name, words, {
      cwd: this.folder,
      env: ENVIRONMENT,
    });
    const closed = once(child, "close");
    const program = {
      log: "",
      stop: (signal = "SIGINT") => (child.kill(signal), closed),
    };
    this.#running.push(program);
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => (program.log += text));
    }
    [, program.address] = await until(`${name} to start`, () => {
      assert.equal(child.exitCode, null, program.log);
      return ready.exec(program.log);
    });
    return program;
  }

  /** `call` is one of the page's calls, which must succeed. */
  async view(...words) {
    const viewer = await this.#start("posewire", ["view", ...words], /http:\/\/([^/]+)\/\S+\n/);
    [viewer.url] = /http:\S+/.exec(viewer.log);
    viewer.post = (path, body = {}) => postJson(`${viewer.url}api/${path}`, body);
    viewer.call = async (path, body) => {
      const response = await viewer.post(path, body);
      const reply = await response.json();
      assert.ok(response.ok, reply.message);
      return reply;
    };
    return viewer;
  }

  /** A Redis, as a server's `--store`. */
  async redis() {
    const probe = createServer();
    await once(probe.listen(0, "127.0.0.1"), "listening");
    const { port } = probe.address();
    await once(probe.close(), "close");
    const settings = [
      "--bind",
      "127.0.0.1",
      "--port",
      String(port),
      "--appendonly",
      "yes",
      "--appendfsync",
      "always",
    ];
    await this.#start("redis-server", settings, /(Ready) to accept/);
    return `redis://127.0.0.1:${port}/0`;
  }

  /** A server with the demo's graph, as `hero`, and the session `match`. */
  async serve(...sessionFlags) {
    const server = await this.startServer();
    server.createMatch(...sessionFlags);
    return server;
  }

  async startServer(flags = {}) {
    const usual = {
      listen: "127.0.0.1:0",
      "metrics-listen": "127.0.0.1:0",
      "data-dir": "data",
      "log-format": "json",
    };
    const server = await this.#start(
      "posewire-server",
      Object.entries({ ...usual, ...flags }).map(([name, value]) => `--${name}=${value}`),
      /"serving".*"address": ?"([^"]+)".*\n/,
    );
    server.json = (...words) =>
      JSON.parse(this.output(...words, "--server", server.address, "--json"));
    server.step = (repeat, ...commands) =>
      this.output(
        "sessions",
        "step",
        "match",
        "--server",
        server.address,
        `--repeat=${repeat}`,
        ...commands.flatMap((command) => ["--command", JSON.stringify(command)]),
      );
    server.metrics = async () => {
      const [, address] = /"metrics_address": ?"([^"]+)"/.exec(server.log);
      return (await fetch(`http://${address}/metrics`)).text();
    };
    server.view = (...words) =>
      this.view("--server", server.address, "--session", "match", ...words);
    server.createMatch = (...sessionFlags) => {
      server.json("upload", "hero.glb", "hero.yaml", "--name", "hero");
      server.json("sessions", "create", "match", "--graph", "hero", ...sessionFlags);
    };
    return server;
  }
}
