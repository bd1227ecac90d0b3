// Bundles the page. Run it in a folder that has the locked node_modules: it writes page_files.cc,
// which holds every file of the page, and viewer-licenses.txt there.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, extname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const page = dirname(fileURLToPath(import.meta.url));
const modules = resolve("node_modules");
/** @type {typeof import("esbuild")} */
const esbuild = createRequire(join(modules, "index.js"))("esbuild");

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};
const BUNDLED = ["three", "@dagrejs/dagre", "@dagrejs/graphlib", "@fontsource-variable/inter"];

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 * @returns {string} An initialiser of a PageFile.
 */
function entry(name, bytes) {
  const text = Buffer.from(bytes)
    .toString("latin1")
    .replace(/[^ -~]|["\\?]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`);
  const path = name === "index.html" ? "/" : `/${name}`;
  return `{"${path}", "${TYPES[extname(name)]}", {"${text}", ${bytes.length}}},\n`;
}

const { outputFiles } = await esbuild.build({
  entryPoints: [
    { in: join(page, "main.ts"), out: "viewer" },
    { in: join(page, "style/viewer.css"), out: "viewer" },
  ],
  nodePaths: [modules],
  loader: { ".woff2": "file" },
  assetNames: "[name]",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  outdir: ".",
  write: false,
});
const licenses = BUNDLED.map(
  (name) =>
    `Posewire's viewer includes ${name}:\n\n${readFileSync(join(modules, name, "LICENSE"), "utf8")}`,
).join("\n\n");

const entries = [
  ...outputFiles.map((file) => entry(basename(file.path), file.contents)),
  ...["index.html", "icon.svg"].map((name) => entry(name, readFileSync(join(page, name)))),
  entry("licenses.txt", Buffer.from(licenses)),
];
writeFileSync("viewer-licenses.txt", licenses);
writeFileSync(
  "page_files.cc",
  `#include "client/viewer/page_files.h"
namespace posewire::viewer {
std::span<const PageFile> PageFiles() {
static constexpr PageFile kFiles[] = {
${entries.join("")}};
return kFiles;
}
}
`,
);
