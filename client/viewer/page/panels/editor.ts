// The right panel for a clip: its events, the body's hitboxes and sockets, each with its YAML, and
// the bones' roles.
import type { App, Panel } from "../app";
import { button, h, name, setAttribute, setText } from "../dom";
import { iconButton } from "../icons";
import type { Marker, Notify } from "../messages";
import type { Clip } from "../model/clip_player";
import { type Attachment, markerFault } from "../model/draft";
import { entryYaml, listYaml } from "../model/yaml";
import { type Field, attachmentFields, eventFields, newHitbox, newSocket } from "./editor_fields";
import { Rebuilt, filtered, section } from "./lists";

interface Item {
  name: string;
}

/** One part of the draft, as it is now. */
interface Part<Edited extends Item> {
  /** What the draft gave. */
  value: object;
  /** Its items are in one of these. */
  lists: Edited[][];
  yaml: string;
  /** Why a graph would refuse that. */
  fault?: string;
  selected?: Edited;
  select(item: Edited | undefined): void;
  fields(item: Edited): Field[];
  add?(): Edited;
}

/** A section that lists a part's items, with the fields of the selected one. */
class PartEditor<Edited extends Item> {
  readonly element: HTMLElement;
  private readonly items = new Rebuilt();
  private readonly form = new Rebuilt();
  private readonly yaml = h("pre", "yaml");
  private readonly fault = h("p", "caveat");
  private readonly revert: HTMLButtonElement;
  private fields: Field[] = [];
  private part?: Part<Edited>;

  constructor(
    private readonly app: App,
    private readonly title: string,
    private readonly noun: string,
  ) {
    const copy = (): void => {
      navigator.clipboard.writeText(this.part?.yaml ?? "").then(
        () => app.tell("Copied."),
        () => app.tell("The browser refused to copy. Select the text instead."),
      );
    };
    this.revert = button("chip", () => app.draft.revert(this.part?.value), "Revert");
    const actions = h("div", "chips", button("chip", copy, "Copy YAML"), this.revert);
    this.items.element.className = "chips";
    this.element = section(
      title,
      this.items.element,
      this.form.element,
      this.fault,
      this.yaml,
      actions,
    );
  }

  show(part: Part<Edited>, clip: Clip): void {
    this.part = part;
    const items = part.lists.flat();
    const selected = items.find((item) => item === part.selected);
    this.items.update([part.value, ...items, ...items.map((item) => item.name)], () =>
      this.chips(part, items),
    );
    this.items.element
      .querySelectorAll(".chip")
      .forEach((chip, i) => setAttribute(chip, "aria-current", items[i] === selected));
    this.form.update([selected, clip, ...Object.keys(selected ?? {})], () => {
      this.fields = selected ? part.fields(selected) : [];
      if (!selected) return [];
      const remove = (): void => {
        for (const list of part.lists)
          if (list.includes(selected)) list.splice(list.indexOf(selected), 1);
        this.app.draft.save();
      };
      const rows = this.fields.map(({ element }) => element);
      return [h("div", "form", ...rows, button("chip", remove, `Delete the ${this.noun}`))];
    });
    for (const field of this.fields) field.show();
    setText(this.yaml, part.yaml);
    setText(this.fault, part.fault ?? "");
    this.revert.disabled = !this.app.draft.isEdited(part.value);
  }

  private chips(part: Part<Edited>, items: Edited[]): HTMLElement[] {
    const choose = (item: Edited): void => {
      this.part?.select(item === this.part.selected ? undefined : item);
      this.app.draft.save();
    };
    const chips = filtered(
      this.title,
      items.map((item) => button("chip", () => choose(item), name(item.name))),
    );
    const add = (): void => {
      const item = this.part?.add?.();
      if (!item) return;
      part.lists[0]?.push(item);
      choose(item);
    };
    return part.add ? [...chips, iconButton("add", `Add a ${this.noun}`, add)] : chips;
  }
}

function roleTable({ graph, source }: Clip): HTMLElement {
  const graphs = source ? [graph, source.graph] : [graph];
  const roles = new Set(graphs.flatMap((one) => one.roles).filter(Boolean));
  const row = (...cells: string[]): HTMLElement =>
    h("div", "role-row", ...cells.map((cell) => name(cell)));
  const rows = [...roles].map((role) =>
    row(role, ...graphs.map((one) => one.bones[one.roles.indexOf(role)] ?? "–")),
  );
  const heading = row("Role", "Bone", ...(source ? [source.file] : []));
  heading.classList.add("muted");
  return section("Roles", ...(rows.length > 0 ? [heading, ...filtered("Roles", rows)] : []));
}

export class Editor implements Panel {
  readonly element: HTMLElement;
  private readonly events: PartEditor<Notify | Marker>;
  private readonly hitboxes: PartEditor<Attachment>;
  private readonly sockets: PartEditor<Attachment>;
  private readonly roles = new Rebuilt();

  constructor(private readonly app: App) {
    this.events = new PartEditor(app, "Events", "event");
    this.hitboxes = new PartEditor(app, "Hitboxes", "hitbox");
    this.sockets = new PartEditor(app, "Sockets", "socket");
    const parts = [this.events, this.hitboxes, this.sockets, this.roles];
    this.element = h(
      "aside",
      { class: "controls editor", "aria-label": "Editor" },
      ...parts.map(({ element }) => element),
    );
  }

  update(): void {
    const { app } = this;
    const { draft, clips } = app;
    const { clip, selected: body } = clips.shown ?? {};
    if (!clip || !body) return;
    const notes = draft.notes(clip);
    const inOrder = <Timed extends { time: number }>(list: Timed[]): Timed[] =>
      list.toSorted((a, b) => a.time - b.time);
    this.events.show(
      {
        value: notes,
        lists: [notes.notifies, notes.markers],
        yaml: entryYaml("clips", {
          ...notes,
          notifies: inOrder(notes.notifies),
          markers: inOrder(notes.markers),
        }),
        fault: markerFault(notes.markers, clip),
        selected: draft.event,
        select: (event) => {
          draft.event = event;
          if (event) clips.seek(event.time);
        },
        fields: (event) => eventFields(app, event, clip),
      },
      clip,
    );
    const [hitboxes, sockets] = [draft.hitboxes(clip.graph), draft.sockets(clip.graph)];
    const bone = draft.attachment?.bone ?? clip.graph.bones[clip.graph.root] ?? "";
    for (const [editor, key, list, add] of [
      [this.hitboxes, "hitboxes", hitboxes, (): Attachment => newHitbox(body, bone, hitboxes)],
      [this.sockets, "sockets", sockets, (): Attachment => newSocket(bone, sockets)],
    ] as const) {
      editor.show(
        {
          value: list,
          lists: [list],
          yaml: listYaml(key, list),
          selected: draft.attachment,
          select: (item) => (draft.attachment = item),
          fields: (item) => attachmentFields(app, item, list, clip.graph),
          add,
        },
        clip,
      );
    }
    this.roles.update([clip.graph, clip.source?.file], () => [roleTable(clip)]);
  }
}
