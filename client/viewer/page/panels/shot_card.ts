// What a shot hit or how near it came, and what it would have hit without rewinding.
import type { App, Panel } from "../app";
import { button, durationText, h, lengthText, name, tickText } from "../dom";
import { icon, iconButton } from "../icons";
import { onKey } from "../keys";
import type { Hit } from "../messages";
import type { Shot } from "../protocol";
import { Rebuilt } from "./lists";

const MOST_BEHIND = 4;

type Fact = [string, string | HTMLElement | false | undefined];

const hitText = ({ hitbox, character }: Hit): string => `${hitbox} of character ${character}`;

function kindText({ query, clicked }: Shot): string {
  const { melee_sweep: melee, sphere_sweep: sphere, overlap } = query;
  if (melee) return `Sweep of character ${melee.character}'s ${melee.socket}`;
  if (sphere) return `Sphere sweep, ${lengthText(sphere.radius)} in radius`;
  if (overlap) return `Overlap, ${lengthText(overlap.radius)} in radius`;
  return clicked ? "Your ray" : "Ray";
}

function rewoundText({ query: { melee_sweep: melee }, at, asked }: Shot): string | false {
  if (melee) return melee.rewind_ticks > 0 && `${tickText(melee.rewind_ticks)} ticks`;
  return (
    asked.tick - at.tick >= 1 &&
    `${durationText(asked.seconds - at.seconds)}, from tick ${asked.tick}`
  );
}

export class ShotCard implements Panel {
  private readonly card = new Rebuilt();
  readonly element = this.card.element;

  constructor(private readonly app: App) {
    Object.assign(this.element, { className: "shot card", role: "region", ariaLabel: "Shot" });
    onKey("Escape", () => this.clear());
    onKey("[", () => this.move(-1));
    onKey("]", () => this.move(1));
  }

  update(): void {
    const { shot } = this.app.session;
    this.element.hidden = !shot || this.app.clips.active;
    if (!shot) return;
    const [hit] = shot.hits;
    this.element.classList.toggle("missed", !hit);
    this.card.update([shot], () => [
      h(
        "header",
        {},
        icon("target"),
        h("h2", {}, hit ? "Hit" : shot.error ? "Failed" : "Miss"),
        hit && name(hit.hitbox, "name hitbox"),
        ...(hit?.tags ?? [])
          .filter((tag) => tag !== hit?.hitbox)
          .map((tag) => name(tag, "name tag")),
        iconButton("close", "Clear the shot", () => this.clear(), "Esc"),
      ),
      h(
        "dl",
        {},
        ...this.facts(shot).flatMap(([term, fact]) =>
          fact ? [h("dt", {}, term), h("dd", {}, fact)] : [],
        ),
      ),
      h(
        "footer",
        "muted",
        `Shot ${(shot.number + 1).toLocaleString("en")}`,
        iconButton("back", "The shot before", () => this.move(-1), "["),
        iconButton("forward", "The next shot", () => this.move(1), "]"),
      ),
    ]);
  }

  private clear(): void {
    this.app.session.shot = undefined;
    this.app.changed();
  }

  private move(by: number): void {
    const { shot, frame } = this.app.session;
    const number = shot ? shot.number + by : 0;
    if (number >= 0 && number < (frame?.shot_count ?? 0)) this.app.playback.showShot(number);
  }

  private facts(shot: Shot): Fact[] {
    const { session, playback } = this.app;
    const { near, unrewound, error, note } = shot;
    const [hit, ...behind] = shot.hits;
    const select = (): void => hit && playback.select(hit.character);
    let why = error ?? note;
    if (!why && !hit && !near) {
      if (shot.path.length === 0) why = "Its window was not open.";
      else if (session.character?.graph.info.source.hitboxes.length === 0)
        why = "This graph has no hitboxes; posewire hitboxes proposes some.";
      else why = "No hitbox was within 2 m.";
    }
    return [
      ["Query", kindText(shot)],
      ["Tick", tickText(shot.at.tick)],
      ["Rewound", rewoundText(shot)],
      ["Character", hit && button({ class: "link", title: "Select it" }, select, hit.character)],
      ["Bone", hit?.bone],
      ["In windows", hit?.windows.join(", ")],
      ["Distance", hit && lengthText(hit.distance)],
      ["Behind it", behind.slice(0, MOST_BEHIND).map(hitText).join(", ")],
      ["Missed by", near && lengthText(near.gap)],
      ["Nearest", near && hitText(near.nearest)],
      ["Unrewound", unrewound && (unrewound[0] ? hitText(unrewound[0]) : "a miss")],
      ["Note", why],
    ];
  }
}
