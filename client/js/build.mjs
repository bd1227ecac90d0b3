// usage: node build.mjs RUNTIME.wasm
// Completes the package in build/js, after tsc has written its dist/.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";

const here = (path) => new URL(path, import.meta.url);
const built = (path) => here(`../../build/js/${path}`);
const wasm = readFileSync(process.argv[2]);

writeFileSync(built("runtime.wasm"), wasm);
writeFileSync(built("dist/wasm/embedded.js"), `export default "${wasm.toString("base64")}";\n`);
for (const name of ["package.json", "README.md"]) copyFileSync(here(name), built(name));
copyFileSync(here("../../LICENSE"), built("LICENSE"));
