// The timeline, scrubbing, and rays fired into the past.
import assert from "node:assert/strict";
import { Desk, until } from "../programs.mjs";
import { Screen } from "./screen.mjs";

export const historyTests = {
  async "the tour shows a warp target, a hitbox that is off, and a hit's windows"(t, browser) {
    const viewer = await new Desk(t).view("tour/tour.yaml");
    await viewer.call("transport?reach=192");
    const at = (tick) => Screen.open(t, browser, viewer, `#tick=${tick}&character=1`);
    const [before, vaulting, dodging] = [await at(120), await at(150), await at(191)];
    for (const screen of [before, vaulting, dodging]) await screen.settled();
    assert.equal(await before.area("magenta"), 0);
    assert.ok((await vaulting.area("magenta")) > 50);
    assert.ok((await dodging.area("hitbox")) < (await vaulting.area("hitbox")) / 2);

    await dodging.page.locator('[data-lane="Shots"] [title*="shield"] i').click();
    await dodging.reads(".shot", "In windowsparry");
  },

  async "the timeline shows events, and scrubs the pose and the graph"(t, browser) {
    const viewer = await new Desk(t).view("duel.yaml");
    await viewer.call("transport?playing=false");
    const screen = await Screen.open(t, browser, viewer);
    const standing = await screen.pixels("tunic");
    for (let tick = 1; tick < 114; tick++) await viewer.call("transport?step=true");
    await screen.reaches(114);
    await screen.reads('[data-lane="body"]', "airborne");
    await screen.reads('[data-lane="locomotion"]', "travelling");
    await screen.reads('[data-lane="Montages"]', "attack");
    await screen.reads('[data-lane="Windows"] .span', "damage");
    await screen.reads('[data-lane="Notifies"] .moment', "footstep");
    assert.notDeepEqual(await screen.pixels("tunic"), standing);

    await screen.page.locator(".mark", { hasText: "take_off" }).locator("i").click();
    await screen.inState("body", "airborne");
    await screen.scrub(-200);
    await screen.inState("body", "grounded");
    await screen.inState("locomotion", "travelling");
    const tick = await screen.tick();
    await screen.page.keyboard.press("ArrowLeft");
    await screen.reads(".tick", new RegExp(`^tick ${tick - 1}$`));

    await screen.timeline.click({ position: { x: 1, y: 10 } });
    await screen.page.keyboard.press("Shift+ArrowLeft");
    await screen.reads(".tick", /^tick 1$/);
    await screen.settled();
    const rewound = await screen.area("tunic");
    assert.ok(Math.abs(rewound / standing.length - 1) < 0.02, `${rewound}, not ${standing.length}`);

    await screen.press("Play");
    await screen.reaches(5);
    await screen.press("Live");
    await screen.reaches(120);
  },

  async "a past tick shows each character's own values and bars, after a reload too"(t, browser) {
    const desk = new Desk(t);
    const viewer = await desk.view("duel.yaml");
    await viewer.call("transport?reach=128");
    const screen = await Screen.open(t, browser, viewer, "#tick=118.5&character=1");
    const { page } = screen;
    await screen.reads(".tick", /^tick 118.5$/);
    // The swing began with tick 103, so tick 118 leaves it 16 steps of 0.05 s in.
    await screen.reads(".montage", "attack0.80 s");
    await screen.reads(".caveat", "Values as of tick 118");
    await page.locator('[title="damage, from tick 108 to 112"]').waitFor();

    await page.getByRole("combobox", { name: "Character" }).selectOption("2");
    await screen.reads(".montage", "flinch0.20 s");
    assert.equal(await page.getByRole("spinbutton", { name: "aim_pitch" }).inputValue(), "10");
    await until("the address", async () => (await screen.hash()) === "#tick=118.5&character=2");
    await page.reload();
    await page.locator('.span[title^="flinch: finished, from tick 114 to 12"]').waitFor();
    await screen.reads(".tick", /^tick 118.5$/);

    desk.edit("hero.yaml", "radius: 0.125", "radius: 0.3");
    await screen.reads(".status", "Reloaded · not at this tick");
    await screen.reads(".banner", "before the last save");
    await page.keyboard.press("End");
    await screen.reads(".status", /^Reloaded$/);
  },

  async "a click hits where he was, though he has run on"(t, browser) {
    const viewer = await new Desk(t).view("hero.yaml");
    const screen = await Screen.open(t, browser, viewer);
    const { page } = screen;
    await screen.type("speed", 4);
    await screen.inState("locomotion", "travelling");
    await screen.reaches((await screen.tick()) + 100);
    await screen.pause();
    await screen.scrub(-130);
    const tick = await screen.tick();

    // The topmost hitbox on the screen is the head's.
    const [crown] = await screen.pixels("hitbox");
    await screen.canvas.click({ position: { x: crown.x, y: crown.y + 16 } });
    await screen.reads(
      ".shot",
      new RegExp(`Hithead.*Tick${tick}Rewound[\\d.]+ m?s, from tick.*Bonehead.*Unrewounda miss`),
    );
    await screen.reads('[data-lane="Shots"]', "head");

    await screen.canvas.click({ position: { x: crown.x - 150, y: crown.y + 16 } });
    await screen.reads(".shot h2", "Miss");
    await page.keyboard.press("Escape");
    await page.locator(".shot").waitFor({ state: "hidden" });
  },
};
