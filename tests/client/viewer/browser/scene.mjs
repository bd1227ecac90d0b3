// What is drawn in 3D, judged by its pixels.
import assert from "node:assert/strict";
import { MAGENTA_PNG, MAGENTA_TGA, banner, fbxBanner, stickFigure } from "../assets.mjs";
import { Desk, until } from "../programs.mjs";
import { Screen } from "./screen.mjs";

export const sceneTests = {
  async "the mesh, skeleton, hitboxes and path each show and hide"(t, browser) {
    const screen = await Screen.open(t, browser, await new Desk(t).view("hero.yaml"));
    await screen.type("speed", 4);
    await screen.inState("locomotion", "travelling");
    await screen.reaches((await screen.tick()) + 40);
    await screen.pause();
    for (const [layer, colour] of [
      ["Hitboxes", "hitbox"],
      ["Mesh", "tunic"],
      ["Skeleton", "bone"],
      ["Path", "path"],
    ]) {
      const shown = await screen.area(colour);
      await screen.press(layer);
      const hidden = await screen.area(colour);
      assert.ok(shown > 60 && hidden < shown / 5, `${layer}: ${shown} pixels, then ${hidden}`);
    }
  },

  async "the camera orbits, zooms and frames, and a still scene is not drawn again"(t, browser) {
    const screen = await Screen.open(t, browser, await new Desk(t).view("hero.yaml"));
    const { page } = screen;
    await screen.pause();
    const front = await screen.pixels("tunic");
    await screen.canvas.hover();
    await page.mouse.wheel(0, 1500);
    await until("the zoom", async () => (await screen.area("tunic")) < front.length / 2);
    await page.keyboard.press("f");
    assert.ok((await screen.area("tunic")) > front.length * 0.8);

    const { x, y } = await screen.canvas.boundingBox();
    await page.mouse.move(x + 50, y + 200);
    await page.mouse.down();
    await page.mouse.move(x + 200, y + 200);
    await page.mouse.up();
    const before = new Set(front.map((place) => JSON.stringify(place)));
    const side = await screen.pixels("tunic");
    assert.ok(side.filter((place) => !before.has(JSON.stringify(place))).length > side.length / 10);
    assert.equal(await page.locator(".shot").isVisible(), false, "a drag is no click");

    await page.evaluate(() => {
      globalThis.clears = 0;
      WebGL2RenderingContext.prototype.clear = () => globalThis.clears++;
    });
    for (let i = 0; i < 3; i++) await page.waitForResponse(/api\/frame/);
    assert.equal(await page.evaluate(() => globalThis.clears), 0);
  },

  async "a mask's weights colour the bones"(t, browser) {
    const screen = await Screen.open(t, browser, await new Desk(t).view("hero.yaml"));
    await screen.pause();
    await screen.press("Mesh");
    assert.equal(await screen.area("fullWeight"), 0);
    await screen.press("Colour the bones by layers mask 0");
    const rows = await screen.page.locator(".legend li").allInnerTexts();
    const weights = Object.fromEntries(rows.map((row) => row.split("\n")));
    assert.deepEqual(
      ["hips", "spine", "chest", "head", "hand_r", "shoulder_l", "hand_l"].map(
        (bone) => weights[bone],
      ),
      [undefined, "0.50", "1.00", "1.00", "1.00", undefined, undefined],
    );
    const [half, full] = [await screen.pixels("halfWeight"), await screen.pixels("fullWeight")];
    const middle = (places) => places.reduce((sum, { y }) => sum + y, 0) / places.length;
    assert.ok(half.length > 20 && full.length > 100, `${half.length} and ${full.length} pixels`);
    assert.ok(middle(full) < middle(half), "the chest and head are above the spine");
  },

  async "an FBX wears its texture, from beside it"(t, browser) {
    const desk = new Desk(t);
    desk.save("dye.tga", MAGENTA_TGA);
    desk.save("banner.fbx", fbxBanner("C:\\art\\dye.tga"));
    const screen = await Screen.open(t, browser, await desk.view("banner.fbx"));
    await until("the texture", async () => (await screen.area("magenta")) > 10_000);
  },

  async "a path ends at a respawn, and a name tag stays clear of the toolbar"(t, browser) {
    const desk = new Desk(t);
    const spawn = { character: 1, spawn: { apply_root_motion: true } };
    const steps = [
      {
        repeat: 20,
        commands: [spawn, { character: 2, spawn: {} }, { character: 1, set: { speed: 1.4 } }],
      },
      { repeat: 2, commands: [{ character: 1, despawn: {} }, spawn] },
    ];
    desk.save(
      "again.json",
      JSON.stringify({ assets: ["hero.glb"], graph: "hero.yaml", dt: 0.05, steps }),
    );
    const screen = await Screen.open(t, browser, await desk.view("again.json"), "#tick=20");
    const { page } = screen;
    await screen.reads(".tick", /^tick 20$/);
    await screen.press("Mesh");
    assert.ok((await screen.area("path")) > 60);
    await page.keyboard.press("ArrowRight");
    await screen.reaches(21);
    assert.equal(await screen.area("path"), 0);

    await screen.canvas.hover();
    await page.mouse.wheel(0, -1000);
    const bar = await page.locator(".toolbar").boundingBox();
    const tag = page.getByRole("button", { name: "Select character 2" });
    await until(
      "the tag to rise",
      async () => (await tag.boundingBox()).y < bar.y + bar.height + 8,
    );
    assert.ok((await tag.boundingBox()).y >= bar.y + bar.height);
  },

  async "a texture shows, and a missing one is named"(t, browser) {
    const desk = new Desk(t);
    desk.save("a dye.png", MAGENTA_PNG);
    desk.save("banner.gltf", banner("a%20dye.png"));
    const screen = await Screen.open(t, browser, await desk.view("banner.gltf"));
    await screen.pause();
    await until("the texture", async () => (await screen.area("magenta")) > 10_000);
    desk.save("banner.gltf", banner("gone.png"));
    await screen.reads(".toast", "No texture could be read for cloth");
  },

  async "bones alone are framed alike at any scale"(t, browser) {
    const desk = new Desk(t);
    const areas = [];
    for (const [size, height] of [
      [0.001, "2 mm"],
      [500, "1000 m"],
    ]) {
      desk.save("stick.bvh", stickFigure(size));
      const screen = await Screen.open(t, browser, await desk.view("stick.bvh", "--unit", "1"));
      await screen.pause();
      await screen.reads(".facts", new RegExp(`no mesh.* ${height} tall`));
      await screen.press("Hitboxes");
      areas.push(await screen.area("bone"));
    }
    assert.ok(areas[0] > 300 && Math.abs(areas[0] / areas[1] - 1) < 0.3, String(areas));
  },
};
