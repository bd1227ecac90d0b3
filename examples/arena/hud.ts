// The sliders, the counters and the scores.
import { type Snapshot, TICK_RATE } from "./rules.js";
import { colourOf } from "./view.js";

/** A position and a rotation. */
const BYTES_PER_BONE = 28;

export function show(id: string, text: string): void {
  (document.getElementById(id) as HTMLElement).textContent = text;
}

export function onSlider(id: string, use: (value: number) => void): void {
  const slider = document.getElementById(id) as HTMLInputElement;
  const update = (): void => {
    show(`${id}-value`, slider.value);
    use(slider.valueAsNumber);
  };
  slider.addEventListener("input", update);
  update();
}

export class Hud {
  #lastSecond: { time: number; poseBytes: number; allBytes: number }[] = [];
  #hits = 0;
  #confirmed = 0;

  constructor(readonly bones: number) {}

  showSnapshot({ you, scores, packet }: Snapshot, allBytes: number, now: number): void {
    this.#lastSecond = this.#lastSecond.filter(({ time }) => time > now - 1000);
    this.#lastSecond.push({ time: now, poseBytes: packet.length, allBytes });
    for (const kind of ["poseBytes", "allBytes"] as const) {
      const bytes = this.#lastSecond.reduce((sum, message) => sum + message[kind], 0);
      show(kind, `${(bytes / 1000).toFixed(1)} kB/s`);
    }
    const floatBytes = scores.length * this.bones * BYTES_PER_BONE * TICK_RATE;
    show("floatBytes", `${(floatBytes / 1000).toFixed(0)} kB/s`);
    show("characters", String(scores.length));

    const rows = scores
      .toSorted((a, b) => b[1] - a[1])
      .map(([id, points]) => {
        const row = document.createElement("p");
        const total = Object.assign(document.createElement("b"), { textContent: points });
        row.append(id === you ? "You" : `Fighter ${id}`, total);
        row.style.color = colourOf(id);
        return row;
      });
    document.getElementById("scores")?.replaceChildren(...rows);
  }

  countHit(agreed: boolean): void {
    this.#confirmed += +agreed;
    show("hits", `${this.#confirmed} of ${++this.#hits}`);
  }
}
