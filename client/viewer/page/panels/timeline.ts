// The selected character's events over time. Dragging scrubs through the engine's history.
import type { App, Panel } from "../app";
import { clamp, h, name, onDrag, setAttribute, setText } from "../dom";
import { type Lane, type Mark, lanesOf } from "./lanes";

/** Seconds across it. */
const SPANS = { initial: 6, least: 0.25, most: 60 };
/** The share of its width that lies ahead of the present. */
const HEADROOM = 0.04;
const PIXELS_BETWEEN_TIMES = 90;
/** About as wide as a moment's label, which is left out where there is less room. */
const LABEL_ROOM = 64;

export class Timeline implements Panel {
  readonly element: HTMLElement;
  private readonly names = h("div", "lane-names");
  private readonly ruler = h("div", "ruler");
  private readonly rows = h("div", "lanes");
  private readonly forgotten = h("div", {
    class: "forgotten",
    title: "Beyond the session's history",
  });
  private readonly future = h("div", "future");
  private readonly playhead = h("div", "playhead");
  private readonly track: HTMLElement;
  private marks = new Map<Mark["key"], HTMLElement>();
  private laneNames = "";
  private span = SPANS.initial;
  /** The time at its left edge. */
  private left = 0;
  private followed?: number;
  private width = 1;

  constructor(private readonly app: App) {
    this.track = h(
      "div",
      { class: "track", role: "slider", tabindex: 0, "aria-label": "Timeline" },
      this.ruler,
      this.rows,
      this.forgotten,
      this.future,
      this.playhead,
    );
    this.element = h("div", "timeline", this.names, this.track);
    new ResizeObserver(() => {
      this.width = this.track.clientWidth;
      this.update();
    }).observe(this.track);
    onDrag(this.track, (event) => this.scrub(event));
    this.track.addEventListener("wheel", (event) => this.turn(event));
  }

  update(): void {
    const { frame, shown, clock, oldestTick, firstTick } = this.app.session;
    if (!frame || !shown) return;
    const [now, at] = [clock.secondsAt(frame.latest_tick), clock.secondsAt(shown.tick)];
    this.follow(at, now);
    this.playhead.style.left = `${this.x(at)}px`;
    this.playhead.classList.toggle("rewound", this.app.playback.cursor !== undefined);
    this.forgotten.style.width = `${clamp(this.x(clock.secondsAt(oldestTick)), 0, this.width)}px`;
    this.future.style.left = `${clamp(this.x(this.app.playback.live ? at : now), 0, this.width)}px`;
    setAttribute(this.track, "aria-valuemin", String(firstTick));
    setAttribute(this.track, "aria-valuemax", String(frame.latest_tick));
    setAttribute(this.track, "aria-valuenow", String(shown.tick));
    this.drawRuler();
    this.drawLanes(lanesOf(this.app), this.app.playback.live ? shown.tick : frame.latest_tick);
  }

  private x(seconds: number): number {
    return ((seconds - this.left) / this.span) * this.width;
  }

  /** Keeps a moving playhead in view, and the view within what has happened. */
  private follow(at: number, now: number): void {
    const reach = this.span * (1 - HEADROOM);
    if (this.app.playback.live) this.left = at - reach;
    else if (at !== this.followed)
      this.left = clamp(this.left, at - reach, at - this.span * HEADROOM);
    this.followed = at;
    this.left = Math.max(Math.min(this.left, now - reach), 0);
  }

  private secondsUnder({ clientX }: MouseEvent): number {
    return (
      this.left + ((clientX - this.track.getBoundingClientRect().left) / this.width) * this.span
    );
  }

  /** A press on a moment goes to it exactly. With Shift, the cursor may stop between ticks. */
  private scrub(event: PointerEvent): void {
    const { app } = this;
    const pressed = [...this.marks].find(([, mark]) => mark.firstChild === event.target)?.[0];
    if (pressed && "hits" in pressed) {
      app.shot = pressed;
      app.playback.seek(pressed.tick);
      app.changed();
    } else if (pressed) {
      app.playback.seek(pressed.start);
    } else {
      const tick = app.session.clock.tickAt(this.secondsUnder(event));
      app.playback.seek(event.shiftKey ? tick : Math.round(tick));
    }
  }

  private turn(event: WheelEvent): void {
    const { element } = this;
    const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (
      !sideways &&
      !event.ctrlKey &&
      element.scrollHeight > element.clientHeight &&
      event.target !== this.ruler
    )
      return;
    event.preventDefault();
    if (sideways) {
      this.left += ((event.deltaX + event.deltaY) / this.width) * this.span;
    } else {
      const pivot = this.secondsUnder(event);
      const span = clamp(this.span * 2 ** (event.deltaY / 400), SPANS.least, SPANS.most);
      this.left = pivot - ((pivot - this.left) * span) / this.span;
      this.span = span;
    }
    this.update();
  }

  private drawRuler(): void {
    const least = (PIXELS_BETWEEN_TIMES / this.width) * this.span;
    const decade = 10 ** Math.floor(Math.log10(least));
    const step = decade * ([1, 2, 5].find((factor) => factor * decade >= least) ?? 10);
    const first = Math.floor(this.left / step);
    const count = Math.ceil(this.span / step) + 1;
    while (this.ruler.children.length < count) this.ruler.append(h("span"));
    while (this.ruler.children.length > count) this.ruler.lastChild?.remove();
    this.ruler.querySelectorAll("span").forEach((label, i) => {
      const seconds = (first + i) * step;
      setText(label, `${Number(seconds.toFixed(3))} s`);
      label.style.left = `${this.x(seconds)}px`;
    });
  }

  private drawLanes(lanes: Lane[], latestTick: number): void {
    const names = JSON.stringify(lanes.map((lane) => lane.name));
    if (names !== this.laneNames) {
      this.laneNames = names;
      this.names.replaceChildren(...lanes.map((lane) => name(lane.name)));
      this.rows.replaceChildren(
        ...lanes.map((lane) => h("div", { class: "lane", "data-lane": lane.name })),
      );
      this.marks.clear();
    }
    const { clock } = this.app.session;
    const xOf = (tick: number): number => this.x(clock.secondsAt(Math.min(tick, latestTick)));
    const kept = new Map<Mark["key"], HTMLElement>();
    lanes.forEach(({ marks }, row) => {
      const placed = marks
        .filter(({ start }) => start <= latestTick)
        .map((mark) => ({ mark, from: xOf(mark.start), to: xOf(mark.end) }))
        .filter(({ from, to }) => to >= 0 && from <= this.width)
        .sort((a, b) => a.from - b.from);
      placed.forEach(({ mark, from, to }, i) => {
        const element = this.marks.get(mark.key) ?? this.addMark(mark, row);
        kept.set(mark.key, element);
        const start = Math.max(from, -4);
        element.style.left = `${start}px`;
        if (mark.end > mark.start) element.style.width = `${Math.min(to, this.width) - start}px`;
        element.classList.toggle("crowded", (placed[i + 1]?.from ?? Infinity) - from < LABEL_ROOM);
        setAttribute(element, "title", `${mark.description}, at tick ${mark.start.toFixed(1)}`);
      });
    });
    for (const [key, element] of this.marks) if (!kept.has(key)) element.remove();
    this.marks = kept;
  }

  private addMark({ kind, label, shade = 0, start, end }: Mark, row: number): HTMLElement {
    const shape = end > start ? "span" : "moment";
    const element = h("div", `mark ${shape} ${kind}`, h("i"), h("span", {}, label));
    element.style.setProperty("--shade", String(shade));
    this.rows.children[row]?.append(element);
    return element;
  }
}
