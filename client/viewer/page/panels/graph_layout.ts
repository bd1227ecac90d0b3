// Places a graph's nodes, with poses flowing down the page to the output.
import { Graph as Dagre, layout } from "@dagrejs/dagre";
import type { GraphInfo, OutlineNode } from "../messages";

// In pixels, as style/graph.css has them.
const CARD_WIDTH = 140;
const HEAD_HEIGHT = 36;
const ROW_HEIGHT = 19;
const ROWS_PADDING = 4;
const GAP = 10;
const BETWEEN_ROWS = 24;

/** Beyond this many, a node's clips are only its rows, and get no cards of their own. */
const MOST_CLIP_CARDS = 5;

export interface Point {
  x: number;
  y: number;
}

export interface Card extends Point {
  node: OutlineNode;
  width: number;
  height: number;
  /** Whether it lists its children. */
  hasRows: boolean;
}

export interface Wire {
  consumer: string;
  /** Which of the consumer's children it feeds. */
  child: number;
  points: Point[];
}

export interface Layout {
  width: number;
  height: number;
  cards: Card[];
  wires: Wire[];
}

function foldedClips(nodes: OutlineNode[]): Set<string> {
  const clips = new Set(nodes.filter(({ kind }) => kind === "clip").map(({ id }) => id));
  const [folded, needed] = [new Set<string>(), new Set<string>()];
  for (const { children } of nodes) {
    const own = children.filter(({ node }) => clips.has(node));
    for (const { node } of own) (own.length > MOST_CLIP_CARDS ? folded : needed).add(node);
  }
  return new Set([...folded].filter((id) => !needed.has(id)));
}

/**
 * Each card's row, counted up from the output. The panel is tall, so a full row pushes those with
 * the least above them to the next.
 */
function rowsOf(cards: Card[]): Map<string, number> {
  const nodes = new Map(cards.map(({ node }) => [node.id, node]));
  const heights = new Map<string, number>();
  const heightOf = (id: string): number => {
    const above = (): number[] => nodes.get(id)?.children.map(({ node }) => heightOf(node)) ?? [];
    if (!heights.has(id)) heights.set(id, 0).set(id, 1 + Math.max(0, ...above()));
    return heights.get(id) ?? 0;
  };
  const across = Math.max(3, Math.round(Math.sqrt(cards.length) / 1.3));
  const rows = new Map<string, number>();
  for (let row = 0; rows.size < nodes.size; row++) {
    const left = [...nodes.values()].filter(({ id }) => !rows.has(id));
    const feeding = new Set(left.flatMap(({ children }) => children.map(({ node }) => node)));
    const ready = left.filter(({ id }) => !feeding.has(id));
    ready.sort((a, b) => heightOf(b.id) - heightOf(a.id));
    // Only a cycle among unused nodes can leave none ready.
    for (const { id } of ready.length > 0 ? ready.slice(0, across) : left) rows.set(id, row);
  }
  return rows;
}

/** Orders each row, and gives each wire a point in every row that it passes. */
function arrange(cards: Card[]): { height: number; wires: Wire[] } {
  const rows = rowsOf(cards);
  // dagre keeps nodes in plain objects, so it is given numbers rather than names from a file.
  const keys = new Map(cards.map(({ node }, i) => [node.id, `n${i}`]));
  const dagre = new Dagre({ multigraph: true });
  const whole = { nodesep: GAP, edgesep: GAP, ranksep: BETWEEN_ROWS, height: 0 };
  dagre.setGraph(whole);
  cards.forEach((card, i) => dagre.setNode(`n${i}`, card));
  const wires: Wire[] = [];
  cards.forEach(({ node: consumer }, i) => {
    consumer.children.forEach(({ node }, child) => {
      const producer = keys.get(node);
      if (producer === undefined) return;
      const minlen = Math.max((rows.get(node) ?? 0) - (rows.get(consumer.id) ?? 0), 1);
      const wire = { consumer: consumer.id, child, points: [], minlen };
      dagre.setEdge(producer, `n${i}`, wire, String(wires.push(wire)));
    });
  });
  layout(dagre);
  // dagre's points also lie at the wire's ends, and in each gap between rows.
  for (const wire of wires) wire.points = wire.points.slice(2, -2).filter((_, i) => i % 2 === 0);
  return { height: whole.height, wires };
}

/** Centres each row within the width of the fullest, which it gives. dagre spreads them wider. */
function pack(items: (Point & { width?: number })[]): number {
  const rows = new Map<number, typeof items>();
  for (const item of items) rows.set(item.y, [...(rows.get(item.y) ?? []), item]);
  const widthOf = (row: typeof items): number =>
    row.reduce((sum, { width = 0 }) => sum + width + GAP, -GAP);
  const fullest = Math.max(...[...rows.values()].map(widthOf));
  for (const row of rows.values()) {
    let left = (fullest - widthOf(row)) / 2;
    for (const item of row.sort((a, b) => a.x - b.x)) {
      item.x = left + (item.width ?? 0) / 2;
      left += (item.width ?? 0) + GAP;
    }
  }
  return fullest;
}

/** Wires leave from the middle of a card's foot, and arrive spread along the next one's head. */
function join(cards: Card[], wires: Wire[]): void {
  const byId = new Map(cards.map((card) => [card.node.id, card]));
  const depths = new Map<number, number>();
  for (const { y, height } of cards) depths.set(y, Math.max(depths.get(y) ?? 0, height / 2));
  // A wire bends only in the gaps, so that it passes behind no card.
  const through = ({ x, y }: Point): [Point, Point] => [
    { x, y: y - (depths.get(y) ?? 0) },
    { x, y: y + (depths.get(y) ?? 0) },
  ];
  for (const to of cards) {
    const arriving = wires.filter(({ consumer }) => consumer === to.node.id);
    for (const wire of arriving) {
      const from = byId.get(to.node.children[wire.child]?.node ?? "") ?? to;
      wire.points = [{ x: from.x, y: from.y }, through(from)[1], ...wire.points.flatMap(through)];
    }
    arriving.sort((a, b) => (a.points.at(-1)?.x ?? 0) - (b.points.at(-1)?.x ?? 0));
    arriving.forEach(({ points }, i) => {
      const port = { x: to.x + to.width * ((i + 1) / (arriving.length + 1) - 0.5), y: to.y };
      points.push(through(port)[0], port);
    });
  }
}

export function layOut({ nodes }: GraphInfo["outline"]): Layout {
  const folded = foldedClips(nodes);
  const cards = nodes
    .filter(({ id }) => !folded.has(id))
    .map((node): Card => {
      const hasRows = node.children.length > 1 || node.children.some(({ clip }) => clip !== "");
      const height = HEAD_HEIGHT + (hasRows ? node.children.length * ROW_HEIGHT + ROWS_PADDING : 0);
      return { node, hasRows, width: CARD_WIDTH, height, x: 0, y: 0 };
    });
  const { height, wires } = arrange(cards);
  const width = pack([...cards, ...wires.flatMap(({ points }) => points)]);
  join(cards, wires);
  return { width, height, cards, wires };
}

/** An SVG path that runs straight down through each point. */
export function wirePath(points: Point[]): string {
  return points
    .map(({ x, y }, i) => {
      const from = points[i - 1];
      if (!from) return `M${x} ${y}`;
      const middle = (from.y + y) / 2;
      return `C${from.x} ${middle} ${x} ${middle} ${x} ${y}`;
    })
    .join("");
}
