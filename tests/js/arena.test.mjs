// The real page and server, over a real WebSocket. The test is the clock of both, so that nothing
// depends on the frame rate or the machine.
import assert from "node:assert/strict";
import { once } from "node:events";
import { after, before, test } from "node:test";
import { setImmediate as yieldToLoop } from "node:timers/promises";
import { WebSocket } from "ws";
import { serve } from "../../build/arena/server.mjs";
import { launch } from "../client/viewer/browser/screen.mjs";
import { seededRandom } from "./support.mjs";

const timeout = 600_000;
const FRAMES = 260;
let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

async function until(condition) {
  for (const deadline = Date.now() + timeout; !condition(); await yieldToLoop()) {
    assert.ok(Date.now() < deadline, `gave up waiting for ${condition}`);
  }
}

async function startServer(t) {
  t.mock.method(Math, "random", seededRandom(11));
  const { match, server } = await serve(0);
  t.after(() => server.close().closeAllConnections());
  return { match, address: `127.0.0.1:${server.address().port}` };
}

/** In the page: takes over its clock, and counts its messages. */
function takeOverPage() {
  const probe = (window.probe = { now: 0, sent: 0, received: 0, frames: [], wake() {} });
  performance.now = () => probe.now;
  window.requestAnimationFrame = (frame) => probe.frames.push(frame);
  window.WebSocket = class extends window.WebSocket {
    constructor(url) {
      super(url);
      this.addEventListener("message", () => probe.wake(++probe.received));
    }
    send(message) {
      ++probe.sent;
      super.send(message);
    }
  };
  // Software rendering is slow, and no result depends on the pixels.
  WebGL2RenderingContext.prototype.drawElements = () => {};
}

/** In the page: waits for the messages, aims near a drawn bone, and runs one frame. */
async function runFrame({ now, messages, aim }) {
  const { probe } = window;
  while (probe.received < messages) await new Promise((wake) => (probe.wake = wake));
  const page = await import("/page.js");
  const { view } = page;
  const others = () => [...view.posers].filter(([id]) => id !== page.client.id);
  const drawnAt = (poser, bone) =>
    view.camera.position
      .clone()
      .setFromMatrixPosition(poser.root.getObjectByName(bone).matrixWorld);

  const [, target] = others()[aim.target % others().length] ?? [];
  if (target) {
    const { x, y } = drawnAt(target, aim.bone).project(view.camera);
    const place = { clientX: ((x + 1) * innerWidth) / 2, clientY: ((1 - y) * innerHeight) / 2 };
    dispatchEvent(new MouseEvent("mousemove", place));
  }
  const shots = [];
  view.showShot = (fired, replica) => {
    shots.push(fired);
    Object.getPrototypeOf(view).showShot.call(view, fired, replica);
  };
  probe.now = now;
  for (const frame of probe.frames.splice(0)) frame(now);
  const bones = others().map(([id, poser]) => [id, drawnAt(poser, aim.bone).toArray()]);
  return { sent: probe.sent, shots, bones, viewTick: page.client?.viewTick };
}

