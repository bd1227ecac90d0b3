import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { heroBundle, inCheckout, PROGRAM, scratchFolder } from "./support.mjs";

const folder = scratchFolder();
const run = (program, ...options) =>
  execFileSync(program, options, { cwd: folder, encoding: "utf8" });
const write = (name, contents) => writeFileSync(join(folder, name), contents);

// It is both JavaScript and TypeScript.
const GAME = `
import { loadBundle, Replica, Session } from "posewire";

const graph = await loadBundle(Uint8Array.from(${JSON.stringify([...heroBundle()])}));
const [session, replica] = [new Session(graph), new Replica([graph])];
session.step(0.1, [{ character: 2, spawn: {} }]);
replica.apply(session.posePacket({ characters: [2] }));
console.log(replica.raycast({ origin: [0, 1.65, 5], direction: [0, 0, -1] })[0]?.hitbox);
`;

before(() => {
  const tarball = run("npm", "pack", "--silent", inCheckout("build/js")).trim();
  write("package.json", "{}");
  run("npm", "install", "--silent", "--prefer-offline", "--no-audit", `./${tarball}`);
  write("game.mjs", GAME);
});

test("the tarball runs a program from an empty folder", () => {
  assert.equal(run("node", "game.mjs"), "head\n");
});

test("a bundler needs no setting up", async () => {
  const options = { bundle: true, format: "esm", platform: "browser", minify: true };
  const outfile = join(scratchFolder(), "bundled.mjs");
  await build({ ...options, entryPoints: [join(folder, "game.mjs")], outfile });
  assert.equal(run("node", outfile), "head\n");
});

test("the runtime can come from its own file", () => {
  const start = `
    import { readFileSync } from "node:fs";
    import { loadRuntime } from "posewire";
    const path = new URL(import.meta.resolve("posewire/runtime.wasm"));
    const module = new WebAssembly.Module(readFileSync(path));
    WebAssembly.compile = undefined;
    await loadRuntime(module);`;
  write("own.mjs", start + GAME);
  assert.equal(run("node", "own.mjs"), "head\n");
});

test("the types accept a program and refuse its mistakes", () => {
  const mistakes = `
    // @ts-expect-error
    session.step(0.1, [{ character: 2, play_montage: { name: "attack" } }]);
    // @ts-expect-error
    replica.pose(2, { space: "global" });`;
  write("game.mts", GAME.replace(/\[[\d,]{99,}\]/, "[]") + mistakes);
  const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
  assert.equal(run(inCheckout("node_modules/.bin/tsc"), ...options, "game.mts"), "");
});

test("the runtime imports nothing, and is at most 200 kB gzipped", (t) => {
  const read = (name) => readFileSync(join(folder, "node_modules/posewire", name));
  assert.deepEqual(WebAssembly.Module.imports(new WebAssembly.Module(read("runtime.wasm"))), []);
  for (const name of ["runtime.wasm", "dist/wasm/embedded.js"]) {
    const size = gzipSync(read(name)).length;
    t.diagnostic(`${name}: ${size} bytes`);
    assert.ok(size <= 200_000);
  }
});

test("the package has the programs' version", () => {
  const { version } = JSON.parse(readFileSync(inCheckout("build/js/package.json")));
  assert.ok(run(PROGRAM, "--version").includes(version));
});
