// One graph as cards and wires, lit by a character's weights.
import { h, name, setAttribute, setShare, setText, svg } from "../dom";
import { type InspectedNode, type Inspection, type OutlineChild, detail } from "../messages";
import type { Graph } from "../model/graph";
import type { Problem } from "../protocol";
import { type Card, layOut, wirePath } from "./graph_layout";

type Nodes = Map<string, InspectedNode>;

export const kindText = (kind: string): string => kind.replaceAll("_", " ");

export function percent(weight: number): string {
  if (weight > 0 && weight < 0.005) return "<1%";
  return `${Math.round(weight * 100)}%`;
}

function rowLabel({ label, node, clip }: OutlineChild, kind: string): string {
  if (clip !== "" || kind === "state_machine") return clip || label;
  if (kind === "blend" || label.startsWith("mask ")) return `${label} · ${node}`;
  return kind === "select" ? node : label;
}

export class GraphDiagram {
  readonly element = h("div", "diagram");
  readonly width: number;
  readonly height: number;
  private blamed?: Problem[];
  private readonly updates: ((nodes: Nodes, selected: string | undefined) => void)[] = [];

  constructor(
    readonly graph: Graph,
    select: (id: string) => void,
  ) {
    const { width, height, cards, wires } = layOut(graph.info.outline);
    this.width = width;
    this.height = height;
    const paths = wires.map(({ consumer, child, points }) => {
      const path = svg("path", { d: wirePath(points) });
      this.updates.push((nodes) => {
        const node = nodes.get(consumer);
        setShare(path, (node?.weight ?? 0) * (node?.children[child]?.weight ?? 0));
      });
      return path;
    });
    this.element.append(svg("svg", { width, height }, ...paths));
    for (const card of cards) {
      const made = this.cardOf(card);
      made.addEventListener("click", () => select(card.node.id));
      this.element.append(made);
    }
  }

  show(inspection: Inspection | null, selected: string | undefined): void {
    const nodes = new Map(inspection?.nodes.map((node) => [node.id, node]));
    for (const update of this.updates) update(nodes, selected);
  }

  /** Marks the nodes that the file's errors are in. */
  blame(problems: Problem[]): void {
    if (problems === this.blamed) return;
    this.blamed = problems;
    for (const card of this.element.querySelectorAll<HTMLElement>(".node")) {
      const subject = `node ${JSON.stringify(card.dataset.node)}`;
      const faulty = problems.some(({ label, warning }) => !warning && label.startsWith(subject));
      setAttribute(card, "data-faulty", faulty);
    }
  }

  private cardOf({ node, hasRows, x, y, width, height }: Card): HTMLElement {
    const { id, kind, pruned } = node;
    const weight = h("span", "value");
    const role = pruned ? "unused" : id === this.graph.info.outline.output && "output";
    const card = h(
      "button",
      { class: "node", "data-node": id, "data-kind": kind, "data-role": role },
      h(
        "span",
        "head",
        name(id),
        weight,
        name(kindText(kind), "name kind"),
        role && h("span", "role", role),
      ),
      ...(hasRows ? node.children.map((child, i) => this.rowOf(id, i, rowLabel(child, kind))) : []),
    );
    Object.assign(card.style, {
      left: `${x - width / 2}px`,
      top: `${y - height / 2}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    this.updates.push((nodes, selected) => {
      const live = nodes.get(id);
      setText(weight, live ? percent(live.weight) : "");
      setAttribute(card, "data-active", (live?.weight ?? 0) > 0);
      setAttribute(card, "aria-pressed", id === selected);
    });
    return card;
  }

  private rowOf(id: string, index: number, label: string): HTMLElement {
    const weight = h("span", "value");
    const row = h("span", "child", name(label), weight);
    this.updates.push((nodes) => {
      const node = nodes.get(id);
      const child = node?.children[index];
      const current = detail(node?.details, "state") ?? detail(node?.details, "chosen");
      const time = Number(detail(child?.details, "time"));
      const phase = time / Number(detail(child?.details, "length"));
      setShare(row, child?.weight ?? 0);
      row.style.setProperty("--phase", phase >= 0 && child?.weight ? phase.toFixed(3) : "0");
      const shown = node?.kind === "clip" ? `${time.toFixed(2)} s` : percent(child?.weight ?? 0);
      setText(weight, child ? shown : "");
      setAttribute(row, "aria-current", child !== undefined && current === child.label);
    });
    return row;
  }
}
