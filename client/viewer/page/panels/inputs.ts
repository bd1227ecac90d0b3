// Controls that show the engine's value until the user takes hold of them.
import { h, name, setShare, short } from "../dom";
import type { Range } from "../model/ranges";

/** Milliseconds for which a control keeps what the user chose, while that reaches the engine. */
const HELD_FOR = 500;

export interface Input<Value> {
  element: HTMLElement;
  show(value: Value): void;
}

/** Gives a function that passes values on to `show`, but not just after the user changed the element. */
export function unlessHeld<Value>(
  element: HTMLElement,
  show: (value: Value) => void,
): (value: Value) => void {
  let latest: Value;
  let timer: number | undefined;
  element.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      timer = undefined;
      if (latest !== undefined) show(latest);
    }, HELD_FOR);
  });
  return (value) => {
    latest = value;
    if (timer === undefined) show(value);
  };
}

export interface SliderOptions extends Range {
  whole?: boolean;
  /** A number typed beyond the range widens it, unless the range is fixed. */
  fixed?: boolean;
  /** What it is called beyond its own row. Default: its label. */
  fullName?: string;
}

export function slider(
  label: string,
  options: SliderOptions,
  change: (value: number) => void,
): Input<number> {
  const { fullName = label, whole, fixed } = options;
  let { least, most } = options;
  const step = whole ? 1 : "any";
  const range = h("input", { type: "range", step, "aria-label": `${fullName} slider` });
  const field = h("input", { type: "number", step, "aria-label": fullName });
  const element = h("div", "slider", name(label), field, range);
  const draw = (value: number): void => {
    [least, most] = fixed ? [least, most] : [Math.min(least, value), Math.max(most, value)];
    Object.assign(range, { min: least, max: most, value });
    setShare(range, (value - least) / (most - least));
    range.style.setProperty("--zero", String(Math.max(-least / (most - least), 0) || 0));
    if (document.activeElement !== field) field.value = short(value, whole ? 10 : 4);
  };
  range.addEventListener("input", () => {
    // To a hundredth of the range or finer, in round numbers.
    const grain = whole ? 1 : 10 ** Math.floor(Math.log10((most - least) / 100));
    const value = Number(short(Math.round(range.valueAsNumber / grain) * grain, 10));
    draw(value);
    change(value);
  });
  field.addEventListener("change", () => {
    if (!Number.isFinite(field.valueAsNumber)) return;
    change(field.valueAsNumber);
  });
  field.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") field.blur();
  });
  let drawn: number | undefined;
  element.addEventListener("input", () => (drawn = undefined));
  field.addEventListener("blur", () => (drawn = undefined));
  const show = unlessHeld(element, (value: number) => {
    if (value !== drawn && Number.isFinite(value)) draw((drawn = value));
  });
  return { element, show };
}

export function toggle(label: string, change: (value: boolean) => void): Input<boolean> {
  const box = h("input", { type: "checkbox", role: "switch" });
  box.addEventListener("change", () => change(box.checked));
  const element = h("label", "row", name(label), box);
  return { element, show: unlessHeld(box, (value: boolean) => (box.checked = value)) };
}

export function chooser(
  label: string,
  choices: string[],
  change: (index: number) => void,
): Input<number> {
  const select = h(
    "select",
    { "aria-label": label },
    ...choices.map((choice) => h("option", {}, choice)),
  );
  select.addEventListener("change", () => change(select.selectedIndex));
  const show = unlessHeld(select, (index: number) => {
    if (select.selectedIndex !== index) select.selectedIndex = index;
  });
  return { element: h("label", "row", name(label), select), show };
}
