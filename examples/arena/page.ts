// Joins the network, the client, the controls and the view, once for each frame.
import { loadBundle } from "posewire";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { Client } from "./client.js";
import { Controls } from "./controls.js";
import { Hud, onSlider, show } from "./hud.js";
import { Link } from "./link.js";
import { decodeSnapshot } from "./rules.js";
import { View } from "./view.js";

const graph = await loadBundle(await (await fetch("hero.pwb")).arrayBuffer());
const model = (await new GLTFLoader().loadAsync("hero.glb")).scene;

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const controls = new Controls(canvas);
const hud = new Hud(graph.bones.length);
export const view = new View(canvas, model, graph);
export let client: Client | undefined;

const [up, down] = [new Link<string>(), new Link<ArrayBuffer>()];
onSlider("latency", (roundTrip) => (up.delay = down.delay = roundTrip / 2));
onSlider("loss", (percent) => (up.loss = down.loss = percent / 100));

const socket = new WebSocket(location.origin.replace(/^http/, "ws"));
socket.binaryType = "arraybuffer";
socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>): void =>
  down.send(data, performance.now());
socket.onclose = ({ reason }): void =>
  show("help", `Disconnected: ${reason || "the server has gone"}`);

function receive(bytes: ArrayBuffer, now: number): void {
  const snapshot = decodeSnapshot(bytes);
  client ??= new Client(graph, snapshot.you);
  client.receive(snapshot, (fired, agreed) => {
    view.showVerdict(fired, agreed);
    if (fired.hit) hud.countHit(agreed);
  });
  for (const [from, to] of snapshot.tracers) view.showTracer(from, to, 0xff7a66);
  hud.showSnapshot(snapshot, bytes.byteLength, now);
}

function play(player: Client, seconds: number, now: number): void {
  const message = player.advance(seconds, () => {
    const { position } = player.session.character(player.id);
    return controls.takeInput(position, view.pick(player, controls.pointer), player.viewTick);
  });
  if (message) up.send(JSON.stringify(message), now);
  const fired = controls.takeTrigger() && player.fire(view.pick(player, controls.pointer));
  if (fired) view.showShot(fired, player.replica);
  view.draw(player, seconds);
}

let last = performance.now();
function frame(): void {
  const now = performance.now();
  for (const bytes of down.takeArrived(now)) receive(bytes, now);
  if (client) play(client, Math.min(now - last, 200) / 1000, now);
  for (const text of up.takeArrived(now)) socket.send(text);
  last = now;
  if (socket.readyState <= WebSocket.OPEN) requestAnimationFrame(frame);
}
requestAnimationFrame(frame);
