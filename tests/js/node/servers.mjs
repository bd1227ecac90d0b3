// Real servers for the Node client's tests, behind an address that outlasts them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import net from "node:net";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";

import { connect } from "posewire/node";

import { PROGRAM, scratchFolder } from "../support.mjs";

export const SHARE = join(dirname(PROGRAM), "../share/posewire");
const SCRATCH = scratchFolder();
const newFolder = () => mkdtempSync(join(SCRATCH, "data-"));

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

/** Runs a program until the test ends. `line` is the first that matches, unless it exits first. */
async function run(t, program, flags, ready) {
  const child = spawn(program, flags, { stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(child, "close");
  const stop = (signal = "SIGKILL") => (child.kill(signal), exited);
  t.after(() => stop());
  let log = "";
  const line = await new Promise((resolve, reject) => {
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (text) => {
        log += `${text}\n`;
        if (text.includes(ready)) resolve(text);
      });
    }
    exited.then(() => reject(new Error(`${program} stopped:\n${log}`)), reject);
  });
  return { child, stop, line };
}

/** Gives the `--store` of a new Redis. */
export async function startRedis(t) {
  for (let attempt = 1; ; attempt++) {
    const probe = net.createServer();
    const port = await listen(probe);
    await once(probe.close(), "close");
    const flags = ["--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", newFolder()];
    try {
      await run(t, "redis-server", flags, "Ready to accept");
      return `redis://127.0.0.1:${port}`;
    } catch (error) {
      // Another program may have taken the port meanwhile.
      if (attempt === 5) throw error;
    }
  }
}

/** A TCP proxy, and the servers that take turns behind it on one data directory. */
export class Service {
  /** While set, the server's bytes do not reach the clients. */
  mute = false;
  #data = newFolder();
  #sockets = new Set();

  /** Unless the flags say otherwise, no checkpoint comes by itself, so a kill loses steps. */
  static async start(t, flags = {}) {
    const service = Object.assign(new Service(), { t, flags });
    const proxy = net.createServer({ noDelay: true }, (near) => service.#relay(near));
    service.address = `127.0.0.1:${await listen(proxy)}`;
    t.after(() => (proxy.close(), service.cut()));
    await service.startServer();
    return service;
  }

  /** New connections go to it. An earlier server is left running. */
  async startServer() {
    const flags = Object.entries({
      listen: "127.0.0.1:0",
      "metrics-listen": "off",
      "log-format": "json",
      "data-dir": this.#data,
      preload: join(SHARE, "preload"),
      "checkpoint-interval": 3600,
      ...this.flags,
    }).map(([name, value]) => `--${name}=${value}`);
    const server = await run(this.t, `${PROGRAM}-server`, flags, '"serving"');
    const { address, metrics_address: metricsAddress } = JSON.parse(server.line);
    this.server = { ...server, port: Number(address.split(":")[1]), metricsAddress };
  }

  async stopServer(signal) {
    const { server } = this;
    this.server = undefined;
    await server.stop(signal);
  }

  async restart(signal) {
    await this.stopServer(signal);
    await this.startServer();
  }

  /** Breaks every open connection. */
  cut() {
    for (const socket of this.#sockets) socket.destroy();
    this.mute = false;
  }

  /** `direct` goes around the proxy. The client's `recoveries` lists its pauses. */
  client({ direct = false, ...options } = {}) {
    const recoveries = [];
    const client = connect(direct ? `127.0.0.1:${this.server.port}` : this.address, {
      connectTimeoutMs: 60_000,
      recoveryTimeoutMs: 60_000,
      onRecovery: (recovery) => recoveries.push(recovery),
      ...options,
    });
    this.t.after(() => client.close());
    return Object.assign(client, { recoveries });
  }

  #relay(near) {
    if (!this.server) return void near.destroy();
    const far = net.connect({ host: "127.0.0.1", port: this.server.port, noDelay: true });
    near.pipe(far);
    far.on("data", (bytes) => this.mute || near.write(bytes));
    for (const socket of [near, far]) {
      this.#sockets.add(socket);
      socket.on("error", () => {});
      socket.on("close", () => (near.destroy(), far.destroy()));
    }
  }
}

/** The request for a match's step of this number, from 1. */
export function stepOf(session, number) {
  const commands = [{ character: 1, set: { speed: (number % 40) / 10 } }];
  if (number === 1) commands.unshift({ character: 1, spawn: { applyRootMotion: true } });
  if (number % 25 === 0) commands.push({ character: 1, playMontage: { name: "attack" } });
  return { session, dt: 1 / 30, commands, wantHash: true };
}

/** Makes those steps, and gives their replies. */
export async function play(client, session, from, to) {
  const replies = [];
  for (let i = from; i <= to; i++) replies.push(await client.step(stepOf(session, i)));
  return replies;
}

/** The replies to that many steps, with no break. */
export async function undisturbed(client, count) {
  const { name } = await client.createSession({ graph: "demo" });
  return play(client, name, 1, count);
}

export async function until(condition) {
  const deadline = Date.now() + 60_000;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
}
