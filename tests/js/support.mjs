// What the tests and the benchmark share: the build's files, and bundles made by the real program.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

export const inCheckout = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const PROGRAM = join(process.env.POSEWIRE_BIN_DIR ?? inCheckout("build/bin"), "posewire");
export const HERO = inCheckout("build/share/posewire/demo/hero.glb");

/** A folder that goes when the process ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "posewire-js-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** `graph` is a file's path, or its contents as an object. */
export function bundle(asset, graph) {
  const folder = scratchFolder();
  const [file, out] = [join(folder, "graph.json"), join(folder, "graph.pwb")];
  if (typeof graph !== "string") writeFileSync(file, JSON.stringify(graph));
  const files = [asset, typeof graph === "string" ? graph : file];
  execFileSync(PROGRAM, ["bundle", ...files, "--out", out], { stdio: "pipe" });
  return readFileSync(out);
}

export const heroBundle = () => bundle(HERO, HERO.replace(/glb$/, "yaml"));

/** Without textures, which Node cannot decode. */
export function loadGltf(path) {
  globalThis.ProgressEvent ??= Event; // For buffers in data URIs.
  return new GLTFLoader()
    .register(() => ({ name: "no_textures", loadTexture: () => Promise.resolve(null) }))
    .parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
}

/** Numbers in [0, 1). It refers to nothing else, so that a page can be given its source. */
export function seededRandom(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}
