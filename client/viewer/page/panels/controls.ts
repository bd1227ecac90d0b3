// The left panel: which character or clip, and everything that a game could tell a character.
import { type App, type Panel, pictureOf } from "../app";
import { button, h, name, setAttribute, setText, short } from "../dom";
import type { Graph } from "../model/graph";
import { ClipList } from "./clip_list";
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
import { toggle } from "./inputs";
import { Rebuilt, filtered, section } from "./lists";

function chips(buttons: HTMLElement[]): HTMLElement[] {
  return buttons.length > 0 ? [h("div", "chips", ...buttons)] : [];
}

export class Controls implements Panel {
  readonly element: HTMLElement;
  private readonly tabs: HTMLElement;
  private readonly picker = h("select", { "aria-label": "Character" });
  private readonly count = h("span", "name");
  private readonly cast = section("Characters", h("label", "row", this.count, this.picker));
  private readonly caveat = h("p", "caveat");
  private readonly groups = new Rebuilt();
  private readonly clips: ClipList;
  private readonly meshes = new Rebuilt();
  private readonly curves = new Rebuilt();
  private controls: Control[] = [];
  private listed = "";

  constructor(private readonly app: App) {
    this.clips = new ClipList(app);
    this.clips.element.classList.add("of-clip");
    this.picker.addEventListener("change", () => app.playback.select(this.picker.value));
    const tab = (label: string, clips: boolean): HTMLElement =>
      button({}, () => app.clips.show(clips), label);
    this.tabs = h("div", "segments tabs", tab("Graph", false), tab("Clips", true));
    this.element = h(
      "aside",
      { class: "controls", "aria-label": "Controls" },
      this.tabs,
      h("div", "of-session", this.cast, this.caveat, this.groups.element),
      this.clips.element,
      this.meshes.element,
      this.curves.element,
    );
  }

  update(): void {
    const { session, clips } = this.app;
    this.tabs.hidden = !session.hasClips || session.overview?.kind === "asset";
    [...this.tabs.children].forEach((tab, i) =>
      setAttribute(tab, "aria-pressed", clips.active === (i === 1)),
    );
    if (clips.active) this.clips.update();
    else this.showCharacter();
    this.listMeshes();
    this.listCurves();
  }

  private showCharacter(): void {
    const { character, inspection } = this.app.session;
    this.listCharacters();
    if (character) this.groups.update([character.graph], () => this.build(character.graph));
    this.groups.element.classList.toggle("unknown", !inspection);
    if (inspection) for (const control of this.controls) control.show(inspection);
    setText(this.caveat, this.caveatText());
  }

  /** Says why the controls are blank, or that they are not of the very instant on show. */
  private caveatText(): string {
    const { shown, selected, character, inspection } = this.app.session;
    if (!shown || selected === undefined) return "";
    if (!shown.characters.some(({ id }) => id === selected))
      return `Character ${selected} is not here at this tick.`;
    if (character?.id !== selected) return "";
    if (!inspection) return "Only poses are known of this tick.";
    const earlier = !this.app.playback.playing && Number(inspection.tick) < shown.at.tick;
    return earlier ? `Values as of tick ${inspection.tick}` : "";
  }

  private listCharacters(): void {
    const { shown, selected, hasClips } = this.app.session;
    const present = shown?.characters.map(({ id }) => id) ?? [];
    const ids = [...new Set([...present, ...(selected === undefined ? [] : [selected])])];
    this.cast.hidden = ids.length < 2 && hasClips;
    setText(this.count, `${present.length.toLocaleString("en")} present`);
    ids.sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
    if (this.listed !== ids.join()) {
      this.listed = ids.join();
      this.picker.replaceChildren(
        ...ids.map((id) => h("option", { value: id }, `Character ${id}`)),
      );
    }
    if (this.picker.value !== selected) this.picker.value = selected ?? "";
  }

  private listMeshes(): void {
    const { app } = this;
    this.meshes.update([app.session.skins], () => {
      const names = new Set(
        app.session.skins.flatMap(({ meshes }) => meshes.map((mesh) => mesh.name)),
      );
      const switches = [...names].map((mesh) => {
        const input = toggle(mesh || "Unnamed", (on) => {
          app.hiddenMeshes[on ? "delete" : "add"](mesh);
          app.changed();
        });
        input.show(!app.hiddenMeshes.has(mesh));
        return input.element;
      });
      return [section("Meshes", ...(names.size > 1 ? filtered("Meshes", switches) : []))];
    });
  }

  private listCurves(): void {
    const curves = pictureOf(this.app)?.selected?.curves ?? [];
    const names = curves.map((curve) => curve.name);
    const row = (curve: string): HTMLElement =>
      h("div", "row readout", name(curve), h("span", "value"));
    this.curves.update(names, () => [section("Curves", ...filtered("Curves", names.map(row)))]);
    this.curves.element
      .querySelectorAll(".value")
      .forEach((cell, i) => setText(cell, short(curves[i]?.value ?? 0)));
  }

  private build(graph: Graph): HTMLElement[] {
    const { app } = this;
    const { parameters, variables, montages, lods } = graph.info.source;
    this.controls = [];
    const group = (title: string, controls: Control[]): HTMLElement => {
      this.controls.push(...controls);
      return section(
        title,
        ...filtered(
          title,
          controls.map(({ element }) => element),
        ),
      );
    };
    const values = parameters.filter(({ trigger }) => !trigger);
    const triggers = parameters.filter(({ trigger }) => trigger);
    const snapshots = new Set(graph.nodes.flatMap((node) => node.pose_snapshot?.name ?? []));
    return [
      group(
        "Parameters",
        values.map((parameter) => parameterControl(app, graph, parameter)),
      ),
      section(
        "Triggers",
        ...chips(
          filtered(
            "Triggers",
            triggers.map((trigger) => triggerButton(app, trigger)),
          ),
        ),
      ),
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
    ];
  }
}
