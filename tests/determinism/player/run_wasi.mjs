// usage: node run_wasi.mjs PROGRAM [FILE]
// Runs a WASI program, which can open only the folder of the file that it is given.
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { WASI } from "node:wasi";

const [program, file] = process.argv.slice(2);
const wasi = new WASI({
  version: "preview1",
  returnOnExit: true,
  args: process.argv.slice(2),
  preopens: file === undefined ? {} : { [dirname(file)]: dirname(file) },
});
const { instance } = await WebAssembly.instantiate(readFileSync(program), {
  wasi_snapshot_preview1: wasi.wasiImport,
});
process.exitCode = wasi.start(instance);
