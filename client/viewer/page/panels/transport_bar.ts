// Play, pause, step and speed, and where in time the page stands.
import { type App, type Panel, pictureOf, playerOf } from "../app";
import { button, durationText, h, setAttribute, setText, tickText } from "../dom";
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
  private readonly rate = h("input", {
    type: "number",
    min: 1,
    max: 1000,
    step: "any",
    "aria-label": "Frames a second",
  });

  constructor(private readonly app: App) {
    const togglePlay = (): void => playerOf(app).togglePlay();
    const toEnd = (): void => playerOf(app).toEnd();
    const step = (count: number): void => playerOf(app).step(count);
    this.play = button(
      { class: "icon-button primary", title: "Play or pause (Space)" },
      togglePlay,
    );
    this.restart = iconButton("restart", "Start over", () => playerOf(app).restart());
    this.present = button(
      { class: "chip present", title: "Return to the present (End)" },
      toEnd,
      "Live",
    );
    this.speeds = SPEEDS.map((speed) => {
      const choose = (): void => {
        playerOf(app).setSpeed(speed);
        app.changed();
      };
      return button({}, choose, `${speed}×`);
    });
    this.rate.addEventListener("change", () => {
      if (this.rate.value !== "" && this.rate.checkValidity())
        app.clips.setFrameRate(this.rate.valueAsNumber);
      this.rate.blur();
      app.changed();
    });
    onKey(" ", togglePlay);
    onKey("Home", () => playerOf(app).toStart());
    onKey("End", toEnd);
    onKey("ArrowLeft", ({ shiftKey }) => step(shiftKey ? -10 : -1));
    onKey("ArrowRight", ({ shiftKey }) => step(shiftKey ? 10 : 1));
    this.element = h(
      "div",
      "transport",
      this.restart,
      iconButton("back", "One step back", () => step(-1), "←"),
      this.play,
      iconButton("forward", "One step on", () => step(1), "→"),
      this.seconds,
      this.tick,
      h("label", "rate of-clip", this.rate, "fps"),
      this.rewound,
      this.hint,
      h("div", { class: "segments", role: "group", "aria-label": "Speed" }, ...this.speeds),
      this.present,
    );
  }

  update(): void {
    const { playback, session, clips } = this.app;
    const { playing, speed } = playerOf(this.app);
    const label = playing ? "Pause" : "Play";
    if (this.play.getAttribute("aria-label") !== label) {
      this.play.setAttribute("aria-label", label);
      this.play.replaceChildren(icon(playing ? "pause" : "play"));
    }
    this.restart.hidden = session.isMatch;
    this.present.hidden = clips.active || session.isRecorded;
    setAttribute(
      this.present,
      "aria-pressed",
      playback.live && /^(live|quiet)?$/.test(session.frame?.link ?? ""),
    );
    this.speeds.forEach((control, i) => {
      setAttribute(control, "aria-pressed", SPEEDS[i] === speed);
      control.disabled = session.isMatch && playback.live;
    });
    const at = pictureOf(this.app)?.at;
    if (!at || !session.frame) return;
    const tick = tickText(playing ? Math.floor(at.tick) : at.tick);
    const back =
      !clips.active &&
      !session.isRecorded &&
      playback.cursor !== undefined &&
      at.tick < session.frame.last.tick;
    setText(this.seconds, `${at.seconds.toFixed(clips.active ? 3 : 2)} s`);
    setText(
      this.tick,
      clips.active
        ? `frame ${tick} of ${tickText(clips.duration * clips.frameRate)}`
        : `tick ${tick}`,
    );
    setText(
      this.rewound,
      back ? `${durationText(session.frame.last.seconds - at.seconds)} back` : "",
    );
    if (document.activeElement !== this.rate) this.rate.value = String(clips.frameRate);
    if (clips.active) setText(this.hint, "");
    else
      setText(
        this.hint,
        playback.cursor
          ? "Click in the scene to fire a ray at this tick"
          : "Drag the timeline to rewind",
      );
  }
}
