// The right panel: the selected character's graph, to pan and zoom, and one node's details.
import type { App, Panel } from "../app";
import { clamp, counted, h, setText } from "../dom";
import { iconButton } from "../icons";
import type { Graph } from "../model/graph";
import { GraphDiagram } from "./graph_diagram";
import { NodeDetails } from "./node_details";

const MARGIN = 10;
const DRAG_SLOP = 4;
/** A long list is scrolled rather than shrunk below this. */
const LEAST_FITTED_SCALE = 0.7;

export class GraphPanel implements Panel {
  readonly element: HTMLElement;
  private readonly window = h("div", "diagram-window");
  private readonly caption = h("span", "muted");
  private readonly details: NodeDetails;
  private readonly diagrams = new WeakMap<Graph, GraphDiagram>();
  private diagram?: GraphDiagram;
  private selected?: string;
  /** Absent until the user pans or zooms, so that the diagram keeps fitting the panel. */
  private view?: { x: number; y: number; scale: number };

  constructor(private readonly app: App) {
    this.details = new NodeDetails(() => this.select(undefined));
    const fit = iconButton("frame", "Fit the graph", () => {
      this.view = undefined;
      this.place();
    });
    this.element = h(
      "aside",
      { class: "graph", "aria-label": "Graph" },
      h("header", {}, h("h2", {}, "Graph"), this.caption, fit),
      this.window,
      this.details.element,
    );
    new ResizeObserver(() => this.place()).observe(this.window);
    this.listen();
  }

  update(): void {
    const { character, shown, overview } = this.app.session;
    if (character && character.graph !== this.diagram?.graph) this.draw(character.graph);
    if (!this.diagram) return;
    const { info } = this.diagram.graph;
    const { inspection } = this.app.session;
    this.diagram.show(inspection, this.selected);
    this.diagram.blame(overview?.problems ?? []);
    this.details.show(
      info.outline.nodes.find(({ id }) => id === this.selected),
      inspection,
    );

    let note = inspection ? "" : " · no weights are known of this tick";
    if (
      inspection &&
      !this.app.playback.playing &&
      Number(inspection.tick) < (shown?.at.tick ?? 0)
    ) {
      note = ` · as of tick ${inspection.tick}`;
    }
    setText(this.caption, counted(info.outline.nodes.length, "node") + note);
  }

  private select(id: string | undefined): void {
    this.selected = id === this.selected ? undefined : id;
    this.update();
  }

  private draw(graph: Graph): void {
    this.diagram = this.diagrams.get(graph) ?? new GraphDiagram(graph, (id) => this.select(id));
    this.diagrams.set(graph, this.diagram);
    this.window.replaceChildren(this.diagram.element);
    this.place();
  }

  private currentView(): { x: number; y: number; scale: number } {
    if (this.view) return this.view;
    const { width = 1, height = 1 } = this.diagram ?? {};
    const [across, down] = [this.window.clientWidth, this.window.clientHeight];
    const tall = Math.max((down - 2 * MARGIN) / height, LEAST_FITTED_SCALE);
    const scale = clamp(Math.min((across - 2 * MARGIN) / width, tall), 0.02, 1.1);
    return {
      x: (across - width * scale) / 2,
      y: Math.max((down - height * scale) / 2, MARGIN),
      scale,
    };
  }

  private place(): void {
    const { x, y, scale } = this.currentView();
    this.diagram?.element.style.setProperty(
      "transform",
      `translate(${x}px, ${y}px) scale(${scale})`,
    );
  }

  private listen(): void {
    const { window } = this;
    let press: PointerEvent | undefined;
    let start = this.currentView();
    window.addEventListener("pointerdown", (event) => {
      press = event;
      start = this.currentView();
    });
    window.addEventListener("pointermove", (event) => {
      if (!press || event.buttons === 0) return;
      const [dx, dy] = [event.x - press.x, event.y - press.y];
      // Capturing at the press would take the click from the card under it.
      if (Math.hypot(dx, dy) > DRAG_SLOP) window.setPointerCapture(event.pointerId);
      if (!window.hasPointerCapture(event.pointerId)) return;
      this.view = { ...start, x: start.x + dx, y: start.y + dy };
      this.place();
    });
    addEventListener("pointerup", () => (press = undefined));
    window.addEventListener("wheel", (event) => {
      event.preventDefault();
      const { x, y, scale } = this.currentView();
      const { left, top } = window.getBoundingClientRect();
      const factor = clamp(scale * 2 ** (-event.deltaY / 400), 0.02, 2.5) / scale;
      const [atX, atY] = [event.x - left, event.y - top];
      this.view = {
        x: atX + (x - atX) * factor,
        y: atY + (y - atY) * factor,
        scale: scale * factor,
      };
      this.place();
    });
  }
}
