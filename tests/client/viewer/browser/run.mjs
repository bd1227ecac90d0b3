// Runs the browser tests whose names match the argument, or all, one at a time in one Chromium.
import { after, before, describe, test } from "node:test";
import { controlTests } from "./controls.mjs";
import { fileTests } from "./files.mjs";
import { historyTests } from "./history.mjs";
import { matchTests } from "./match.mjs";
import { sceneTests } from "./scene.mjs";
import { launch } from "./screen.mjs";

const wanted = new RegExp(process.argv[2] ?? "");
const tests = { ...sceneTests, ...controlTests, ...historyTests, ...fileTests, ...matchTests };

describe("the viewer in Chromium", () => {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser.close());
  for (const [name, run] of Object.entries(tests)) {
    if (wanted.test(name)) test(name, (t) => run(t, browser));
  }
});
