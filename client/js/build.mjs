// usage: node build.mjs RUNTIME.wasm
// Completes the package in build/js, after tsc has written its dist/.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const here = (path) => new URL(path, import.meta.url);
const built = (path) => here(`../../build/js/${path}`);
const wasm = readFileSync(process.argv[2]);

writeFileSync(built("runtime.wasm"), wasm);
// Compressed first, since base64 hides from a web server's gzip what repeats.
const embedded = gzipSync(wasm, { level: 9 }).toString("base64");
writeFileSync(built("dist/wasm/embedded.js"), `export default "${embedded}";\n`);
for (const name of ["package.json", "README.md"]) copyFileSync(here(name), built(name));
copyFileSync(here("../../LICENSE"), built("LICENSE"));
