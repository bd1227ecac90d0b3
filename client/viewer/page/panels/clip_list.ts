// A button for each clip of a graph and its rig.
import type { App, Panel } from "../app";
import { button, h, name, setAttribute, setShare } from "../dom";
import { icon } from "../icons";
import type { Graph } from "../model/graph";
import { Rebuilt, filtered, section } from "./lists";

export class ClipList implements Panel {
  private readonly list = new Rebuilt();
  readonly element = this.list.element;
  private buttons: HTMLElement[] = [];

  constructor(private readonly app: App) {}

  update(): void {
    const { shown } = this.app.clips;
    if (!shown) return;
    const { graph, duration } = shown.clip;
    this.list.update(
      graph.clips.map((clip) => `${clip} ${graph.durationOf(clip)}`),
      () => this.build(graph),
    );
    this.buttons.forEach((control, i) => {
      const current = graph.clips[i] === shown.clip.name;
      setAttribute(control, "aria-current", current);
      setShare(control, current ? shown.at.seconds / duration : 0);
    });
  }

  private build(graph: Graph): HTMLElement[] {
    this.buttons = graph.clips.map((clip) => {
      const seconds = graph.durationOf(clip);
      const length = h(
        "span",
        { class: "value", "aria-hidden": "true" },
        seconds !== undefined && `${seconds.toFixed(2)} s`,
      );
      return button("play", () => this.app.clips.choose(clip), icon("play"), name(clip), length);
    });
    const none = h("p", "note", "There are none, so this is the rest pose.");
    return [
      section(
        "Clips",
        this.buttons.length > 0 ? h("div", "clips", ...filtered("Clips", this.buttons)) : none,
      ),
    ];
  }
}
