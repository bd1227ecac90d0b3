// Disputed shots, in a recording and in a scenario.
import assert from "node:assert/strict";
import { Desk, until } from "../programs.mjs";
import { Screen } from "./screen.mjs";

const shotAt = (screen, title) => screen.page.locator(`[data-lane="Shots"] [title*="${title}"] i`);

export const recordingTests = {
  async "a recording's shots lead to the rewound instant, and the address leads back"(t, browser) {
    const desk = new Desk(t);
    desk.output("run", "duel.yaml", "--record=duel.pwrec");
    const viewer = await desk.view("duel.pwrec", "hero.glb");
    const screen = await Screen.open(t, browser, viewer);
    await screen.reads(".tick", /^tick 1$/);
    assert.equal(await screen.timeline.getAttribute("aria-valuemax"), "128");

    await shotAt(screen, "head, at tick 56").click();
    await screen.reads(".shot", /Hithead.*Tick56Rewound200 ms, from tick 60.*Unrewounda miss/);
    await screen.reads(".tick", /^tick 56$/);
    await screen.inState("locomotion", "travelling");
    await until("the address", async () => (await screen.hash()) === "#tick=56&character=1&shot=1");
    await screen.page.keyboard.press("[");
    await screen.reads(".shot", /Miss.*Tick60Missed by\d+(\.\d+)? cmNearest\w+ of character 1/);

    await screen.page.evaluate(() => (location.hash = "#tick=108&character=1"));
    await screen.reads(".tick", /^tick 108$/);
    await screen.reads(".montage", "attack0.30 s");
    await screen.press("Play");
    await screen.reads(".tick", /^tick 128$/);
  },

  async "a scenario's sweep is drawn where it hit, from an address alone"(t, browser) {
    const desk = new Desk(t);
    const [hit] = desk.steps("duel.yaml").find(({ tick }) => tick === 114).results[0]
      .melee_sweep.hits;
    const viewer = await desk.view("duel.yaml");
    const screen = await Screen.open(t, browser, viewer, `#tick=${hit.tick.toFixed(2)}&shot=2`);
    await screen.reads(".shot", new RegExp(`Hit${hit.hitbox}.*character 1's blade.*Character2`));
    await screen.reads(".tick", new RegExp(`^tick ${Number(hit.tick.toFixed(2))}$`));
    await shotAt(screen, `Shot 3: ${hit.hitbox}`).waitFor();
    await screen.settled();
    const drawn = await screen.area("hit");
    await screen.page.keyboard.press("Escape");
    await until("the shot to go", async () => (await screen.area("hit")) < drawn - 200);
  },

  async "a snapshot says of which ticks it has only poses"(t, browser) {
    const desk = new Desk(t);
    desk.output("run", "duel.yaml", "--snapshot=end.pwsnap");
    const screen = await Screen.open(t, browser, await desk.view("end.pwsnap"));
    await screen.inState("locomotion", "standing");
    await screen.page.keyboard.press("Home");
    await screen.reads(".tick", /^tick 108$/);
    await screen.reads(".caveat", "Only poses are known of this tick.");
    assert.equal(await screen.page.getByRole("spinbutton", { name: "speed" }).isVisible(), false);
  },
};
