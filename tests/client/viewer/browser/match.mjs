// Watching a real server.
import assert from "node:assert/strict";
import { Desk } from "../programs.mjs";
import { Screen } from "./screen.mjs";

const LARGEST_ID = "18446744073709551615";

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
    await screen.reads(".shot", /Hit.*ms backCharacter1Bone/);

    await page.getByRole("combobox", { name: "Character" }).selectOption(LARGEST_ID);
    await screen.press("Live");
    await screen.inState("locomotion", "standing");
    await screen.reaches(paused + 5);
    queue("{character: 1, despawn: {}}");
    await screen.reads(".controls", "1 present");
    server.json("sessions", "delete", "match");
    await screen.reads(".banner", "The session has ended.");
  },

  async "a crowd's quantized poses look as its exact ones do"(t, browser) {
    const server = await new Desk(t).serve();
    const commands = [1, 2, 3, 4].flatMap((character) => [
      { character, spawn: {} },
      { character, move: { position: [character, 0, -1], rotation: [0, character - 2, 0, 1] } },
      { character, set: { speed: character, power: character % 2 } },
    ]);
    server.step(40, ...commands);
    const screen = await Screen.open(t, browser, await server.view("hero.glb"));
    await screen.press("Frame everyone");
    const live = await screen.pixels("tunic");
    const columns = [...new Set(live.map(({ x }) => x))].sort((a, b) => a - b);
    assert.equal(columns.filter((x, i) => i === 0 || x - columns[i - 1] > 15).length, 4);

    // Paused, the poses come as matrices from the viewer's copy of the match.
    await screen.pause();
    const exact = new Set((await screen.pixels("tunic")).map(({ x, y }) => `${x} ${y}`));
    const shared = live.filter(({ x, y }) => exact.has(`${x} ${y}`)).length;
    assert.ok(shared > 0.9 * Math.max(live.length, exact.size), `${shared} of ${live.length}`);
  },
};
