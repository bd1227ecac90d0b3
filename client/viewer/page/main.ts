// Lays out the panels, and starts asking for frames.
import type { App, Panel } from "./app";
import { clamp, h, onDrag, setAttribute } from "./dom";
import { PlaybackController } from "./model/playback_controller";
import { Session } from "./model/session";
import { Controls } from "./panels/controls";
import { GraphPanel } from "./panels/graph_panel";
import { Header } from "./panels/header";
import { Problems } from "./panels/problems";
import { Timeline } from "./panels/timeline";
import { Toasts } from "./panels/toasts";
import { TransportBar } from "./panels/transport_bar";
import { Viewport } from "./panels/viewport";

const toasts = new Toasts();
let due = false;

function changed(): void {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    setAttribute(document.body, "data-kind", session.overview?.kind ?? "");
    for (const panel of panels) panel.update();
  });
}

function tell(message: string): void {
  toasts.show(message);
}

/** A handle that sets a CSS variable, in pixels, from where it is dragged to. */
function splitter(kind: string, sizeAt: (event: PointerEvent) => number): HTMLElement {
  const handle = h("div", `splitter splitter-${kind}`);
  onDrag(handle, (event) => {
    document.body.style.setProperty(`--${kind}-size`, `${sizeAt(event)}px`);
    changed();
  });
  return handle;
}

const session = new Session(tell);
const playback = new PlaybackController(session, { changed, tell });
const app: App = { session, playback, shots: [], changed, tell };

const problems = new Problems(app);
const header = new Header(app, problems);
const controls = new Controls(app);
const viewport = new Viewport(app);
const graph = new GraphPanel(app);
const transport = new TransportBar(app);
const timeline = new Timeline(app);
const panels: Panel[] = [problems, header, controls, viewport, graph, transport, timeline];

viewport.element.append(problems.element, toasts.element);
graph.element.append(
  splitter("graph", ({ clientX }) => clamp(innerWidth - clientX, 240, innerWidth - 520)),
);
document.body.append(
  header.element,
  controls.element,
  viewport.element,
  graph.element,
  h(
    "footer",
    "dock",
    transport.element,
    timeline.element,
    splitter("dock", ({ clientY }) => clamp(innerHeight - clientY, 90, innerHeight - 240)),
  ),
);
addEventListener("resize", changed);
changed();
void playback.run();
