// All that the engine says of one node, and a machine's transitions.
import { h, name, short } from "../dom";
import { iconButton } from "../icons";
import { type Detail, type Inspection, type OutlineNode, detail } from "../messages";
import { kindText, percent } from "./graph_diagram";

const rounded = (text: string): string =>
  text.replace(/-?\d+\.\d{3,}/g, (number) => short(Number(number)));

const listed = (details: Detail[]): string =>
  details.map((item) => `${item.name} ${rounded(item.value)}`).join(" · ");

export class NodeDetails {
  readonly element: HTMLElement;
  private readonly title = h("span", "title");
  private readonly body = h("div", "body");
  private node?: OutlineNode;
  private inspection: Inspection | null = null;

  constructor(close: () => void) {
    const header = h("header", {}, this.title, iconButton("close", "Close the node", close));
    this.element = h(
      "section",
      { class: "details", "aria-label": "Node", hidden: true },
      header,
      this.body,
    );
  }

  show(node: OutlineNode | undefined, inspection: Inspection | null): void {
    this.element.hidden = !node;
    if (!node || (node === this.node && inspection === this.inspection)) return;
    this.node = node;
    this.inspection = inspection;
    const where = node.machine && ` in ${node.machine} / ${node.state}`;
    this.title.replaceChildren(
      h("h2", {}, node.id),
      name(kindText(node.kind) + where, "name muted"),
    );

    const live = inspection?.nodes.find(({ id }) => id === node.id);
    const facts = [
      ...(live?.details ?? []).map((item) => [item.name, rounded(item.value)]),
      ...(live?.children ?? []).map((child) => [
        child.clip || child.label,
        [percent(child.weight), child.node, listed(child.details)].filter(Boolean).join(" · "),
      ]),
    ];
    const state = detail(live?.details, "state");
    const transitions = node.transitions.map(({ from, to, when }) =>
      h(
        "li",
        { "aria-current": String(from === state || (from === "*" && to !== state)) },
        h("span", {}, `${from} → ${to}`),
        h("code", {}, when || "always"),
      ),
    );
    this.body.replaceChildren(
      h("dl", {}, ...facts.flatMap(([term, fact]) => [h("dt", {}, term), h("dd", {}, fact)])),
      h("ul", "transitions", ...transitions),
    );
  }
}
