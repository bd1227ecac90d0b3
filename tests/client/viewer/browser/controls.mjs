// The controls reach the engine, and the graph shows what it made of them.
import assert from "node:assert/strict";
import { Desk, until } from "../programs.mjs";
import { Screen } from "./screen.mjs";

const EVERY_TYPE = `
parameters:
  - {name: armed, bool: false}
  - {name: stance, int: 0}
  - {name: count, int: 2}
  - {name: gaze, vector: [0, 1.5, 2]}
montages:
  - {name: combo, slot: slot, clip: attack, sections: [{name: wind, time: 0, next: wind}, {name: cut, time: 0.3, next: cut}]}
lods: [{name: far, drop: [plume_1]}]
nodes:
  - {id: calm, clip: {name: idle}}
  - {id: alert, clip: {name: aim}}
  - {id: pick, select: {by: stance, inputs: [calm, alert]}}
  - {id: slot, slot: {source: pick}}
  - {id: look, look_at: {input: slot, bone: head, target: gaze, alpha: "armed ? count / 10 : 0"}}
output: look
`;

export const controlTests = {
  async "parameters, triggers and montages drive the states and weights"(t, browser) {
    const screen = await Screen.open(t, browser, await new Desk(t).view("hero.yaml"));
    const { page } = screen;
    await screen.inState("locomotion", "standing");
    await screen.reads('[data-node="gait"] .head', /gait0%/);
    // Halfway between the walk, at 1.4, and the run, at 4.
    await screen.type("speed", 2.7);
    await screen.inState("locomotion", "travelling");
    await screen.reads('[data-node="gait"]', /gait100%.*walk50%run50%/);
    await page.getByRole("spinbutton", { name: "speed" }).press("Tab");
    await page.keyboard.press("End");
    await screen.reads('[data-node="gait"]', /walk0%run100%/);

    await screen.type("layers mask 0", 0.75);
    await screen.reads('[data-node="layers"]', /aimed75%/);

    await screen.pause();
    await screen.press("jump");
    await screen.inState("body", "airborne");
    await screen.press("attack");
    await screen.reads(".readout", "attacking1");
    await screen.press("Stop attack");
    await screen.press("Play");
    await screen.reads(".readout", "attacking0");
    await page.locator('.mark[title^="attack: interrupted"]').waitFor({ state: "attached" });
    await screen.inState("body", "grounded");
    await screen.pause();

    await page.locator('[data-node="body"]').click();
    await screen.reads('.transitions [aria-current="true"]', "grounded → airborne");
  },

  async "the keys move time after a slider or a list was used, and Esc closes the help"(
    t,
    browser,
  ) {
    const viewer = await new Desk(t).view("duel.yaml");
    await viewer.call("transport?reach=20");
    const screen = await Screen.open(t, browser, viewer);
    const { page } = screen;
    await screen.reads(".tick", /^tick 20$/);
    const list = page.getByRole("combobox", { name: "Character" });
    await list.focus();
    await list.selectOption("2");
    await page.keyboard.press("ArrowLeft");
    await screen.reads(".tick", /^tick 19$/);
    assert.equal(await list.inputValue(), "2");

    const slider = page.getByRole("slider", { name: "aim_yaw slider" });
    await slider.click({ position: { x: 30, y: 8 } });
    await screen.reads(".tick", /^tick 20$/);
    const chosen = await slider.inputValue();
    await page.keyboard.press("ArrowRight");
    await screen.reads(".tick", /^tick 21$/);
    await page.keyboard.press("End");
    await page.getByRole("button", { name: "Pause" }).waitFor();
    assert.equal(await slider.inputValue(), chosen);

    await screen.press("Help");
    await page.getByRole("dialog").waitFor();
    await page.keyboard.press("Escape");
    await page.getByRole("dialog").waitFor({ state: "hidden" });
  },

  async "every type of parameter has a control"(t, browser) {
    const desk = new Desk(t);
    desk.save("types.yaml", EVERY_TYPE);
    const viewer = await desk.view("types.yaml", "hero.glb");
    const screen = await Screen.open(t, browser, viewer);
    const { page } = screen;
    await screen.pause();
    await page.getByRole("switch", { name: "armed" }).check();
    await page.getByRole("combobox", { name: "stance" }).selectOption("alert");
    await screen.type("count", 7);
    await screen.type("gaze x", -30);
    await page.getByRole("combobox", { name: "Level of detail" }).selectOption("far");
    await screen.press("wind");
    await screen.reads('.montage [aria-current="true"]', "wind");
    await screen.press("cut");
    await screen.reads('.montage [aria-current="true"]', "cut");

    const { values, lod } = (await viewer.call("frame?character=1")).scene.inspection;
    assert.deepEqual(
      [lod, ...values.map(({ value }) => value)],
      ["far", "true", "1", "7", "[-30, 1.5, 2]"],
    );
    await screen.type("count", 1.5);
    await screen.reads(".toast", /whole/);
    const count = page.getByRole("spinbutton", { name: "count", exact: true });
    await until("the engine's value", async () => (await count.inputValue()) === "7");
  },
};
