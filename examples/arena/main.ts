// usage: node main.mjs [PORT]
import type { AddressInfo } from "node:net";
import { TICK_RATE } from "./rules.js";
import { serve } from "./server.js";

const { match, server } = await serve(Number(process.argv[2] ?? 8080));
console.log(`Play at http://127.0.0.1:${(server.address() as AddressInfo).port}`);

let due = performance.now();
setInterval(() => {
  due = Math.max(due, performance.now() - 250); // After a long pause, skip ahead.
  for (; due <= performance.now(); due += 1000 / TICK_RATE) match.tick();
}, 4);
