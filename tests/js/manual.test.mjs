import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { HERO, heroBundle, inCheckout, loadGltf } from "./support.mjs";

test("the manual's examples run, one after another", async () => {
  const manual = readFileSync(inCheckout("docs/javascript.md"), "utf8");
  // Those of the gRPC client need a server, and have their own tests.
  const source = [...manual.matchAll(/^```js\n(.*?)^```/gms)]
    .map(([, block]) => block)
    .filter((block) => !block.includes("posewire/node"))
    .join("")
    .replace(/^import (.*) from "(.*)";/gm, 'const $1 = await load("$2");');
  const AsyncFunction = (async () => {}).constructor;
  const run = new AsyncFunction("load", "bytes", "model", `${source} return [applied, poser];`);
  const { scene } = await loadGltf(HERO);
  const [applied, poser] = await run((name) => import(name), heroBundle(), scene);
  assert.deepEqual(applied, { tick: 1, complete: true, events: [], missedEvents: false });
  assert.equal(poser.root, scene);
});
