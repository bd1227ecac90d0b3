// The 3D view, with its switches and what is said over it.
import { type App, type Panel, paintedMask } from "../app";
import { button, counted, h, lengthText, setAttribute, setText } from "../dom";
import { type IconName, icon, iconButton } from "../icons";
import { onKey } from "../keys";
import { bonePosition } from "../model/poses";
import { fire } from "../model/shots";
import { type Layers, World } from "../scene/world";
import { MaskLegend } from "./mask_legend";
import { NameTags } from "./name_tags";
import { ShotCard } from "./shot_card";

/** Pixels that the pointer may move in a click, and may be from a joint that it names. */
const CLICK_SLOP = 4;
const JOINT_REACH = 9;
const MOST_SHOTS = 50;

const SWITCHES: [keyof Layers & IconName, string, string][] = [
  ["mesh", "Mesh", "M"],
  ["skeleton", "Skeleton", "B"],
  ["hitboxes", "Hitboxes", "H"],
  ["path", "Path", "P"],
  ["follow", "Follow", "C"],
];

export class Viewport implements Panel {
  readonly element: HTMLElement;
  private readonly canvas = h("canvas", { "aria-label": "The scene" });
  private readonly facts = h("p", "facts");
  private readonly banner = h("p", "banner");
  private readonly tip = h("p", { class: "tip", hidden: true });
  private readonly cards: Panel[];
  private readonly tags: NameTags;
  private readonly world?: World;
  private epoch?: number;

  constructor(private readonly app: App) {
    this.cards = [new ShotCard(app), new MaskLegend(app)];
    this.tags = new NameTags(app);
    this.element = h(
      "main",
      "viewport",
      this.canvas,
      this.tags.element,
      this.facts,
      this.banner,
      this.tip,
      ...this.cards.map(({ element }) => element),
    );
    try {
      this.world = new World(this.canvas, app.session, {
        drawn: (): void => this.describe(),
        tell: (message): void => app.tell(message),
      });
    } catch {
      return;
    }
    this.tags.element.after(this.toolbar(this.world));
    this.listen(this.world);
  }

  update(): void {
    const { app, world } = this;
    if (this.epoch !== app.session.frame?.epoch) Object.assign(app, { shots: [], shot: undefined });
    this.epoch = app.session.frame?.epoch;
    for (const card of this.cards) card.update();
    setText(this.banner, this.bannerText());
    if (!world) return;
    world.weights = paintedMask(app)?.weights;
    world.shot = app.shot;
    world.invalidate();
  }

  private bannerText(): string {
    const { frame, shown } = this.app.session;
    if (this.app.playback.lost)
      return "posewire view has stopped. This page reloads when it is back.";
    if (!this.world) return "This browser has no WebGL 2, so the scene cannot be drawn.";
    if (frame?.trouble) return frame.trouble;
    return shown?.characters.length === 0 ? "Nobody is here at this tick." : "";
  }

  private toolbar(world: World): HTMLElement {
    const switches = SWITCHES.map(([layer, label, key]) => {
      const flip = (): void => {
        world.layers[layer] = !world.layers[layer];
        setAttribute(control, "aria-pressed", world.layers[layer]);
        this.app.session.wantsHitboxes = world.layers.hitboxes;
        this.app.playback.poke();
        world.invalidate();
      };
      const attributes = {
        "aria-pressed": "true",
        "aria-label": label,
        title: `${label} (${key})`,
      };
      const control = button(attributes, flip, icon(layer), h("span", {}, label));
      onKey(key, flip);
      return control;
    });
    const frame = (everyone: boolean): void => {
      if (everyone) world.frameAll(this.app.session.shown?.characters ?? []);
      else world.frameSelected();
    };
    onKey("f", ({ shiftKey }) => frame(shiftKey));
    return h(
      "div",
      "toolbar",
      h("div", "segments card", ...switches.slice(0, -1)),
      h(
        "div",
        "segments card",
        ...switches.slice(-1),
        iconButton("frame", "Frame the character", () => frame(false), "F"),
        iconButton("crowd", "Frame everyone", () => frame(true), "Shift+F"),
      ),
    );
  }

  private listen(world: World): void {
    let press: PointerEvent | undefined;
    this.canvas.addEventListener("pointerdown", (event) => (press = event));
    this.canvas.addEventListener("pointermove", (event) => {
      if (press && Math.hypot(event.x - press.x, event.y - press.y) > CLICK_SLOP) press = undefined;
      this.nameJoint(world, event);
    });
    this.canvas.addEventListener("pointerleave", () => (this.tip.hidden = true));
    this.canvas.addEventListener("pointerup", (event) => {
      if (press?.button === 0) void this.shoot(world, event);
      press = undefined;
    });
  }

  private async shoot(world: World, event: PointerEvent): Promise<void> {
    const { app } = this;
    if (!app.session.shown) return;
    const { origin, direction } = world.camera.rayThrough(event);
    try {
      app.shot = await fire(origin, direction, app.session.shown.tick);
      app.shots = [...app.shots, app.shot].slice(-MOST_SHOTS);
      app.changed();
    } catch (error) {
      app.tell(`The ray could not be fired: ${(error as Error).message}`);
    }
  }

  private nameJoint(world: World, { offsetX: x, offsetY: y, buttons }: PointerEvent): void {
    const { character } = this.app.session;
    this.tip.hidden = true;
    if (!character || buttons !== 0 || !(world.layers.skeleton || world.weights)) return;
    let nearest = JOINT_REACH;
    character.graph.bones.forEach((name, bone) => {
      const at = world.camera.onCanvas(bonePosition(character.pose, bone));
      const distance = at ? Math.hypot(at.x - x, at.y - y) : Infinity;
      if (distance > nearest) return;
      nearest = distance;
      const weight = world.weights?.[bone];
      setText(this.tip, weight === undefined ? name : `${name}  ${weight.toFixed(2)}`);
      this.tip.hidden = false;
      this.tip.style.translate = `${x + 14}px ${y + 10}px`;
    });
  }

  /** Of the picture that was just drawn. */
  private describe(): void {
    const { world } = this;
    const { character, shown } = this.app.session;
    setAttribute(this.canvas, "data-tick", String(shown?.tick ?? ""));
    if (world) this.tags.place(world);
    if (!world || !character) {
      setText(this.facts, "");
      return;
    }
    const { graph } = character;
    const skin = world.skinOf(graph);
    setText(
      this.facts,
      [
        counted(graph.bones.length, "bone"),
        skin ? counted(skin.triangles, "triangle") : "no mesh",
        `${lengthText(world.extent.y)} tall`,
        `grid ${lengthText(world.stage.cell)}`,
      ].join("  ·  "),
    );
  }
}
