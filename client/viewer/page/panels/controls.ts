// The left panel: which character, and everything that a game could tell it.
import type { App, Panel } from "../app";
import { h, name, setText, short } from "../dom";
import type { Graph } from "../model/graph";
import { clipList } from "./clip_list";
import {
  type Control,
  lodControl,
  maskControl,
  montageControl,
  parameterControl,
  snapshotButton,
  triggerButton,
  variableReadout,
} from "./control_groups";

function section(title: string, ...children: HTMLElement[]): HTMLDetailsElement {
  const attributes = { open: true, hidden: children.length === 0, "aria-label": title };
  return h("details", attributes, h("summary", {}, title), ...children);
}

function chips(buttons: HTMLElement[]): HTMLElement[] {
  return buttons.length > 0 ? [h("div", "chips", ...buttons)] : [];
}

export class Controls implements Panel {
  readonly element: HTMLElement;
  private readonly picker = h("select", { "aria-label": "Character" });
  private readonly count = h("span", "name");
  private readonly cast = section("Characters", h("label", "row", this.count, this.picker));
  private readonly groups = h("div");
  private readonly curveList = h("div");
  private readonly curves = section("Curves", this.curveList);
  private controls: Control[] = [];
  private graph?: Graph;
  private listed = "";

  constructor(private readonly app: App) {
    this.picker.addEventListener("change", () => app.playback.select(this.picker.value));
    this.element = h(
      "aside",
      { class: "controls", "aria-label": "Controls" },
      this.cast,
      this.groups,
      this.curves,
    );
  }

  update(): void {
    const { character, shown } = this.app.session;
    this.listCharacters();
    if (character && character.graph !== this.graph) this.build(character.graph);
    this.groups.classList.toggle("unknown", !shown?.inspection);
    if (shown?.inspection) for (const control of this.controls) control.show(shown.inspection);
    this.listCurves(shown?.curves ?? []);
  }

  private listCharacters(): void {
    const { shown, selected, isMatch } = this.app.session;
    const ids = shown?.characters.map(({ id }) => id) ?? [];
    this.cast.hidden = ids.length < 2 && !isMatch;
    setText(this.count, `${ids.length.toLocaleString("en")} present`);
    ids.sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
    if (this.listed !== ids.join()) {
      this.listed = ids.join();
      this.picker.replaceChildren(
        ...ids.map((id) => h("option", { value: id }, `Character ${id}`)),
      );
    }
    if (this.picker.value !== selected) this.picker.value = selected ?? "";
  }

  private listCurves(curves: { name: string; value: number }[]): void {
    this.curves.hidden = curves.length === 0;
    const rows = this.curveList.children;
    if (
      rows.length !== curves.length ||
      curves.some((curve, i) => rows[i]?.firstChild?.textContent !== curve.name)
    ) {
      this.curveList.replaceChildren(
        ...curves.map((curve) => h("div", "row readout", name(curve.name), h("span", "value"))),
      );
    }
    curves.forEach(({ value }, i) => {
      const cell = rows[i]?.lastElementChild;
      if (cell) setText(cell, short(value));
    });
  }

  private build(graph: Graph): void {
    const { app } = this;
    const { parameters, variables, montages, lods } = graph.info.source;
    this.graph = graph;
    this.controls = [];
    const group = (title: string, controls: Control[]): HTMLElement => {
      this.controls.push(...controls);
      return section(title, ...controls.map(({ element }) => element));
    };
    if (app.session.overview?.kind === "asset") {
      const none = section("Clips", h("p", "note", "There are none, so this is the rest pose."));
      this.groups.replaceChildren(
        parameters.length > 0 ? group("Clips", [clipList(app, graph)]) : none,
      );
      return;
    }
    const values = parameters.filter(({ trigger }) => !trigger);
    const triggers = parameters.filter(({ trigger }) => trigger);
    const snapshots = new Set(graph.nodes.flatMap((node) => node.pose_snapshot?.name ?? []));
    this.groups.replaceChildren(
      group(
        "Parameters",
        values.map((parameter) => parameterControl(app, graph, parameter)),
      ),
      section("Triggers", ...chips(triggers.map((trigger) => triggerButton(app, trigger)))),
      group(
        "Montages",
        montages.map((montage) => montageControl(app, montage)),
      ),
      group(
        "Masks",
        graph.masks.map((mask) => maskControl(app, mask)),
      ),
      section(
        "Pose snapshots",
        ...chips([...snapshots].map((label) => snapshotButton(app, label))),
      ),
      group(
        "Variables",
        variables.map((variable) => variableReadout(variable.name, variable.expression)),
      ),
      group("Detail", lods.length > 0 ? [lodControl(app, graph)] : []),
    );
  }
}
