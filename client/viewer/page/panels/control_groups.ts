// The controls that a graph calls for, each as an element and a way to keep it current.
import { type App, paintedMask } from "../app";
import { button, clamp, h, name, setAttribute, setShare, setText, short } from "../dom";
import { icon, iconButton } from "../icons";
import { type Inspection, type Montage, type Parameter, detail } from "../messages";
import type { Graph } from "../model/graph";
import { choicesOf, rangeOf } from "../model/ranges";
import type { Mask } from "../protocol";
import { type Input, chooser, slider, toggle } from "./inputs";

export type Control = Input<Inspection>;

/** What was last set, which a smoothed parameter is still on its way to. */
function targetOf(inspection: Inspection, parameter: string): string {
  return detail(inspection.values, parameter)?.split(" toward ").at(-1) ?? "";
}

function reading<Value>(input: Input<Value>, read: (inspection: Inspection) => Value): Control {
  return { element: input.element, show: (inspection) => input.show(read(inspection)) };
}

/** A match or a recording can only be watched. */
function lockable(app: App, element: HTMLElement): HTMLElement {
  return h("fieldset", { disabled: !app.session.hasClips }, element);
}

function vectorControl(app: App, parameter: Parameter): Control {
  const vector = { x: 0, y: 0, z: 0, ...parameter.vector };
  const reach = Math.max(2, 2 * Math.ceil(Math.hypot(vector.x, vector.y, vector.z)));
  const axes = (["x", "y", "z"] as const).map((axis) => {
    const range = { least: -reach, most: reach, fullName: `${parameter.name} ${axis}` };
    const input = slider(axis, range, (value) => {
      vector[axis] = value;
      const set = { parameters: [{ name: parameter.name, vector: { ...vector } }] };
      app.playback.order({ set }, parameter.name);
    });
    return { axis, input };
  });
  return {
    element: h("div", "vector", name(parameter.name), ...axes.map(({ input }) => input.element)),
    show(inspection): void {
      const parts = targetOf(inspection, parameter.name).slice(1, -1).split(",").map(Number);
      axes.forEach(({ axis, input }, i) => input.show((vector[axis] = parts[i] ?? 0)));
    },
  };
}

function plainControl(app: App, graph: Graph, parameter: Parameter): Control {
  const label = parameter.name;
  const set = (number: number): void => {
    app.playback.order({ set: { parameters: [{ name: label, number }] } }, label);
  };
  if (parameter.bool !== undefined) {
    const input = toggle(label, (on) => set(Number(on)));
    return reading(input, (inspection) => targetOf(inspection, label) === "true");
  }
  const whole = parameter.int !== undefined;
  const choices = whole ? choicesOf(graph, label) : undefined;
  const value = (inspection: Inspection): number => Number(targetOf(inspection, label));
  if (choices) {
    const input = chooser(label, choices, set);
    return reading(input, (inspection) => clamp(value(inspection), 0, choices.length - 1));
  }
  if (parameter.angle !== undefined)
    return reading(slider(label, { least: -180, most: 180 }, set), value);
  const { least, most } = rangeOf(graph, label, parameter.float ?? parameter.int ?? 0);
  const range = whole
    ? { least: Math.floor(least), most: Math.max(Math.ceil(most), 4), whole }
    : { least, most };
  return reading(slider(label, range, set), value);
}

export function parameterControl(app: App, graph: Graph, parameter: Parameter): Control {
  const control = parameter.vector
    ? vectorControl(app, parameter)
    : plainControl(app, graph, parameter);
  return { ...control, element: lockable(app, control.element) };
}

export function triggerButton(app: App, { name: label }: Parameter): HTMLElement {
  const fire = (): void => {
    app.playback.order({ set: { parameters: [{ name: label, boolean: true }] } });
  };
  return button(
    { class: "chip", disabled: !app.session.hasClips },
    fire,
    icon("bolt"),
    name(label),
  );
}

export function snapshotButton(app: App, label: string): HTMLElement {
  const take = (): void => app.playback.order({ take_pose_snapshot: { name: label } });
  return button({ class: "chip", disabled: !app.session.hasClips }, take, name(label));
}

export function montageControl(app: App, { name: label, sections }: Montage): Control {
  const { playback } = app;
  const time = h("span", { class: "value", "aria-hidden": "true" });
  const start = (): void => playback.order({ play_montage: { name: label } });
  const play = button("play", start, icon("play"), name(label), time);
  const stop = iconButton("stop", `Stop ${label}`, () =>
    playback.order({ stop_montage: { name: label } }),
  );
  const jumps = sections.map(({ name: section }) =>
    button(
      "chip",
      () => {
        playback.order(
          stop.disabled
            ? { play_montage: { name: label, section } }
            : { jump_to_section: { montage: label, section } },
        );
      },
      name(section),
    ),
  );
  const row = h("div", "montage", play, stop, jumps.length > 0 && h("div", "chips", ...jumps));
  return {
    element: lockable(app, row),
    show({ montages }): void {
      const playing = montages.findLast((montage) => montage.name === label);
      stop.disabled = playing?.stopped ?? true;
      setShare(play, playing?.weight ?? 0);
      setText(time, playing ? `${playing.time.toFixed(2)} s` : "");
      jumps.forEach((jump, i) => {
        setAttribute(jump, "aria-current", sections[i]?.name === playing?.section);
      });
    },
  };
}

export function maskControl(app: App, mask: Mask): Control {
  const { node, index, input, driver } = mask;
  const fullName = `${node} mask ${index}`;
  const weight = slider(input, { least: 0, most: 1, fixed: true, fullName }, (value) => {
    app.playback.order({ set_mask_weight: { node, mask: index, weight: value } }, fullName);
  });
  const paint = iconButton("paint", `Colour the bones by ${fullName}`, () => {
    app.painted = paintedMask(app) === mask ? undefined : mask;
    app.changed();
  });
  const note = h("p", "note");
  const locked = h(
    "fieldset",
    { disabled: !app.session.hasClips || driver !== undefined },
    weight.element,
  );
  return {
    element: h("div", "mask", paint, locked, note),
    show({ nodes }): void {
      const child = nodes.find(({ id }) => id === node)?.children[index + 1];
      weight.show(Number(detail(child?.details, "commanded") ?? child?.weight));
      const off = detail(child?.details, "off");
      const pending = detail(child?.details, "pending");
      const why =
        (off && `Off: ${off}`) ?? (pending && `Waits: ${pending}`) ?? (driver && `= ${driver}`);
      setText(note, why ?? fullName);
      setAttribute(note, "title", why ?? "");
      setAttribute(paint, "aria-pressed", paintedMask(app) === mask);
    },
  };
}

export function lodControl(app: App, graph: Graph): Control {
  const names = ["full", ...graph.info.source.lods.map((lod) => lod.name)];
  const input = chooser("Level of detail", names, (i) => {
    app.playback.order({ set_lod: { name: names[i] ?? "" } }, "level of detail");
  });
  return {
    ...reading(input, ({ lod }) => names.indexOf(lod)),
    element: lockable(app, input.element),
  };
}

export function variableReadout(label: string, expression: string): Control {
  const value = h("span", "value");
  return {
    element: h("div", { class: "row readout", title: expression }, h("span", "name", label), value),
    show({ values }): void {
      const text = detail(values, label) ?? "";
      setText(
        value,
        text.replace(/-?\d+\.\d+/g, (number) => short(Number(number))),
      );
    },
  };
}
