import { button, svg } from "./dom";

// Strokes on a 16 by 16 grid.
const PATHS = {
  play: "M5 3v10l8-5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  stop: "M4.5 4.5h7v7h-7z",
  back: "M4 4v8M12 4v8L7 8z",
  forward: "M12 4v8M4 4v8l5-4z",
  restart: "M3 3v3.5h3.5M3.2 6.5A5 5 0 1 1 3.7 10.6",
  close: "M4 4l8 8M12 4l-8 8",
  add: "M8 3.5v9M3.5 8h9",
  mesh: "M8 2l5.5 3v6L8 14l-5.5-3V5zM2.5 5L8 8l5.5-3M8 8v6",
  skeleton: "M3 13l1-5 9-5-5 9zM4 8l4 4",
  hitboxes:
    "M8 2a3.5 3.5 0 0 1 3.5 3.5v5a3.5 3.5 0 0 1-7 0v-5A3.5 3.5 0 0 1 8 2zM4.5 6c2 1.3 5 1.3 7 0",
  path: "M2.5 13c7 0 1-9 9-9h2M11.5 2l2 2-2 2",
  follow: "M2 5h8v6.5H2zM10 7.5l4-2v5.5l-4-2",
  frame: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  crowd: "M4.5 4.5v.1M11.5 4.5v.1M8 8v.1M4.5 11.5v.1M11.5 11.5v.1",
  target: "M8 1.5v3M8 11.5v3M1.5 8h3M11.5 8h3M8 3.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9z",
  paint: "M8 2c2.5 3 4 5 4 7.5a4 4 0 0 1-8 0C4 7 5.5 5 8 2z",
  bolt: "M9 2L4 9h4l-1 5 5-7H8z",
  alert: "M8 2.5l6 10.5H2zM8 6.5v3M8 11.2v.1",
  help: "M6 6a2 2 0 1 1 3 1.8c-.7.4-1 .8-1 1.7M8 12v.1",
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): SVGElement {
  return svg(
    "svg",
    { class: `icon icon-${name}`, viewBox: "0 0 16 16", "aria-hidden": "true" },
    svg("path", { d: PATHS[name] }),
  );
}

export function iconButton(
  name: IconName,
  label: string,
  act: () => void,
  key?: string,
): HTMLButtonElement {
  const title = key === undefined ? label : `${label} (${key})`;
  return button({ class: "icon-button", "aria-label": label, title }, act, icon(name));
}
