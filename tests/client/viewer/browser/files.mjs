// Saving files, and what their names can and cannot do to the page.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { stickFigure } from "../assets.mjs";
import { Desk } from "../programs.mjs";
import { Screen } from "./screen.mjs";

export const fileTests = {
  async "an error shows in place while the last good graph runs, and a fix clears it"(t, browser) {
    const desk = new Desk(t);
    const screen = await Screen.open(t, browser, await desk.view("hero.yaml"));
    await screen.type("speed", 1.4);
    await screen.inState("locomotion", "travelling");

    desk.edit("hero.yaml", "chain_start: upper_arm_r", "chain_start: uper_arm_r");
    const line =
      desk
        .read("hero.yaml")
        .split("\n")
        .findIndex((text) => text.includes("uper")) + 1;
    await screen.reads(".problem", new RegExp(`hero.yaml:${line}:20.*did you mean "upper_arm_r"`));
    await screen.reads(".at-fault mark", /^uper_arm_r$/);
    await screen.reads(".status", "1 error");
    await screen.reads('.node[data-faulty="true"]', "empowered");
    await screen.reaches((await screen.tick()) + 10);
    await screen.inState("locomotion", "travelling");

    desk.save(
      "hero.yaml",
      desk.read("hero.yaml").replace("uper_", "upper_").replaceAll("empowered", "giant"),
    );
    await screen.reads(".status", "Reloaded");
    await screen.reads('[data-node="giant"]', "100%");
    assert.equal(await screen.page.locator(".problems").isVisible(), false);
    await screen.reads('[data-node="gait"]', /gait100%.*walk100%/);
  },

  async "names stay text"(t, browser) {
    const desk = new Desk(t);
    const name = "<img/src=x><b>é</b>";
    const file = "<i>graph.json";
    const graph = {
      clips: [{ name, source: "stick", notifies: [{ name, time: 0.01 }] }],
      montages: [{ name, slot: "__proto__", clip: name }],
      hitboxes: [{ name, bone: name, tags: [`${name}!`], sphere: { radius: 1 } }],
      nodes: [
        {
          id: name,
          state_machine: {
            states: [
              { name, output: "constructor", nodes: [{ id: "constructor", clip: { name } }] },
            ],
          },
        },
        { id: "__proto__", slot: { source: name } },
        {
          id: "top",
          multi_blend_per_bone: {
            source: "__proto__",
            masks: [{ input: "__proto__", branches: [{ bone: name }] }],
          },
        },
      ],
      output: "top",
    };
    desk.save("stick.bvh", stickFigure(1, name));
    desk.save(file, JSON.stringify(graph));
    const screen = await Screen.open(t, browser, await desk.view(file, "stick.bvh", "--unit", "1"));
    await screen.reads('[data-lane="Notifies"]', name);
    await screen.pause();
    await screen.press("Colour the bones by top mask 0");
    await screen.canvas.click();
    await screen.page.locator('[data-kind="state_machine"]').click();
    desk.save(file, JSON.stringify({ ...graph, output: `${name}?` }));
    await screen.reads("h1", file);
    for (const part of [
      ".montage",
      ".node",
      ".details",
      ".lane-names",
      ".legend",
      ".shot",
      ".problem .message",
      ".problem pre",
    ]) {
      await screen.reads(part, name);
    }
    assert.equal(await screen.page.locator("b, img[src=x], h1 i").count(), 0);
    await assert.rejects(
      screen.page.evaluate(() => (document.body.innerHTML = "<b></b>")),
      /TrustedHTML/,
    );
    screen.faults = screen.faults.filter((fault) => !fault.includes("TrustedHTML"));
  },

  async "a page of another origin cannot drive it, read it or frame it"(t, browser) {
    const viewer = await new Desk(t).view("hero.yaml");
    const other = createServer((_, response) =>
      response.setHeader("Content-Type", "text/html").end(),
    );
    await once(other.listen(0, "127.0.0.1"), "listening");
    const page = await browser.newPage();
    t.after(async () => {
      await page.close();
      other.close();
    });
    await page.goto(`http://127.0.0.1:${other.address().port}/`);
    const outcomes = await page.evaluate(async (url) => {
      const pause = `${url}api/transport?playing=false`;
      const attempts = [
        fetch(pause, {
          method: "POST",
          body: "{}",
          headers: { "Content-Type": "application/json" },
        }),
        fetch(pause, { method: "POST", body: "{}", mode: "no-cors" }),
        fetch(url),
      ];
      const frame = Object.assign(document.createElement("iframe"), { src: url });
      await new Promise((loaded) => document.body.append(Object.assign(frame, { onload: loaded })));
      return (await Promise.allSettled(attempts)).map(({ status }) => status);
    }, viewer.url);
    assert.deepEqual(outcomes, ["rejected", "rejected", "rejected"]);
    assert.notEqual(page.frames()[1].url(), viewer.url);
    assert.equal((await viewer.call("frame")).playing, true);
  },
};
