// Runs the browser tests whose names match the argument, or all, one at a time: each in Chromium,
// and then the main ones in Firefox. A name ends with its browser's.
import { after, before, describe, test } from "node:test";
import { clipTests } from "./clips.mjs";
import { controlTests } from "./controls.mjs";
import { fileTests } from "./files.mjs";
import { launchFirefox } from "./firefox.mjs";
import { historyTests } from "./history.mjs";
import { matchTests } from "./match.mjs";
import { recordingTests } from "./recordings.mjs";
import { sceneTests } from "./scene.mjs";
import { launch } from "./screen.mjs";

const wanted = new RegExp(process.argv[2] ?? "");
const tests = {
  ...sceneTests,
  ...controlTests,
  ...historyTests,
  ...recordingTests,
  ...clipTests,
  ...fileTests,
  ...matchTests,
};
// These judge no pixels, since a headless Firefox may have no WebGL.
const MAIN = /^(a recording's shots|a clip's events|a short outage|the keys move time)/;

for (const [title, start, which] of [
  ["Chromium", launch, /./],
  ["Firefox", launchFirefox, MAIN],
]) {
  const names = Object.keys(tests).filter(
    (name) => which.test(name) && wanted.test(`${name}, in ${title}`),
  );
  if (names.length === 0) continue;
  describe(`the viewer in ${title}`, () => {
    let browser;
    before(async () => (browser = await start()));
    after(() => browser.close());
    for (const name of names) test(name, (t) => tests[name](t, browser));
  });
}
