// A ruler over lanes of marks, with a playhead. It can be zoomed, panned and dragged in.
import { clamp, h, name, onDrag, setAttribute, setText } from "../dom";
import { iconButton } from "../icons";

const LEAST_SPAN = 0.1;
const PIXELS_BETWEEN_TIMES = 90;
/** About as wide as a moment's label, which is left out where there is less room. */
const LABEL_ROOM = 64;

/** In seconds. */
export interface Stretch {
  start: number;
  end: number;
}

/** Is told of a drag's every position, in seconds. */
export type Drag = (seconds: number, event: PointerEvent) => void;

/** A bar, or with both ends alike a moment. */
export interface Mark extends Stretch {
  kind: string;
  label: string;
  title: string;
  /** A state's place in its machine, which tells its colour from its neighbours'. */
  shade?: number;
  current?: boolean;
  /** Takes a press on it, or on a bar's end. Without this, the press scrubs. */
  press?(seconds: number, grip?: keyof Stretch): Drag | undefined;
}

export interface Lane {
  name: string;
  marks: Mark[];
  /** A button beside its name. */
  add?: { label: string; act(): void };
}

export interface Drawing {
  lanes: Lane[];
  playhead: number;
  rewound: boolean;
  /** These are hatched. */
  gaps: Stretch[];
  end: number;
  /** Makes the ruler count frames too. */
  frameRate?: number;
}

/** Gives the parent that many children, and returns them. */
function children(parent: HTMLElement, count: number, make: () => HTMLElement): HTMLElement[] {
  while (parent.children.length < count) parent.append(make());
  while (parent.children.length > count) parent.lastChild?.remove();
  return [...parent.children] as HTMLElement[];
}

export class Track {
  readonly element: HTMLElement;
  readonly slider: HTMLElement;
  /** The seconds at its left edge and across it. */
  left = 0;
  span = 6;
  mostSpan = 60;

  private readonly names = h("div", "lane-names");
  private readonly ruler = h("div", "ruler");
  private readonly rows = h("div", "lanes");
  private readonly gaps = h("div");
  private readonly future = h("div", "future");
  private readonly playhead = h("div", "playhead");
  private readonly marks = new WeakMap<Element, Mark>();
  private lanes: Lane[] = [];
  private width = 1;

  /** `moved` is told when the view has been zoomed, panned or resized. */
  constructor(label: string, scrub: Drag, moved: () => void) {
    const attributes = { class: "track", role: "slider", tabindex: 0, "aria-label": label };
    this.slider = h(
      "div",
      attributes,
      this.gaps,
      this.ruler,
      this.rows,
      this.future,
      this.playhead,
    );
    this.element = h("div", "timeline", this.names, this.slider);
    new ResizeObserver(() => {
      this.width = this.slider.clientWidth || 1;
      moved();
    }).observe(this.slider);
    onDrag(this.slider, (press) => {
      const target = press.target as HTMLElement;
      const mark = this.marks.get(target.closest(".mark") ?? target);
      const grip = target.dataset.grip as keyof Stretch | undefined;
      const drag = mark?.press ? mark.press(this.secondsUnder(press), grip) : scrub;
      if (drag === scrub) scrub(this.secondsUnder(press), press);
      return (event): void => drag?.(this.secondsUnder(event), event);
    });
    this.slider.addEventListener("wheel", (event) => this.turn(event) && moved());
  }

  /** Brings the time into view, at least that share of the width from either edge. */
  reveal(seconds: number, margin: number): void {
    this.left = clamp(this.left, seconds - this.span * (1 - margin), seconds - this.span * margin);
  }

  draw({ lanes, playhead, rewound, gaps, end, frameRate }: Drawing): void {
    const within = (seconds: number): number => clamp(this.x(seconds), 0, this.width);
    this.playhead.style.left = `${this.x(playhead)}px`;
    this.playhead.classList.toggle("rewound", rewound);
    this.future.style.left = `${within(end)}px`;
    children(this.gaps, gaps.length, () => h("div", "gap")).forEach(({ style }, i) => {
      const { start = 0, end: to = 0 } = gaps[i] ?? {};
      style.left = `${within(start)}px`;
      style.width = `${within(to) - within(start)}px`;
    });
    this.drawRuler(frameRate);
    this.nameLanes(lanes);
    lanes.forEach(({ marks }, row) =>
      this.drawMarks(marks, this.rows.children[row] as HTMLElement),
    );
  }

