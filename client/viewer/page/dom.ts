// Building elements. Strings only ever become text nodes, so no name in a file can be markup.

type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined>;

function fill<Made extends Element>(made: Made, attributes: Attributes, children: Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    made.setAttribute(name, value === true ? "" : String(value));
  }
  made.append(...children.filter((child) => child !== undefined && child !== false));
  return made;
}

/** A string in place of the attributes is the class. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const all = typeof attributes === "string" ? { class: attributes } : attributes;
  return fill(document.createElement(tag), all, children);
}

export function svg(tag: string, attributes: Attributes, ...children: Child[]): SVGElement {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(
  attributes: Attributes | string,
  act: () => void,
  ...children: Child[]
): HTMLButtonElement {
  const made = h("button", attributes, ...children);
  made.addEventListener("click", act);
  return made;
}

/** Text that may be cut short, and is shown whole under the pointer. */
export function name(text: string, kind = "name"): HTMLElement {
  return h("span", { class: kind, title: text }, text);
}

// These leave the page alone if nothing changes, since they run at every frame.

export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function setAttribute(element: Element, attribute: string, value: string | boolean): void {
  const text = String(value);
  if (element.getAttribute(attribute) !== text) element.setAttribute(attribute, text);
}

/** Sets `--share`, from 0 to 1, which the styles turn into a width or a strength. */
export function setShare(element: HTMLElement | SVGElement, share: number): void {
  element.style.setProperty("--share", clamp(share || 0, 0, 1).toFixed(3));
}

type DragMove = (event: PointerEvent) => void;

/** `begin` takes a press on the element, and gives what is then told of each move of the drag. */
export function onDrag(element: HTMLElement, begin: (press: PointerEvent) => DragMove): void {
  let move: DragMove | undefined;
  let pressed = { x: 0, y: 0 };
  element.addEventListener("pointerdown", (press) => {
    if (press.button !== 0) return;
    element.setPointerCapture(press.pointerId);
    pressed = press;
    move = begin(press);
  });
  element.addEventListener("pointermove", (event) => {
    // Browsers also send a move for a pointer that has kept still.
    if (event.x === pressed.x && event.y === pressed.y) return;
    pressed = event;
    if (element.hasPointerCapture(event.pointerId)) move?.(event);
  });
}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

/** To that many significant digits, without trailing zeros. */
export function short(value: number, digits = 3): string {
  return String(Number(value.toPrecision(digits)));
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function tickText(tick: number): string {
  return String(Number(tick.toFixed(2)));
}

export function durationText(seconds: number): string {
  return seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(2)} s`;
}

export function lengthText(metres: number): string {
  if (metres < 0.01) return `${short(metres * 1000)} mm`;
  return metres < 1 ? `${short(metres * 100)} cm` : `${short(metres)} m`;
}
