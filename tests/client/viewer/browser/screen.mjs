// Opens the viewer in a headless browser, and looks at it as a user would.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { PATIENCE, until } from "../programs.mjs";

/** The first of them that is on the PATH. */
export function findProgram(...names) {
  const path = names
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);
  assert.ok(path, `there is no ${names[0]} on the PATH`);
  return path;
}

export function launch() {
  return chromium.launch({
    executablePath: findProgram("chromium", "chromium-browser", "google-chrome"),
    args: ["--enable-unsafe-swiftshader", "--disable-quic"],
  });
}

/** Tests of a pixel, by what has that colour in the scene. */
const COLOURS = {
  tunic: ([r, g, b]) => b > 110 && b > 2.5 * r && b > 1.5 * g && g > 1.5 * r,
  hitbox: ([r, g, b]) => g > r + 40 && g > b + 8,
  path: ([r, g, b]) => r > 200 && g > 120 && g < 190 && b < 100,
  bone: ([r, g, b]) => r > 170 && r >= g && g > b + 3 && r - b < 30,
  halfWeight: ([r, g, b]) => r > 130 && r > 1.8 * g && b > g,
  fullWeight: ([r, g, b]) => r > 140 && g > 0.88 * r && b < 0.6 * r,
  hit: ([r, g, b]) => r > 170 && r > 1.6 * g && b > g && b < 0.7 * r,
  contact: ([r, g, b]) => b > 200 && r < 110 && g > 130 && g < 190,
  magenta: ([r, g, b]) => r > 120 && b > 120 && g < 0.4 * r,
};

export class Screen {
  /** The test `t` fails if the page throws, logs an error, or asks anything of another origin. */
  static async open(t, browser, viewer, hash = "") {
    const page = await browser.newPage({ viewport: { width: 1100, height: 720 } });
    page.setDefaultTimeout(PATIENCE);
    const screen = new Screen(page);
    page.on("pageerror", (error) => screen.faults.push(error.stack));
    page.on("console", (message) => {
      // The program is stopped before the page is closed.
      if (message.type() === "error" && !message.text().includes("net::ERR_"))
        screen.faults.push(message.text());
    });
    page.on("request", (request) => {
      if (!request.url().startsWith(viewer.url)) screen.faults.push(request.url());
    });
    t.after(async () => {
      await page.close();
      assert.deepEqual(screen.faults, []);
    });
    await page.goto(viewer.url + hash);
    await screen.reads(".tick", /\d/);
    if (browser.browserType() === chromium) await screen.reads(".facts", /bone/);
    return screen;
  }

  faults = [];

  constructor(page) {
    this.page = page;
    this.canvas = page.locator("canvas");
    this.timeline = page.getByRole("slider", { name: /timeline$/i });
  }

  reads(selector, text) {
    return this.page.locator(selector, { hasText: text }).first().waitFor();
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  async type(name, value) {
    const field = this.page.getByRole("spinbutton", { name, exact: true });
    await field.fill(String(value));
    await field.press("Enter");
  }

  hash() {
    return this.page.evaluate(() => location.hash);
  }

  /** From the element's middle, by that many pixels. */
  async drag(element, across, down) {
    await element.hover();
    const { x, y, width, height } = await element.boundingBox();
    await this.page.mouse.down();
    await this.page.mouse.move(x + width / 2 + across, y + height / 2 + down, { steps: 2 });
    await this.page.mouse.up();
  }

  inState(machine, state) {
    return this.reads(`[data-node="${machine}"] [aria-current="true"]`, state);
  }

  /** The tick that the scene was last drawn at. */
  async tick() {
    return Number(await this.canvas.getAttribute("data-tick"));
  }

  reaches(tick) {
    return until(`tick ${tick}`, async () => (await this.tick()) >= tick);
  }

  async pause() {
    await this.press("Pause");
    await this.page.getByRole("button", { name: "Play", exact: true }).waitFor();
    await this.settled();
  }

  /** Waits until the scene has been drawn at the timeline's tick. */
  settled() {
    return until("the scene", async () => {
      await this.page.evaluate(() => new Promise(requestAnimationFrame));
      return (await this.tick()) === Number(await this.timeline.getAttribute("aria-valuenow"));
    });
  }

  /** Drags the playhead sideways by that many pixels. */
  async scrub(pixels) {
    const before = await this.tick();
    const { x, y } = await this.timeline.locator(".playhead").boundingBox();
    await this.page.mouse.move(x, y + 10);
    await this.page.mouse.down();
    await this.page.mouse.move(x + pixels, y + 10, { steps: 2 });
    await this.page.mouse.up();
    await until("the playhead", async () => {
      const moved = await this.timeline.locator(".playhead").boundingBox();
      return Math.abs(moved.x - x - pixels) < 6 && (await this.tick()) !== before;
    });
    await this.settled();
  }

  /** The places on the canvas that have one of COLOURS, with the cards over it hidden. */
  async pixels(colour) {
    const hide = (visibility) => {
      for (const element of document.querySelectorAll("canvas ~ *"))
        element.style.visibility = visibility;
    };
    await this.page.evaluate(hide, "hidden");
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
    const png = await this.page.screenshot({ clip: await this.canvas.boundingBox() });
    await this.page.evaluate(hide, "");
    const { width, text } = await this.page.evaluate(async (base64) => {
      const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
      const image = await createImageBitmap(new Blob([bytes]));
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d", {
        willReadFrequently: true,
      });
      context.drawImage(image, 0, 0);
      const { data } = context.getImageData(0, 0, image.width, image.height);
      return {
        width: image.width,
        text: btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join("")),
      };
    }, png.toString("base64"));
    const data = Buffer.from(text, "base64");
    const places = [];
    for (let i = 0; i < data.length / 4; i++) {
      if (COLOURS[colour]([data[4 * i], data[4 * i + 1], data[4 * i + 2]]))
        places.push({ x: i % width, y: Math.floor(i / width) });
    }
    return places;
  }

  async area(colour) {
    return (await this.pixels(colour)).length;
  }
}
