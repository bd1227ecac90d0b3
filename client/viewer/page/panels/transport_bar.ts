// Play, pause, step and speed, and where in time the page stands.
import type { App, Panel } from "../app";
import { button, h, setAttribute, setText } from "../dom";
import { icon, iconButton } from "../icons";
import { onKey } from "../keys";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2];

export class TransportBar implements Panel {
  readonly element: HTMLElement;
  private readonly play: HTMLButtonElement;
  private readonly restart: HTMLButtonElement;
  private readonly present: HTMLButtonElement;
  private readonly speeds: HTMLButtonElement[];
  private readonly seconds = h("span", "seconds");
  private readonly tick = h("span", "tick");
  private readonly rewound = h("span", "rewound");
  private readonly hint = h("span", "hint");

  constructor(private readonly app: App) {
    const { playback } = app;
    const togglePlay = (): void => playback.togglePlay();
    const goLive = (): void => playback.goLive();
    this.play = button(
      { class: "icon-button primary", title: "Play or pause (Space)" },
      togglePlay,
    );
    this.restart = iconButton("restart", "Start over", () => playback.restart());
    this.present = button(
      { class: "chip present", title: "Return to the present (End)" },
      goLive,
      "Live",
    );
    this.speeds = SPEEDS.map((speed) =>
      button(
        {},
        () => {
          playback.setSpeed(speed);
          app.changed();
        },
        `${speed}×`,
      ),
    );
    onKey(" ", togglePlay);
    onKey("End", goLive);
    onKey("ArrowLeft", ({ shiftKey }) => playback.step(shiftKey ? -10 : -1));
    onKey("ArrowRight", ({ shiftKey }) => playback.step(shiftKey ? 10 : 1));
    this.element = h(
      "div",
      "transport",
      this.restart,
      iconButton("back", "One tick back", () => playback.step(-1), "←"),
      this.play,
      iconButton("forward", "One tick on", () => playback.step(1), "→"),
      this.seconds,
      this.tick,
      this.rewound,
      this.hint,
      h("div", { class: "segments", role: "group", "aria-label": "Speed" }, ...this.speeds),
      this.present,
    );
  }

  update(): void {
    const { playback, session } = this.app;
    const { shown, frame, clock, isMatch } = session;
    const label = playback.playing ? "Pause" : "Play";
    if (this.play.getAttribute("aria-label") !== label) {
      this.play.setAttribute("aria-label", label);
      this.play.replaceChildren(icon(playback.playing ? "pause" : "play"));
    }
    this.restart.hidden = isMatch;
    setAttribute(this.present, "aria-pressed", playback.live);
    this.speeds.forEach((control, i) => {
      setAttribute(control, "aria-pressed", SPEEDS[i] === playback.speed);
      control.disabled = isMatch && playback.live;
    });
    if (!shown || !frame) return;
    const seconds = clock.secondsAt(shown.tick);
    const ago = clock.secondsAt(frame.latest_tick) - seconds;
    const tick = playback.playing ? Math.ceil(shown.tick) : Number(shown.tick.toFixed(2));
    setText(this.seconds, `${seconds.toFixed(2)} s`);
    setText(this.tick, `tick ${tick}`);
    setText(this.rewound, playback.cursor === undefined ? "" : `${ago.toFixed(2)} s back`);
    const rewinding =
      shown.tick < session.oldestTick
        ? "Beyond the session's history: poses, but no rays"
        : "Click in the scene to fire a ray at this tick";
    setText(this.hint, playback.cursor === undefined ? "Drag the timeline to rewind" : rewinding);
  }
}
