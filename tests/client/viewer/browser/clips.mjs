// A clip on its own timeline, and authoring against it.
import assert from "node:assert/strict";
import { armoury, avatar, kick } from "../assets.mjs";
import { Desk, until } from "../programs.mjs";
import { Screen } from "./screen.mjs";

const yamlOf = (screen, part) =>
  screen.page.locator(`details[aria-label="${part}"] .yaml`).textContent();
const yamlHas = (screen, part, text) => screen.reads(`details[aria-label="${part}"] .yaml`, text);

async function fill(screen, part, name, text) {
  const field = screen.page
    .locator(`details[aria-label="${part}"]`)
    .getByRole("textbox", { name, exact: true });
  await field.fill(text);
  await field.press("Enter");
}

export const clipTests = {
  async "a clip's events are placed and dragged, and their YAML plays"(t, browser) {
    const desk = new Desk(t);
    const screen = await Screen.open(t, browser, await desk.view("hero.glb"));
    const { page } = screen;
    await screen.press("Pause");
    await screen.press("walk");
    await screen.reads(".tick", /^frame 0 of /);
    await screen.type("Frames a second", 20);
    await screen.reads(".tick", /^frame 0 of 20$/);
    const frame =
      ((await page.getByRole("slider", { name: "Clip timeline" }).boundingBox()).width * 0.96) / 20;

    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("ArrowRight");
    await screen.reads(".seconds", "0.100 s");
    await screen.press("Add a marker");
    await screen.press("Add a marker");
    await screen.reads(".editor .caveat", "Two markers are at the same moment");
    await screen.press("Delete the event");
    await screen.press("Add a notify");
    await fill(screen, "Events", "name", "left: step");
    await screen.drag(page.locator(".mark.notify i"), 3 * frame, 0);
    await screen.reads(".tick", /^frame 5 of 20$/);
    await screen.press("Add a window");
    await screen.drag(page.locator(".mark.window"), 5 * frame, 0);
    await screen.drag(page.locator('.mark.window [data-grip="end"]'), -2 * frame, 0);
    await yamlHas(screen, "Events", "{name: window, time: 0.5, duration: 0.2}");
    await yamlHas(screen, "Events", "{name: marker, time: 0.1}");

    await page.reload();
    await yamlHas(screen, "Events", '{name: "left: step", time: 0.25}');
    desk.save(
      "made.yaml",
      `${await yamlOf(screen, "Events")}nodes: [{id: a, clip: {name: walk}}]\noutput: a\n`,
    );
    const steps = [{ dt: 0.1, repeat: 9, commands: [{ character: 1, spawn: {} }] }];
    desk.save("try.json", JSON.stringify({ assets: ["hero.glb"], graph: "made.yaml", steps }));
    const events = desk
      .steps("try.json")
      .flatMap(({ tick, events = [] }) => events.map(({ name }) => `${name} ${tick}`));
    assert.deepEqual(events, ["left: step 3", "window 5", "window 7"]);
  },

  async "hitboxes and sockets are adjusted on the body, as their YAML then places them"(
    t,
    browser,
  ) {
    const desk = new Desk(t);
    const viewer = await desk.view("hero.yaml");
    const screen = await Screen.open(t, browser, viewer);
    const { page } = screen;
    await screen.press("Clips");
    await screen.press("Pause");
    await page.locator(".clips").getByRole("button", { name: "attack" }).click();
    await page.locator('.mark.window[title^="damage, from 0.3 s"]').waitFor();
    await page.locator(".clips").getByRole("button", { name: "idle" }).click();
    await yamlHas(screen, "Events", "name: idle");
    await screen.settled();

    const [crown] = await screen.pixels("hitbox");
    await screen.canvas.click({ position: { x: crown.x, y: crown.y + 12 } });
    await screen.reads('.editor [aria-current="true"]', /^head$/);
    await screen.drag(page.locator('[data-handle="radius"]'), 20, 0);
    await screen.drag(page.locator('[data-handle="center"]'), 0, -30);
    const sphere = /name: head,.*center: \[.+?, (.+?), .+?\], radius: (.+?)\}/;
    const [height, radius] = await until("the drag", async () => {
      const numbers = sphere
        .exec(await yamlOf(screen, "Hitboxes"))
        .slice(1)
        .map(Number);
      return numbers[0] > 0.15 && numbers;
    });
    assert.ok(height < 0.4 && radius > 0.16 && radius < 0.35, `${height} and ${radius}`);
    await fill(screen, "Hitboxes", "radius", "-1");
    await screen.reads(".toast", "radius: it is too small");
    await screen.press("blade");
    await fill(screen, "Sockets", "tip", "0, 1.25, 0");
    await yamlHas(screen, "Sockets", "tip: [0, 1.25, 0]");

    const parts = (await yamlOf(screen, "Hitboxes")) + (await yamlOf(screen, "Sockets"));
    desk.save("hero.yaml", desk.read("hero.yaml").replace(/^hitboxes:[^]*(?=^lods:)/m, parts));
    await screen.reads(".status", /^Reloaded$/);
    const { hitboxes } = (await viewer.call("frame")).scene;
    assert.deepEqual([hitboxes.length, hitboxes[0].sphere.radius], [14, radius]);
  },

  async "an animated VRM morphs, beside its source, with roles and foot contacts"(t, browser) {
    const desk = new Desk(t);
    desk.save("avatar.vrm", avatar());
    desk.save("take.vrma", kick());
    const screen = await Screen.open(
      t,
      browser,
      await desk.view("avatar.vrm", "take.vrma", "--capture=kick"),
    );
    const { page } = screen;
    await page.keyboard.press("Home");
    await screen.reads(".tick", /^frame 0 of 60$/);
    await screen.reads(".name-tags button", "take.vrma");
    await screen.reads(".role-row", "left_footbody8actor8");
    await page.locator('[data-lane="Right foot"] [title$="to 2 s (frame 60)"]').waitFor();
    assert.match(
      await page.locator('[data-lane="Left foot"] .mark').getAttribute("title"),
      /from 0 s .* to [01](\.\d+)? s/,
    );
    await screen.press("Hitboxes");
    await screen.settled();
    const [plain, planted] = [await screen.area("magenta"), await screen.area("contact")];

    await page.keyboard.press("End");
    await screen.reads(".readout", "happy1");
    await screen.settled();
    const [happy, kicking] = [await screen.area("magenta"), await screen.area("contact")];
    assert.ok(plain > 100 && happy > 2.4 * plain && happy < 3.6 * plain, `${plain}, then ${happy}`);
    assert.ok(kicking > 10 && kicking < 0.8 * planted, `${planted}, then ${kicking}`);
  },

  async "lists filter, meshes hide, panels widen, and a re-export keeps the clip"(t, browser) {
    const desk = new Desk(t);
    const clips = ["1H", "2H"].flatMap((hands) =>
      ["Chop", "Slice", "Stab", "Spin", "Block"].map((move) => `${hands}_Melee_${move}`),
    );
    desk.save("keys.bin", armoury(clips, 1).bytes);
    desk.save("knight.gltf", armoury(clips, 1).text);
    const screen = await Screen.open(t, browser, await desk.view("knight.gltf"));
    const { page } = screen;
    await screen.press("Pause");
    await page.getByRole("searchbox", { name: "Filter the clips" }).fill("stab  2h");
    assert.deepEqual(await page.locator(".clips button:visible .name").allInnerTexts(), [
      "2H_Melee_Stab",
    ]);
    await screen.press("2H_Melee_Stab");

    desk.save("keys.bin", armoury(clips, 2).bytes);
    await screen.reads(".tick", /^frame 0 of 60$/);
    desk.save("knight.gltf", armoury(["Added", ...clips], 2).text);
    await screen.reads(".clips", "Added");
    await screen.reads('.clips [aria-current="true"]', "2H_Melee_Stab");

    assert.ok((await screen.area("magenta")) > 1000);
    await page.getByRole("switch", { name: "sword" }).uncheck();
    await until("the sword to go", async () => (await screen.area("magenta")) === 0);
    const width = async () =>
      (await page.getByRole("complementary", { name: "Controls" }).boundingBox()).width;
    const before = await width();
    await screen.drag(page.locator(".splitter-controls"), 100, 0);
    assert.ok(Math.abs((await width()) - before - 100) < 6);
  },
};
