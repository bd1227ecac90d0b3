// Serves the page's files, and joins each WebSocket to the match.
import assert from "node:assert";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import { loadBundle } from "posewire";
import { WebSocketServer } from "ws";
import { Match } from "./match.js";
import { type ClientMessage, encodeSnapshot } from "./rules.js";

const BOTS = 5;
const MOST_PLAYERS = 16;
const TYPES = new Map([
  ["index.html", "text/html"],
  ["page.js", "text/javascript"],
  ["hero.glb", "model/gltf-binary"],
  ["hero.pwb", "application/octet-stream"],
]);

const read = (name: string): Buffer => readFileSync(new URL(name, import.meta.url));

/** Checks what a later tick will use. Posewire checks the shots as it casts them. */
function parse(text: string): ClientMessage {
  const message = JSON.parse(text) as ClientMessage;
  const { sequence, inputs, baselineTick = 0 } = message;
  assert([sequence, baselineTick].every((n) => Number.isSafeInteger(n) && n >= 0));
  for (const { heading, speed, aimYaw, aimPitch, viewTick } of inputs) {
    const numbers = [heading, speed, aimYaw, aimPitch, viewTick];
    assert(numbers.every((n) => typeof n === "number" && Math.abs(n) < 1e9) && speed >= 0);
  }
  return message;
}

/** Listens on this machine only. The caller ticks the match. */
export async function serve(port: number): Promise<{ match: Match; server: Server }> {
  const match = new Match(await loadBundle(read("hero.pwb")), BOTS);
  const server = createServer((request, response) => {
    const name = request.url?.split("?")[0]?.slice(1) || "index.html";
    const type = TYPES.get(name);
    if (type) response.setHeader("Content-Type", type).end(read(name));
    else response.writeHead(404).end();
  });
  await once(server.listen(port, "127.0.0.1"), "listening");

  new WebSocketServer({ server, maxPayload: 1 << 16 }).on("connection", (socket) => {
    socket.on("error", () => socket.terminate());
    if (match.players.size >= MOST_PLAYERS) {
      socket.close(1013, "the arena is full");
      return;
    }
    const player = match.join((snapshot) => {
      if (socket.bufferedAmount < 1 << 16) socket.send(encodeSnapshot(snapshot));
    });
    socket.on("close", () => match.leave(player));
    socket.on("message", (data: Buffer) => {
      try {
        match.receive(player, parse(data.toString()));
      } catch {
        socket.close(1008, "a malformed message");
      }
    });
  });
  return { match, server };
}
