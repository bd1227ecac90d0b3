// The key to a mask's colours, and each bone that it covers.
import { type App, type Panel, paintedMask } from "../app";
import { h, name } from "../dom";
import { iconButton } from "../icons";
import type { Mask } from "../protocol";
import { WEIGHT_STOPS, weightColour } from "../scene/colours";

function boneRow(bone: string, weight: number): HTMLElement {
  const swatch = h("i");
  swatch.style.background = weightColour(weight).getStyle();
  return h("li", {}, swatch, name(bone), h("span", "value", weight.toFixed(2)));
}

export class MaskLegend implements Panel {
  readonly element = h("section", {
    class: "legend card",
    "aria-label": "Mask weights",
    hidden: true,
  });
  private shown?: Mask;

  constructor(private readonly app: App) {}

  update(): void {
    const { app } = this;
    const mask = paintedMask(app);
    this.element.hidden = !mask;
    if (!mask || mask === this.shown) return;
    this.shown = mask;
    const ramp = h("i");
    ramp.style.background = `linear-gradient(to right, ${WEIGHT_STOPS.join()})`;
    const bones = app.session.character?.graph.bones ?? [];
    const close = (): void => {
      app.painted = undefined;
      app.changed();
    };
    this.element.replaceChildren(
      h(
        "header",
        {},
        h("h2", {}, `${mask.node} mask ${mask.index}`),
        iconButton("close", "Stop colouring", close),
      ),
      h("p", "ramp", "0", ramp, "1"),
      h(
        "ul",
        {},
        ...mask.weights.flatMap((weight, i) => (weight > 0 ? boneRow(bones[i] ?? "", weight) : [])),
      ),
    );
  }
}
