// The timeline's rows: which there are, and what stands in each.
import type { App } from "../app";
import type { Entry } from "../model/events";
import type { Shot } from "../model/shots";

export interface Mark {
  /** The same for as long as the mark lasts. */
  key: Entry | Shot;
  kind: Entry["kind"] | "hit" | "miss";
  label: string;
  description: string;
  /** A state's place in its machine, which tells its colour from its neighbours'. */
  shade?: number;
  /** Ticks. */
  start: number;
  end: number;
}

export interface Lane {
  name: string;
  marks: Mark[];
}

function entryMark(entry: Entry): Mark {
  const { kind, name, source, outcome, start, end } = entry;
  const description = outcome
    ? `${name}: ${outcome}`
    : name === source
      ? name
      : `${name}, from ${source}`;
  return { key: entry, kind, label: kind === "ending" ? "" : name, description, start, end };
}

function shotMark(shot: Shot): Mark {
  const label = shot.hits[0]?.hitbox ?? "miss";
  const kind = shot.hits.length > 0 ? "hit" : "miss";
  return {
    key: shot,
    kind,
    label,
    description: `Shot: ${label}`,
    start: shot.tick,
    end: shot.tick,
  };
}

/** One for each of the selected character's state machines, then for the other events it can send. */
export function lanesOf({ session, shots }: App): Lane[] {
  const entries = session.events.of(session.selected);
  const lane = (name: string, holds: (entry: Entry) => boolean): Lane => ({
    name,
    marks: entries.filter(holds).map(entryMark),
  });
  const { outline, source } = session.character?.graph.info ?? {};
  const machines = outline?.nodes.filter(({ kind, pruned }) => kind === "state_machine" && !pruned);
  const notifies = source?.clips.flatMap((clip) => clip.notifies) ?? [];
  const montages = lane("Montages", ({ kind }) => kind === "montage" || kind === "ending");
  return [
    ...(machines ?? []).map(({ id, children }) => {
      const states = lane(id, (entry) => entry.kind === "state" && entry.source === id);
      for (const mark of states.marks)
        mark.shade = children.findIndex(({ label }) => label === mark.label) % 4;
      return states;
    }),
    ...(source?.montages.length ? [montages] : []),
    ...(notifies.some(({ duration }) => duration > 0)
      ? [lane("Windows", ({ kind }) => kind === "window")]
      : []),
    ...(notifies.some(({ duration }) => duration === 0)
      ? [lane("Notifies", ({ kind }) => kind === "notify")]
      : []),
    { name: "Shots", marks: shots.map(shotMark) },
  ];
}