for (const roundTrip of [150, 300]) {
  test(`at ${roundTrip} ms and 5% loss, each drawn hit is the server's`, { timeout }, async (t) => {
    const { match, address } = await startServer(t);
    const page = await browser.newPage({ viewport: { width: 800, height: 450 } });
    t.after(() => page.close());
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    await page.addInitScript(`Math.random = (${seededRandom})(${roundTrip}); (${takeOverPage})()`);
    await page.goto(`http://${address}/`, { timeout });
    await until(() => match.players.size === 1);
    const [player] = match.players;
    const [send, receive] = [t.mock.method(player, "send"), t.mock.method(match, "receive")];
    const casts = t.mock.method(match.session, "raycast");
    await page.evaluate((value) => {
      Object.assign(document.getElementById("latency"), { value }).dispatchEvent(
        new Event("input"),
      );
      document.querySelector("canvas").dispatchEvent(new MouseEvent("mousedown"));
    }, roundTrip);
    assert.equal(await page.evaluate(() => document.getElementById("loss").value), "5");

    const random = seededRandom(roundTrip);
    const drawn = [];
    let [now, unrewound] = [0, 0];
    for (let frame = 0; frame < FRAMES + 30; ++frame) {
      now += 10 + 70 * random();
      while (match.session.tick < (now * 60) / 1000) match.tick();
      const key = ["KeyW", "KeyD", "KeyF", "KeyS", "KeyA", "Space"][Math.floor(frame / 15) % 6];
      if (frame % 15 === 0) await page.keyboard.down(key);
      if (frame % 15 === 9) await page.keyboard.up(key);
      if (frame === FRAMES) await page.evaluate(() => dispatchEvent(new MouseEvent("mouseup")));

      const bone = ["head", "forearm_l", "chest", "shin_r"][Math.floor(frame / 7) % 4];
      const aim = { target: Math.floor(frame / 20), bone };
      const seen = await page.evaluate(runFrame, { now, messages: send.mock.callCount(), aim });
      await until(() => receive.mock.callCount() === seen.sent);
      assert.deepEqual(errors, []);
      drawn.push(...seen.shots);
      for (const [id, position] of seen.bones) {
        const real = match.session.pose(id, { tick: seen.viewTick, space: "world", bones: [bone] });
        assert.ok(Math.hypot(...position.map((part, i) => part - real[i])) < 1e-4);
      }
      for (const { shot, hit } of seen.shots.filter((fired) => fired.hit)) {
        const query = { ...shot, radius: 0, tick: undefined, ignore: { characters: [player.id] } };
        const [present] = match.session.sphereSweep(query);
        unrewound += present?.character === hit.character && present.hitbox === hit.hitbox;
      }
    }

    const judged = casts.mock.calls
      .filter(({ arguments: [query] }) => query.ignore.characters[0] === player.id)
      .map(({ result }) => result[0]);
    assert.deepEqual(
      judged,
      drawn.map(({ hit }) => hit),
    );
    const hits = judged.filter(Boolean).length;
    t.diagnostic(`${hits} hits in ${drawn.length} shots; ${unrewound} would stand with no rewind`);
    assert.ok(hits >= 15 && unrewound < hits / 2);
    const counter = await page.evaluate(() => document.getElementById("hits").textContent);
    assert.equal(counter, `${hits} of ${hits}`);
  });
}

test("a swing cuts the target where the player saw it", async (t) => {
  const { match } = await startServer(t);
  const [attacker, target] = [match.join(() => {}), match.join(() => {})];
  const place = (player, z) => {
    const move = { position: [100, 0, z], teleport: true };
    match.session.step(0, [{ character: player.id, move }]);
  };
  const swing = (viewTick) => {
    const before = attacker.points;
    for (let i = 0; i < 40; ++i) {
      const input = { ...attacker.input, heading: 0, swing: i === 0, viewTick: viewTick() };
      match.receive(attacker, { sequence: attacker.received + 1, inputs: [input], shots: [] });
      match.tick();
    }
    return attacker.points - before;
  };
  match.tick();
  place(attacker, 0);
  place(target, 1);
  for (let i = 0; i < 50; ++i) match.tick();
  place(target, 5);
  assert.equal(
    swing(() => match.session.tick - 45),
    5,
  );
  assert.equal(
    swing(() => match.session.tick),
    0,
  );
});

test("a malformed message ends only its sender's game", async (t) => {
  const { match, address } = await startServer(t);
  const input = { heading: 0, speed: 0, aimYaw: 0, aimPitch: 0, viewTick: 0 };
  const message = { sequence: 1, inputs: [input], shots: [] };
  const mistakes = [
    "hello",
    { ...message, baselineTick: null },
    { ...message, inputs: [{ ...input, heading: "north" }] },
    { ...message, shots: [{ tick: "now" }] },
  ];
  for (const mistake of mistakes) {
    const socket = new WebSocket(`ws://${address}`);
    await once(socket, "open");
    match.tick();
    socket.send(JSON.stringify(mistake));
    assert.equal((await once(socket, "close"))[0], 1008);
    await until(() => match.players.size === 0);
    for (let i = 0; i < 3; ++i) match.tick();
  }
  assert.equal(match.session.characters().length, 5);
});
