// The folding sections of the side panels, and a filter for those that are long.
import { h } from "../dom";

const MOST_UNFILTERED = 8;

export function section(title: string, ...children: HTMLElement[]): HTMLDetailsElement {
  const attributes = { open: true, hidden: children.length === 0, "aria-label": title };
  return h("details", attributes, h("summary", {}, title), ...children);
}

/** The items, after a filter if they are many. It keeps those whose names have all its words. */
export function filtered(label: string, items: HTMLElement[]): HTMLElement[] {
  if (items.length <= MOST_UNFILTERED) return items;
  const filter = h("input", {
    type: "search",
    placeholder: "Filter",
    "aria-label": `Filter the ${label.toLowerCase()}`,
  });
  filter.addEventListener("input", () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    for (const item of items) {
      const names = [...item.querySelectorAll(".name")]
        .map((name) => name.textContent)
        .join(" ")
        .toLowerCase();
      item.hidden = !words.every((word) => names.includes(word));
    }
  });
  return [filter, ...items];
}

/** An element whose children are made again only when what they are made from changes. */
export class Rebuilt {
  readonly element = h("div");
  private from?: unknown[];

  update(from: unknown[], make: () => HTMLElement[]): void {
    if (this.from?.length === from.length && from.every((part, i) => part === this.from?.[i]))
      return;
    this.from = from;
    this.element.replaceChildren(...make());
  }
}
