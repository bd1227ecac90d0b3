import type { App } from "../app";
import { button, h, name, setAttribute, setShare } from "../dom";
import { icon } from "../icons";
import { detail } from "../messages";
import type { Graph } from "../model/graph";
import { type Control, targetOf } from "./control_groups";

const MOST_UNFILTERED = 15;

/** For assets without a graph: a button for each clip, which sets the parameter that selects it. */
export function clipList(app: App, graph: Graph): Control {
  const { clips } = graph.info.rig;
  const buttons = clips.map((clip, number) =>
    button(
      "play",
      () => app.playback.order({ set: { parameters: [{ name: "clip", number }] } }, "clip"),
      icon("play"),
      name(clip.name),
      h("span", { class: "value", "aria-hidden": "true" }, `${clip.duration.toFixed(2)} s`),
    ),
  );
  const filter = h("input", {
    type: "search",
    placeholder: "Filter",
    "aria-label": "Filter the clips",
  });
  filter.addEventListener("input", () => {
    const wanted = filter.value.toLowerCase();
    buttons.forEach((clip, i) => (clip.hidden = !clips[i]?.name.toLowerCase().includes(wanted)));
  });
  return {
    element: h("div", "clips", clips.length > MOST_UNFILTERED && filter, ...buttons),
    show(inspection): void {
      const chosen = Number(targetOf(inspection, "clip"));
      const player = inspection.nodes.find(({ id }) => id === clips[chosen]?.name)?.children[0];
      const share =
        Number(detail(player?.details, "time")) / Number(detail(player?.details, "length"));
      buttons.forEach((clip, i) => {
        setAttribute(clip, "aria-current", i === chosen);
        setShare(clip, i === chosen ? share : 0);
      });
    },
  };
}
