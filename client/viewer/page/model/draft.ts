// Notifies, markers, hitboxes and sockets as the user has changed them. No file is written: the
// changes last as long as the tab, and are for copying.
import type { ClipNotes, Hitbox, Marker, Notify, Socket } from "../messages";
import type { Clip } from "./clip_player";
import type { Graph } from "./graph";
import type { Session } from "./session";

const STORAGE_KEY = `draft ${location.pathname}`;

export type Attachment = Hitbox | Socket;

interface Part {
  /** What the file had, as JSON. */
  base: string;
  value: unknown;
}

export const isHitbox = (item: Attachment): item is Hitbox => "tags" in item;

export class Draft {
  /** What the editor's fields and the scene's handles change. */
  event?: Notify | Marker;
  attachment?: Attachment;

  private readonly parts = new Map(
    JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]") as [string, Part][],
  );

  private readonly places = new WeakMap<Graph, number>();

  constructor(
    private readonly session: Session,
    private readonly changed: () => void,
  ) {}

  // What these three give may be changed in place, with a call of save() afterwards.

  notes({ graph, name }: Clip): ClipNotes {
    const written = graph.info.source.clips.find((notes) => notes.name === name);
    return this.part(
      `clip ${this.placeOf(graph)} ${name}`,
      written ?? { name, notifies: [], markers: [] },
    );
  }

  hitboxes(graph: Graph): Hitbox[] {
    return this.part(`hitboxes ${this.placeOf(graph)}`, graph.info.source.hitboxes);
  }

  sockets(graph: Graph): Socket[] {
    return this.part(`sockets ${this.placeOf(graph)}`, graph.info.source.sockets);
  }

  /** Whether something that those gave differs from the file. */
  isEdited(value: unknown): boolean {
    return [...this.parts.values()].some(
      (part) => part.value === value && part.base !== JSON.stringify(value),
    );
  }

  revert(value: unknown): void {
    for (const [key, part] of this.parts) if (part.value === value) this.parts.delete(key);
    this.save();
  }

  save(): void {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify([...this.parts]));
    this.changed();
  }

  /** A graph's place among the files' graphs, which a save does not change. */
  private placeOf(graph: Graph): number {
    const place =
      this.places.get(graph) ?? this.session.overview?.graphs.indexOf(graph.info.id) ?? 0;
    this.places.set(graph, place);
    return place;
  }

  /** A part that the file has changed is the file's again. An asset has only proposals, which give way. */
  private part<Value>(key: string, written: Value): Value {
    const base = JSON.stringify(written);
    let part = this.parts.get(key);
    const proposed = this.session.overview?.kind === "asset";
    if (!part || (part.base !== base && !(proposed && this.isEdited(part.value)))) {
      this.parts.set(key, (part = { base, value: structuredClone(written) }));
    }
    return part.value as Value;
  }
}

/** The first of `stem`, `stem_2` and so on that no item has. */
export function freshName(stem: string, items: { name: string }[]): string {
  let name = stem;
  for (let i = 2; items.some((item) => item.name === name); i++) name = `${stem}_${i}`;
  return name;
}

/** Moves an event, and keeps it and a window's end within the clip. */
export function placeEvent(event: Notify | Marker, time: number, end: number, clip: Clip): void {
  const round = (seconds: number): number => Number(seconds.toFixed(4));
  const last = Math.floor(clip.duration * 1e4) / 1e4;
  const isWindow = "duration" in event && event.duration > 0;
  event.time = round(Math.max(Math.min(time, isWindow ? last - 0.001 : last), 0));
  if (isWindow) event.duration = round(Math.max(Math.min(end, last) - event.time, 0.001));
}

/** A loop's end is the same moment as its start. */
export function markerFault(markers: Marker[], { duration }: Clip): string | undefined {
  const moments = new Set(markers.map(({ time }) => (duration - time < 1e-3 ? 0 : time)));
  return moments.size < markers.length
    ? "Two markers are at the same moment of the loop."
    : undefined;
}
