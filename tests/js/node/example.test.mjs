import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";

import { inCheckout } from "../support.mjs";
import { Service } from "./servers.mjs";

test("the example shoots at where the head was, and says why it fails", async (t) => {
  const service = await Service.start(t);
  const program = [inCheckout("examples/node/client.mjs"), service.address];
  const run = () => promisify(execFile)(process.execPath, program, { timeout: 60_000 });

  const { stdout } = await run();
  assert.match(stdout, /^tick \d+: a footstep$/m);
  assert.match(stdout, /^at tick 24 the head was at -?0\.\d+, 1\.[45]\d, (2\.9|3\.0)\d$/m);
  assert.match(stdout, /^a shot at that place now misses\nrewound, it hits the head at 9\.9 m$/m);
  const client = service.client();
  assert.deepEqual((await client.listSessions()).sessions, []);

  await client.deleteGraph({ graph: "demo" });
  await assert.rejects(run(), { code: 1, stderr: /^GRAPH_NOT_FOUND: .*"demo"/ });
});
