// What the last ray hit, and what it would have hit without rewinding.
import type { App, Panel } from "../app";
import { button, h, lengthText, name } from "../dom";
import { icon, iconButton } from "../icons";
import { onKey } from "../keys";
import type { Hit } from "../messages";
import type { Shot } from "../model/shots";

const MOST_BEHIND = 4;

const hitText = ({ hitbox, character }: Hit): string => `${hitbox} of character ${character}`;

export class ShotCard implements Panel {
  readonly element = h("section", { class: "shot card", "aria-label": "Shot", hidden: true });
  private shown?: Shot;

  constructor(private readonly app: App) {
    onKey("Escape", () => this.clear());
  }

  update(): void {
    const { shot } = this.app;
    this.element.hidden = !shot;
    if (!shot || shot === this.shown) return;
    this.shown = shot;
    const [hit] = shot.hits;
    this.element.classList.toggle("missed", !hit);
    this.element.replaceChildren(
      h(
        "header",
        {},
        icon("target"),
        h("h2", {}, hit ? "Hit" : "Miss"),
        hit && name(hit.hitbox, "name hitbox"),
        ...(hit?.tags ?? [])
          .filter((tag) => tag !== hit?.hitbox)
          .map((tag) => name(tag, "name tag")),
        iconButton("close", "Clear the shot", () => this.clear(), "Esc"),
      ),
      h(
        "dl",
        {},
        ...this.facts(shot).flatMap(([term, fact]) => [h("dt", {}, term), h("dd", {}, fact)]),
      ),
    );
  }

  private clear(): void {
    this.app.shot = undefined;
    this.app.changed();
  }

  private facts({ hits, tick, latestTick, latestHits }: Shot): [string, string | HTMLElement][] {
    const { session, playback } = this.app;
    const [hit, ...behind] = hits;
    const ago = session.clock.secondsAt(latestTick) - session.clock.secondsAt(tick);
    const rewound = latestTick - tick >= 1;
    const when =
      String(Number(tick.toFixed(2))) + (rewound ? `, ${Math.round(ago * 1000)} ms back` : "");
    const facts: [string, string | HTMLElement][] = [["Tick", when]];
    if (hit) {
      const select = (): void => playback.select(hit.character);
      facts.push(
        ["Character", button({ class: "link", title: "Select it" }, select, hit.character)],
        ["Bone", hit.bone],
        ["Distance", lengthText(hit.distance)],
      );
    } else if (session.character?.graph.info.source.hitboxes.length === 0) {
      facts.push(["Why", "This graph has no hitboxes; posewire hitboxes proposes some."]);
    }
    if (behind.length > 0)
      facts.push(["Behind it", behind.slice(0, MOST_BEHIND).map(hitText).join(", ")]);
    if (rewound) facts.push(["Unrewound", latestHits[0] ? hitText(latestHits[0]) : "a miss"]);
    return facts;
  }
}
