// The 3D view, with its switches and what is said over it.
import { type App, type Panel, paintedMask, pictureOf } from "../app";
import { button, counted, h, lengthText, setAttribute, setText } from "../dom";
import { type IconName, icon, iconButton } from "../icons";
import { onKey } from "../keys";
import { hitboxShape, socketShape } from "../model/attachments";
import { bonePosition } from "../model/poses";
import { type Layers, type View, World } from "../scene/world";
import { Handles } from "./handles";
import { MaskLegend } from "./mask_legend";
import { NameTags } from "./name_tags";
import { ShotCard } from "./shot_card";

/** Pixels that the pointer may move in a click, and may be from a joint that it names. */
const CLICK_SLOP = 4;
const JOINT_REACH = 9;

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
  private readonly handles: Handles;
  private readonly world?: World;

  constructor(private readonly app: App) {
    this.cards = [new ShotCard(app), new MaskLegend(app)];
    this.tags = new NameTags(app);
    this.handles = new Handles(app);
    this.element = h(
      "main",
      "viewport",
      this.canvas,
      this.tags.element,
      this.handles.element,
      this.facts,
      this.banner,
      this.tip,
      ...this.cards.map(({ element }) => element),
    );
    try {
      this.world = new World(this.canvas, {
        drawn: (): void => this.describe(),
        tell: (message): void => app.tell(message),
      });
    } catch {
      return;
    }
    this.handles.element.after(this.toolbar(this.world));
    this.listen(this.world);
  }

  update(): void {
    for (const card of this.cards) card.update();
    setText(this.banner, this.bannerText());
    this.world?.show(this.view(this.world));
  }

  private view({ size }: World): View {
    const { session, clips, draft, hiddenMeshes } = this.app;
    const picture = pictureOf(this.app);
    const common = {
      picture,
      skins: session.skins,
      hiddenMeshes,
      together: !session.hasClips || clips.active,
    };
    if (!clips.active)
      return { ...common, weights: paintedMask(this.app)?.weights, shot: session.shot };
    const body = picture?.selected;
    if (!picture || !body) return common;
    const [hitboxes, sockets] = [draft.hitboxes(body.graph), draft.sockets(body.graph)];
    return {
      ...common,
      picture: { ...picture, hitboxes: hitboxes.map((hitbox) => hitboxShape(body, hitbox)) },
      accented: [
        ...sockets.map((socket) => socketShape(body, socket, size * 0.006)),
        ...hitboxes
          .filter((hitbox) => hitbox === draft.attachment)
          .map((hitbox) => hitboxShape(body, hitbox)),
      ],
    };
  }

  private bannerText(): string {
    const { frame, shown, outdated } = this.app.session;
    if (this.app.playback.lost)
      return "posewire view has stopped. This page reloads when it is back.";
    if (!this.world) return "This browser has no WebGL 2, so the scene cannot be drawn.";
    if (this.app.clips.active) return "";
    if (frame?.link === "ended") return "The session has ended.";
    if (frame?.trouble) return frame.trouble;
    if (outdated)
      return "This tick was played before the last save, so it shows the earlier files. End returns to the present.";
    return shown?.characters.length === 0 ? "Nobody is here at this tick." : "";
  }

  private toolbar(world: World): HTMLElement {
    const switches = SWITCHES.map(([layer, label, key]) => {
      const flip = (): void => {
        world.layers[layer] = !world.layers[layer];
        setAttribute(control, "aria-pressed", world.layers[layer]);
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
      if (everyone) world.frameAll(pictureOf(this.app)?.characters ?? []);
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
      if (press?.button === 0) this.click(world, event);
      press = undefined;
    });
  }

  /** Fires a ray into the session, or on a clip selects a hitbox. */
  private click(world: World, event: PointerEvent): void {
    const { clips, draft, playback, session } = this.app;
    const ray = world.camera.rayThrough(event);
    if (!clips.active) {
      if (session.shown) playback.fire(ray.origin, ray.direction);
    } else if (clips.shown) {
      const picked = world.hitboxOn(ray);
      draft.attachment = draft.hitboxes(clips.shown.clip.graph).find(({ name }) => name === picked);
      this.app.changed();
    }
  }

  private nameJoint(world: World, { offsetX: x, offsetY: y, buttons }: PointerEvent): void {
    const { picture, weights } = world.view;
    this.tip.hidden = true;
    if (!picture || buttons !== 0 || !(world.layers.skeleton || weights)) return;
    let nearest = JOINT_REACH;
    for (const { graph, pose } of picture.detailed.filter(
      (one) => one === picture.selected || one.bare,
    )) {
      graph.bones.forEach((name, bone) => {
        const at = world.camera.onCanvas(bonePosition(pose, bone));
        const distance = at ? Math.hypot(at.x - x, at.y - y) : Infinity;
        if (distance > nearest) return;
        nearest = distance;
        setText(
          this.tip,
          [name, graph.roles[bone], weights?.[bone]?.toFixed(2)].filter(Boolean).join("  ·  "),
        );
        this.tip.hidden = false;
        this.tip.style.translate = `${x + 14}px ${y + 10}px`;
      });
    }
  }

  /** Of the picture that was just drawn. */
  private describe(): void {
    const { world } = this;
    if (!world) return;
    const { at, selected: character } = world.view.picture ?? {};
    setAttribute(this.canvas, "data-tick", String(at?.tick ?? ""));
    this.tags.place(world);
    this.handles.place(world.camera);
    if (!character) {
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
