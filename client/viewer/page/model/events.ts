// Each character's events, paired into the spans and moments that the timeline draws.
import { type GraphEvent, type Id, type Inspection, type Update, detail } from "../messages";
import type { Graph } from "./graph";
import type { Clock } from "./clock";

export interface Entry {
  kind: "state" | "montage" | "window" | "notify" | "ending";
  /** The node or montage that sent it. */
  source: string;
  name: string;
  /** Ticks. A moment ends where it starts, and a span that is still open at Infinity. */
  start: number;
  end: number;
  /** How a montage ended. */
  outcome?: string;
}

const MOST_ENTRIES = 600;

export class EventLog {
  private readonly entries = new Map<Id, Entry[]>();

  of(character: Id | undefined): Entry[] {
    return this.entries.get(character ?? "") ?? [];
  }

  add(update: Update, clock: Clock): void {
    if (update.rewound_to !== undefined) this.rewind(Number(update.rewound_to));
    for (const id of update.left) {
      for (const entry of this.of(id)) entry.end = Math.min(entry.end, Number(update.tick));
    }
    for (const step of update.steps) {
      for (const event of step.events) {
        this.addEvent(event, Number(step.tick) - 1 + event.fraction, clock.tickAt(-Infinity));
      }
    }
  }

  /** Opens the spans that no event did: montages, and states entered before the page looked. */
  complete(inspection: Inspection, graph: Graph, clock: Clock): void {
    const tick = Number(inspection.tick);
    const open = (kind: Entry["kind"], source: string, name: string, age: number): void => {
      const before = this.of(inspection.character).findLast(
        (entry) => entry.kind === kind && entry.source === source,
      );
      if (before && before.end >= tick) return;
      const start = Math.max(clock.tickAt(clock.secondsAt(tick) - age), before?.end ?? 0);
      this.push(inspection.character, { kind, source, name, start, end: Infinity });
    };
    for (const { name, time, stopped } of inspection.montages) {
      const montage = graph.info.source.montages.find((known) => known.name === name);
      if (!stopped) open("montage", name, name, time / (montage?.rate ?? 1));
    }
    for (const { id, weight, details } of inspection.nodes) {
      const state = detail(details, "state");
      const announced = this.of(inspection.character).some(
        (entry) => entry.kind === "state" && entry.source === id,
      );
      if (state === undefined || weight === 0 || announced) continue;
      open("state", id, state, Number(detail(details, "time")));
    }
  }

  /** Forgets characters who have gone and whose entries all ended before the tick. */
  forget(tick: number): void {
    for (const [id, entries] of this.entries) {
      if (entries.every((entry) => entry.end < tick)) this.entries.delete(id);
    }
  }

  private addEvent(event: GraphEvent, tick: number, firstTick: number): void {
    const { character, name } = event;
    const source = [event.node, event.montage].find(Boolean) ?? "";
    const begin = (kind: Entry["kind"], start: number, end: number, outcome?: string): void => {
      this.push(character, { kind, source, name, start, end, outcome });
    };
    const close = (kind: Entry["kind"], outcome?: string): boolean => {
      const open = this.of(character).find(
        (entry) =>
          entry.end === Infinity &&
          entry.kind === kind &&
          entry.source === source &&
          entry.name === name,
      );
      if (open) Object.assign(open, { end: Math.max(tick, open.start), outcome });
      return open !== undefined;
    };
    switch (event.kind) {
      case "EVENT_KIND_NOTIFY":
        begin("notify", tick, tick);
        break;
      case "EVENT_KIND_BEGIN":
        begin("window", tick, Infinity);
        break;
      case "EVENT_KIND_STATE_ENTERED":
        begin("state", tick, Infinity);
        break;
      case "EVENT_KIND_END":
        if (!close("window")) begin("window", firstTick, tick);
        break;
      case "EVENT_KIND_STATE_EXITED":
        if (!close("state")) begin("state", firstTick, tick);
        break;
      case "EVENT_KIND_MONTAGE_FINISHED":
      case "EVENT_KIND_MONTAGE_INTERRUPTED": {
        const outcome = event.kind === "EVENT_KIND_MONTAGE_FINISHED" ? "finished" : "interrupted";
        if (!close("montage", outcome)) begin("ending", tick, tick, outcome);
        break;
      }
      case "EVENT_KIND_MONTAGE_BLENDING_OUT":
        begin("ending", tick, tick, "blending out");
        break;
    }
  }

  private push(character: Id, entry: Entry): void {
    const entries = this.of(character);
    this.entries.set(character, entries);
    entries.push(entry);
    if (entries.length <= MOST_ENTRIES) return;
    const oldestClosed = entries.findIndex(({ end }) => end !== Infinity);
    entries.splice(Math.max(oldestClosed, 0), 1);
  }

  private rewind(tick: number): void {
    for (const [id, entries] of this.entries) {
      const kept = entries.filter((entry) => entry.start < tick);
      for (const entry of kept) if (entry.end > tick) entry.end = Infinity;
      this.entries.set(id, kept);
    }
  }
}
