// The top bar: what is shown, whether all is well, and help.
import type { App, Panel } from "../app";
import { button, counted, h, setAttribute, setText } from "../dom";
import { iconButton } from "../icons";
import { onKey } from "../keys";
import type { Frame } from "../protocol";
import type { Problems } from "./problems";

const HELP: [string, string][] = [
  ["Drag", "Orbit; with the right button, pan"],
  ["Wheel", "Zoom the scene, the graph or the timeline"],
  ["Click", "Fire a ray at the tick that is shown; on a clip, select a hitbox"],
  ["Space", "Play or pause"],
  ["← →", "One tick or frame back or on; with Shift, ten"],
  ["Home End", "Go to the start; return to the present"],
  ["[ ]", "The shot before, and the next"],
  ["F", "Frame the character; with Shift, everyone"],
  ["M B H P", "Mesh, bones, hitboxes, path"],
  ["C", "Let the camera follow"],
  ["Esc", "Clear the shot"],
];

/** A match's status, as a tone and a text. */
const LINKS: Record<Frame["link"], [string, string]> = {
  "": ["idle", ""],
  connecting: ["idle", "Connecting"],
  live: ["good", "Live · read only"],
  quiet: ["idle", "Live · no new ticks"],
  reconnecting: ["warn", "Reconnecting"],
  offline: ["bad", "Offline"],
  ended: ["idle", "Ended"],
};

function helpDialog(): HTMLDialogElement {
  const dialog = h("dialog", { class: "help card", "aria-label": "Help" });
  dialog.append(
    h(
      "header",
      {},
      h("h2", {}, "Controls"),
      iconButton("close", "Close", () => dialog.close()),
    ),
    h(
      "dl",
      {},
      ...HELP.flatMap(([keys, use]) => [h("dt", {}, h("kbd", {}, keys)), h("dd", {}, use)]),
    ),
    h("a", { href: "licenses.txt", target: "_blank" }, "Third-party licences"),
  );
  return dialog;
}

export class Header implements Panel {
  readonly element: HTMLElement;
  private readonly title = h("h1");
  private readonly subtitle = h("span", "subtitle");
  private readonly status: HTMLButtonElement;

  constructor(
    private readonly app: App,
    problems: Problems,
  ) {
    this.status = button("status", () => problems.toggle());
    const help = helpDialog();
    onKey("?", () => help.showModal());
    this.element = h(
      "header",
      "top",
      h("span", "brand", h("img", { src: "icon.svg", alt: "" }), "Posewire"),
      this.title,
      this.subtitle,
      this.status,
      iconButton("help", "Help", () => help.showModal(), "?"),
      help,
    );
  }

  update(): void {
    const { overview } = this.app.session;
    setText(this.title, overview?.title ?? "");
    setText(this.subtitle, overview?.subtitle ?? "");
    const title = overview ? `${overview.title} · Posewire` : "Posewire";
    if (document.title !== title) document.title = title;
    const [tone, text] = this.verdict();
    setAttribute(this.status, "data-tone", tone);
    setText(this.status, text);
  }

  private verdict(): [string, string] {
    const { overview, frame, isMatch, isRecorded, outdated } = this.app.session;
    if (this.app.playback.lost) return ["bad", "Disconnected"];
    if (!overview || !frame) return ["idle", "Loading"];
    const notes = overview.notes.length > 0 ? ` · ${counted(overview.notes.length, "note")}` : "";
    if (isMatch) {
      const [tone, text] =
        frame.playing || frame.trouble ? LINKS[frame.link] : ["warn", "Paused here only"];
      return [tone, text + notes];
    }
    const errors = overview.problems.filter((problem) => !problem.warning).length;
    if (errors > 0) return ["bad", counted(errors, "error")];
    const warnings =
      overview.problems.length + overview.notes.filter((note) => note.startsWith("warning")).length;
    if (warnings > 0) return ["warn", counted(warnings, "warning")];
    if (isRecorded) return ["good", `Read only${notes}`];
    if (outdated && !this.app.clips.active) return ["warn", "Reloaded · not at this tick"];
    return ["good", `${frame.revision > 1 ? "Reloaded" : "Reloads on save"}${notes}`];
  }
}
