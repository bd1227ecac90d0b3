// Ids over the heads of the nearest characters. A click on one selects it.
import { Vector3 } from "three";
import { type App, pictureOf } from "../app";
import { button, h, setAttribute } from "../dom";
import type { Id } from "../messages";
import { type Character, bonePosition, placeOf } from "../model/poses";
import type { World } from "../scene/world";

/** Pixels from the top of the scene to the foot of the highest tag. */
const BELOW_TOOLBAR = 68;

function overHead(character: Character, size: number): Vector3 {
  const place = placeOf(character);
  const joint = new Vector3();
  for (const bone of character.graph.body) {
    place.y = Math.max(place.y, bonePosition(character.pose, bone, joint).y);
  }
  return place.setY(place.y + 0.14 * size);
}

export class NameTags {
  readonly element = h("div", "name-tags");
  private tags = new Map<Id, HTMLElement>();

  constructor(private readonly app: App) {}

  /** To match the picture that the world has just drawn. */
  place(world: World): void {
    const { detailed = [], selected } = pictureOf(this.app) ?? {};
    const kept = new Map<Id, HTMLElement>();
    for (const character of detailed.length > 1 ? detailed : []) {
      const { id } = character;
      const at = world.camera.onCanvas(overHead(character, world.size));
      if (!at) continue;
      const tag = this.tags.get(id) ?? this.add(id);
      kept.set(id, tag);
      tag.style.translate = `calc(${at.x}px - 50%) calc(${Math.max(at.y, BELOW_TOOLBAR)}px - 100%)`;
      setAttribute(tag, "aria-pressed", character === selected);
    }
    for (const [id, tag] of this.tags) if (!kept.has(id)) tag.remove();
    this.tags = kept;
  }

  private add(id: Id): HTMLElement {
    const attributes = { "aria-label": `Select character ${id}`, tabindex: -1 };
    const select = (): void => {
      if (!this.app.clips.active) this.app.playback.select(id);
    };
    return this.element.appendChild(button(attributes, select, id));
  }
}