  private x(seconds: number): number {
    return ((seconds - this.left) / this.span) * this.width;
  }

  private secondsUnder({ clientX }: MouseEvent): number {
    return (
      this.left + ((clientX - this.slider.getBoundingClientRect().left) / this.width) * this.span
    );
  }

  /** False if the wheel is left to scroll the lanes. */
  private turn(event: WheelEvent): boolean {
    const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    const scrolls = this.element.scrollHeight > this.element.clientHeight;
    if (scrolls && !sideways && !event.ctrlKey && event.target !== this.ruler) return false;
    event.preventDefault();
    if (sideways) {
      this.left += ((event.deltaX + event.deltaY) / this.width) * this.span;
    } else {
      const pivot = this.secondsUnder(event);
      const span = clamp(this.span * 2 ** (event.deltaY / 200), LEAST_SPAN, this.mostSpan);
      this.left = pivot - ((pivot - this.left) * span) / this.span;
      this.span = span;
    }
    return true;
  }

  private drawRuler(frameRate: number | undefined): void {
    const units = frameRate ?? 1;
    const least = Math.max(
      (PIXELS_BETWEEN_TIMES / this.width) * this.span * units,
      frameRate ? 1 : 0,
    );
    const decade = 10 ** Math.floor(Math.log10(least));
    const step = (decade * ([1, 2, 5].find((factor) => factor * decade >= least) ?? 10)) / units;
    const first = Math.max(Math.floor(this.left / step), 0);
    children(this.ruler, Math.ceil(this.span / step) + 1, () => h("span")).forEach((label, i) => {
      const seconds = (first + i) * step;
      const frame = frameRate ? `f${Math.round(seconds * frameRate)} · ` : "";
      setText(label, `${frame}${Number(seconds.toFixed(frameRate ? 2 : 3))} s`);
      label.style.left = `${this.x(seconds)}px`;
    });
  }

  private nameLanes(lanes: Lane[]): void {
    const key = (of: Lane[]): string => JSON.stringify(of.map((lane) => [lane.name, lane.add]));
    const same = key(lanes) === key(this.lanes);
    this.lanes = lanes;
    if (same) return;
    this.names.replaceChildren(
      ...lanes.map((lane, i) =>
        h(
          "div",
          {},
          name(lane.name),
          lane.add && iconButton("add", lane.add.label, () => this.lanes[i]?.add?.act()),
        ),
      ),
    );
    this.rows.replaceChildren(
      ...lanes.map((lane) => h("div", { class: "lane", "data-lane": lane.name })),
    );
  }

  private drawMarks(marks: Mark[], row: HTMLElement): void {
    const visible = marks
      .filter(({ start, end }) => this.x(end) >= 0 && this.x(start) <= this.width)
      .sort((a, b) => a.start - b.start);
    const make = (): HTMLElement =>
      h("div", {}, h("i", { "data-grip": "start" }), h("span"), h("div", { "data-grip": "end" }));
    const elements = children(row, visible.length, make);
    visible.forEach((mark, i) => {
      const element = elements[i] ?? make();
      const from = Math.max(this.x(mark.start), -4);
      const isBar = mark.end > mark.start;
      const crowded = this.x(visible[i + 1]?.start ?? Infinity) - from < LABEL_ROOM;
      const classes = [
        "mark",
        isBar ? "span" : "moment",
        mark.kind,
        crowded && "crowded",
        mark.press && "pressable",
      ];
      this.marks.set(element, mark);
      setAttribute(element, "class", classes.filter(Boolean).join(" "));
      setAttribute(element, "title", mark.title);
      setAttribute(element, "aria-current", mark.current ?? false);
      setText(element.children[1] ?? element, mark.label);
      element.style.left = `${from}px`;
      element.style.width = isBar ? `${Math.min(this.x(mark.end), this.width) - from}px` : "";
      element.style.setProperty("--shade", String(mark.shade ?? 0));
    });
  }
}
