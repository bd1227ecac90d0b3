// Lays out the panels, and starts asking for frames.
import { keepAddress } from "./address";
import type { App, Panel } from "./app";
import { clamp, h, onDrag, setAttribute } from "./dom";
import { ClipPlayer } from "./model/clip_player";
import { Draft } from "./model/draft";
import { PlaybackController } from "./model/playback_controller";
import { Session } from "./model/session";
import { ClipTimeline } from "./panels/clip_timeline";
import { Controls } from "./panels/controls";
import { Editor } from "./panels/editor";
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
    clips.keepUp();
    setAttribute(document.body, "data-mode", clips.active ? "clip" : "session");
    for (const panel of [...common, ...(clips.active ? ofClip : ofSession)]) panel.update();
  });
}

function tell(message: string): void {
  toasts.show(message);
}

/** A handle that sets a CSS variable, in pixels, from where it is dragged to. */
function splitter(kind: string, sizeAt: (event: PointerEvent) => number): HTMLElement {
  const handle = h("div", `splitter splitter-${kind}`);
  onDrag(handle, () => (event): void => {
    document.body.style.setProperty(`--${kind}-size`, `${sizeAt(event)}px`);
    changed();
  });
  return handle;
}

const session = new Session(tell);
const playback = new PlaybackController(session, { changed, tell });
const clips = new ClipPlayer(session, { changed, tell });
const draft = new Draft(session, changed);
const app: App = { session, playback, clips, draft, hiddenMeshes: new Set(), changed, tell };
playback.hidden = (): boolean => clips.active;

const problems = new Problems(app);
const header = new Header(app, problems);
const controls = new Controls(app);
const viewport = new Viewport(app);
const transport = new TransportBar(app);
const [graph, timeline] = [new GraphPanel(app), new Timeline(app)];
const [editor, clipTimeline] = [new Editor(app), new ClipTimeline(app)];
const common: Panel[] = [problems, header, controls, viewport, transport];
const ofSession: Panel[] = [graph, timeline];
const ofClip: Panel[] = [editor, clipTimeline];
for (const { element } of ofSession) element.classList.add("of-session");
for (const { element } of ofClip) element.classList.add("of-clip");

const besides = (panel: Panel): number => innerWidth - panel.element.offsetWidth - 280;
viewport.element.append(problems.element, toasts.element);
document.body.append(
  header.element,
  controls.element,
  viewport.element,
  graph.element,
  editor.element,
  h("footer", "dock", transport.element, timeline.element, clipTimeline.element),
  splitter("controls", ({ clientX }) =>
    clamp(clientX, 180, besides(clips.active ? editor : graph)),
  ),
  splitter("graph", ({ clientX }) => clamp(innerWidth - clientX, 240, besides(controls))),
  splitter("dock", ({ clientY }) => clamp(innerHeight - clientY, 90, innerHeight - 240)),
);
addEventListener("resize", changed);
changed();
void playback.run();
await playback.nextFrame();
await keepAddress(app);
