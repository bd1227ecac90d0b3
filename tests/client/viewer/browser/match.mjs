// Watching a real server.
import assert from "node:assert/strict";
import { Desk, until } from "../programs.mjs";
import { Screen } from "./screen.mjs";

const LARGEST_ID = "18446744073709551615";

/** A match on the server's clock, of which nothing is stored after its first moments. */
async function startMatch(desk, flags) {
  const server = await desk.startServer({ ...flags, "checkpoint-interval": 3600 });
  server.createMatch("--tick-rate=30");
  server.json("sessions", "queue", "match", "{character: 1, spawn: {}}");
  await until("the spawn", () => server.json("sessions", "get", "match").character_count === 1);
  return server;
}

/** Kills the server, and expects the page to come back and tell of the setback. */
async function expectOutage(screen, server, recover) {
  await screen.reads(".tick", /^tick \d{3,}$/);
  await server.stop("SIGKILL");
  await recover();
  await screen.reads(".status", "Live · read only · 1 note");
  await screen.page.locator(".status").click();
  await screen.reads(".problems", /The session was set back \d+ ticks, from tick \d+ to \d+/);
}

export const matchTests = {
  async "a live match shows all its characters, and can be rewound and shot at"(t, browser) {
    const desk = new Desk(t);
    const server = await desk.serve("--tick-rate=30", "--history=2");
    const queue = (...commands) => server.json("sessions", "queue", "match", ...commands);
    queue(
      "{character: 1, spawn: {apply_root_motion: true}}",
      "{character: 1, set: {speed: 1.4, power: 1}}",
      `{character: ${LARGEST_ID}, spawn: {}}`,
    );
    const screen = await Screen.open(t, browser, await server.view("hero.glb"));
    const { page } = screen;
    await screen.reads(".status", "Live");
    await screen.reads(".controls", "2 present");
    await screen.inState("locomotion", "travelling");
    await screen.reads('[data-lane="Notifies"]', "footstep");
    assert.ok(await page.getByRole("spinbutton", { name: "speed" }).isDisabled());
    assert.ok(await page.getByRole("button", { name: "jump", exact: true }).isDisabled());
    assert.ok(await page.getByRole("button", { name: "attack", exact: true }).isDisabled());

    await screen.reaches(70);
    await screen.pause();
    const paused = await screen.tick();
    await screen.scrub(-110);
    await screen.press("Frame the character");
    await screen.settled();
    await screen.canvas.click();
    await screen.reads(".shot", /Hit.*from tick \d+Character1Bone/);

    await page.getByRole("combobox", { name: "Character" }).selectOption(LARGEST_ID);
    await screen.press("Live");
    await screen.inState("locomotion", "standing");
    await screen.reaches(paused + 5);
    queue("{character: 1, despawn: {}}");
    await screen.reads(".controls", "1 present");
    server.json("sessions", "delete", "match");
    await screen.reads(".banner", "The session has ended.");
    await page.keyboard.press("Shift+ArrowLeft");
    await screen.reads(".transport .rewound", "333 ms back");
    await screen.reads(".status", "Ended");
  },

  async "a short outage says Reconnecting, and then tells of the setback"(t, browser) {
    const desk = new Desk(t);
    const server = await startMatch(desk, {});
    const screen = await Screen.open(t, browser, await server.view("--wait=600"));
    await expectOutage(screen, server, async () => {
      await screen.reads(".status", "Reconnecting");
      await desk.startServer({ listen: server.address });
    });
  },

  async "a failover between replicas tells of its setback"(t, browser) {
    const desk = new Desk(t);
    const store = await desk.redis();
    const owner = await startMatch(desk, { store });
    const other = await desk.startServer({ store, "data-dir": "other" });
    const screen = await Screen.open(t, browser, await other.view("--wait=600"));
    // The other replica takes over by itself, once the owner has been silent for 3 s.
    await expectOutage(screen, owner, () => {});
  },

  async "a stopped session reads true times, and can be scrubbed after its server dies"(
    t,
    browser,
  ) {
    const desk = new Desk(t);
    const server = await desk.serve("--history=30");
    const spawn = JSON.stringify({ character: 1, spawn: {} });
    desk.output(
      "sessions",
      "step",
      "match",
      "--server",
      server.address,
      "--repeat=90",
      `--dt=${1 / 30}`,
      "--command",
      spawn,
    );
    const screen = await Screen.open(t, browser, await server.view("hero.glb", "--wait=0"));
    const { page } = screen;
    await screen.reads(".tick", /^tick 90$/);
    await server.stop("SIGKILL");
    await screen.reads(".status", "Offline");
    await page.keyboard.press("Shift+ArrowLeft");
    await page.keyboard.press("Shift+ArrowLeft");
    await screen.reads(".transport .rewound", "667 ms back");
    await screen.settled();
    await screen.canvas.click();
    await screen.reads(".shot", /Hit.*Tick70Rewound667 ms, from tick 90/);

    await desk.startServer({ listen: server.address });
    await page.keyboard.press("End");
    await screen.reads(".status", /^Live/);
    await screen.reads('[data-lane="Shots"] .hit', /\w/);
  },
};
