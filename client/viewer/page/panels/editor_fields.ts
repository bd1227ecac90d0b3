// The fields of an event, a hitbox and a socket. Each takes only what a graph would.
import { Box3, Vector3 } from "three";
import type { App } from "../app";
import { h, short } from "../dom";
import type { Hitbox, Marker, Notify, Socket, Vec3 } from "../messages";
import { ORIGIN, boneMatrix, centreOf } from "../model/attachments";
import type { Clip } from "../model/clip_player";
import { type Attachment, freshName, isHitbox, placeEvent } from "../model/draft";
import type { Graph } from "../model/graph";
import { type Character, bonePosition } from "../model/poses";
import { chooser } from "./inputs";

const LARGEST = 1e9;
const SHAPES = ["sphere", "capsule", "box"] as const;

export interface Field {
  element: HTMLElement;
  /** Shows the draft's value, unless the user is typing. */
  show(): void;
}

/** `write` gives what is wrong with the text, if it does not take it. */
function textField(
  app: App,
  label: string,
  read: () => string,
  write: (text: string) => string | undefined,
): Field {
  const input = h("input", { type: "text", spellcheck: "false", "aria-label": label });
  input.addEventListener("change", () => {
    const fault = write(input.value.trim());
    if (fault) app.tell(`${label}: ${fault}.`);
    input.value = read();
    app.draft.save();
  });
  input.addEventListener("keydown", ({ key }) => key === "Enter" && input.blur());
  const show = (): void => {
    if (document.activeElement !== input) input.value = read();
  };
  return { element: h("label", "row", h("span", "muted", label), input), show };
}

/** As many numbers as `read` gives, with commas between. */
function numbersField(
  app: App,
  label: string,
  read: () => number[],
  write: (numbers: number[]) => string | undefined,
): Field {
  const text = (): string =>
    read()
      .map((number) => short(number, 6))
      .join(", ");
  return textField(app, label, text, (typed) => {
    const numbers = typed
      .split(/[\s,]+/)
      .filter(Boolean)
      .map(Number);
    const count = read().length;
    if (numbers.length === count && numbers.every((number) => Math.abs(number) <= LARGEST))
      return write(numbers);
    return count === 1 ? "give a number" : `give ${count} numbers`;
  });
}

function nameField(app: App, item: { name: string }, rivals: { name: string }[]): Field {
  return textField(
    app,
    "name",
    () => item.name,
    (name) => {
      if (name === "") return "give one";
      if (rivals.some((rival) => rival !== item && rival.name === name)) return "it is taken";
      item.name = name;
      return undefined;
    },
  );
}

export function eventFields(app: App, event: Notify | Marker, clip: Clip): Field[] {
  const length = (): number => ("duration" in event ? event.duration : 0);
  const place = (time: number, duration: number): undefined => {
    placeEvent(event, time, time + duration, clip);
    app.clips.seek(event.time);
  };
  const fields = [
    nameField(app, event, []),
    numbersField(
      app,
      "time",
      () => [event.time],
      ([time = 0]) => place(time, length()),
    ),
  ];
  const duration = numbersField(
    app,
    "duration",
    () => [length()],
    ([seconds = 0]) => place(event.time, seconds),
  );
  return length() > 0 ? [...fields, duration] : fields;
}

function reshape(hitbox: Hitbox, shape: (typeof SHAPES)[number]): void {
  const { sphere, capsule, box } = hitbox;
  const radius = (sphere ?? capsule)?.radius ?? box?.half_extents.x ?? 0;
  const at = (rise: number): Vec3 => {
    const [x = 0, y = 0, z = 0] = centreOf({ ...hitbox, sphere, capsule, box })
      .add({ ...ORIGIN, y: rise })
      .toArray()
      .map((part) => Number(short(part, 4)));
    return { x, y, z };
  };
  delete hitbox.sphere;
  delete hitbox.capsule;
  delete hitbox.box;
  if (shape === "sphere") hitbox.sphere = { center: at(0), radius };
  if (shape === "capsule") hitbox.capsule = { a: at(-radius), b: at(radius), radius };
  if (shape === "box")
    hitbox.box = { center: at(0), half_extents: { x: radius, y: radius, z: radius } };
}

