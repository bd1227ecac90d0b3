// Errors and warnings, each at its place in its file. It opens by itself for errors.
import type { App, Panel } from "../app";
import { counted, h } from "../dom";
import { icon, iconButton } from "../icons";
import type { Overview, Problem } from "../protocol";

const MOST_SHOWN = 50;

function sourceLine(text: string, number: number, problem: Problem): HTMLElement {
  const gutter = h("span", "gutter", String(number));
  if (number !== problem.line) return h("div", "line", gutter, text);
  // Columns count code points.
  const characters = Array.from(text);
  const before = characters.slice(0, problem.column - 1).join("");
  const rest = characters.slice(problem.column - 1).join("");
  const word = /^("[^"]*"|'[^']*'|[^\s,:[\]{}]+|.)/u.exec(rest)?.[0] ?? "";
  return h(
    "div",
    "line at-fault",
    gutter,
    before,
    h("mark", {}, word || " "),
    rest.slice(word.length),
  );
}

function problemView(problem: Problem): HTMLElement {
  const { file, line, column, label, message, lines } = problem;
  const place = (file.split("/").at(-1) ?? "") + (line > 0 ? `:${line}:${column}` : "");
  return h(
    "li",
    problem.warning ? "problem warning" : "problem error",
    h(
      "p",
      {},
      h("span", { class: "place", title: file }, place),
      label && h("span", "label", label),
    ),
    h("p", "message", message),
    lines.length > 0 &&
      h("pre", {}, ...lines.map((text, i) => sourceLine(text, problem.first_line + i, problem))),
  );
}

export class Problems implements Panel {
  readonly element = h("section", { class: "problems card", role: "alert", hidden: true });
  private shown?: Overview;

  constructor(private readonly app: App) {}

  toggle(): void {
    this.element.hidden = !this.element.hidden;
  }

  update(): void {
    const { overview } = this.app.session;
    if (!overview || overview === this.shown) return;
    this.shown = overview;
    const errors = overview.problems.filter((problem) => !problem.warning).length;
    const running = "The last good graph is still running.";
    const clean = overview.problems.length + overview.notes.length === 0;
    this.element.hidden = errors === 0;
    this.element.classList.toggle("failed", errors > 0);
    this.element.replaceChildren(
      h(
        "header",
        {},
        errors > 0 && icon("alert"),
        h("h2", {}, errors > 0 ? counted(errors, "error") : "Notes"),
        h("span", "muted", errors > 0 ? running : clean && "No warnings."),
        iconButton("close", "Close", () => this.toggle()),
      ),
      h(
        "ul",
        {},
        ...overview.problems.slice(0, MOST_SHOWN).map(problemView),
        ...overview.notes.map((note) => h("li", "problem note", note)),
      ),
    );
    for (const mark of this.element.querySelectorAll("mark")) {
      const excerpt = mark.closest("pre");
      if (excerpt)
        excerpt.scrollLeft = mark.offsetLeft + mark.offsetWidth + 80 - excerpt.clientWidth;
    }
  }
}