export function attachmentFields(
  app: App,
  item: Attachment,
  rivals: Attachment[],
  graph: Graph,
): Field[] {
  const choice = (
    label: string,
    choices: readonly string[],
    read: () => number,
    write: (index: number) => void,
  ): Field => {
    const input = chooser(label, [...choices], (index) => {
      write(index);
      app.draft.save();
    });
    return { element: input.element, show: () => input.show(read()) };
  };
  const point = <Key extends string>(
    owner: Partial<Record<Key, Vec3>>,
    key: Key,
    unset = (): Vec3 => ORIGIN,
  ): Field => {
    const read = ({ x, y, z } = owner[key] ?? unset()): number[] => [x, y, z];
    return numbersField(app, key, read, ([x = 0, y = 0, z = 0]) => {
      if (key === "half_extents" && Math.min(x, y, z) <= 0) return "each must be above 0";
      owner[key] = { x, y, z };
      return undefined;
    });
  };
  const radius = (owner: { radius: number }): Field =>
    numbersField(
      app,
      "radius",
      () => [owner.radius],
      ([value = 0]) => {
        if (value < 0 || (value === 0 && isHitbox(item))) return "it is too small";
        owner.radius = value;
        return undefined;
      },
    );
  const rotation = (owner: Pick<Socket, "rotation">): Field =>
    numbersField(
      app,
      "rotation",
      () => Object.values(owner.rotation ?? { ...ORIGIN, w: 1 }) as number[],
      ([x = 0, y = 0, z = 0, w = 0]) => {
        if (Math.hypot(x, y, z, w) === 0) return "it must not be all zeros";
        owner.rotation = { x, y, z, w };
        return undefined;
      },
    );

  const bone = choice(
    "bone",
    graph.bones,
    () => graph.findBone(item.bone) ?? -1,
    (i) => (item.bone = graph.bones[i] ?? ""),
  );
  const common = [nameField(app, item, rivals), bone];
  if (!isHitbox(item)) {
    return [
      ...common,
      point(item, "position"),
      point(item, "tip", () => item.position ?? ORIGIN),
      radius(item),
      rotation(item),
    ];
  }
  const { sphere, capsule, box } = item;
  return [
    ...common,
    textField(
      app,
      "tags",
      () => item.tags.join(", "),
      (text) =>
        void (item.tags = [
          ...new Set(
            text
              .split(",")
              .map((tag) => tag.trim())
              .filter(Boolean),
          ),
        ]),
    ),
    choice(
      "shape",
      SHAPES,
      () => SHAPES.findIndex((shape) => shape in item),
      (i) => reshape(item, SHAPES[i] ?? "sphere"),
    ),
    ...(sphere ? [point(sphere, "center"), radius(sphere)] : []),
    ...(capsule ? [point(capsule, "a"), point(capsule, "b"), radius(capsule)] : []),
    ...(box ? [point(box, "center"), point(box, "half_extents"), rotation(box)] : []),
  ];
}

/** A ball of a twentieth of the body's size, whatever its bone's scale. */
export function newHitbox(body: Character, bone: string, others: Hitbox[]): Hitbox {
  const box = new Box3().setFromPoints(
    [...body.graph.body].map((joint) => bonePosition(body.pose, joint)),
  );
  const radius =
    box.getSize(new Vector3()).length() / 20 / boneMatrix(body, bone).getMaxScaleOnAxis();
  const sphere = {
    center: ORIGIN,
    radius: radius > 0 && radius < LARGEST ? Number(short(radius, 2)) : 0.1,
  };
  return { name: freshName("hitbox", others), bone, tags: [], sphere };
}

export function newSocket(bone: string, others: Socket[]): Socket {
  return { name: freshName("socket", others), bone, position: ORIGIN, radius: 0 };
}
