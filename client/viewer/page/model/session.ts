// All that the page knows, kept up to date by asking the program for frames.
import type { HitboxShape, Id, Inspection, Query } from "../messages";
import { type Frame, type Overview, type Skin, api } from "../protocol";
import { Clock } from "./clock";
import { EventLog } from "./events";
import { Graph } from "./graph";
import { type Character, placeOf, unpack } from "./poses";
import { TRAIL_SECONDS, Trails } from "./trails";

/** How many characters, from the selected one outward, get hitboxes and a trail. */
const MOST_DETAILED = 12;
const MOST_GRAPHS = 64;

/** One tick, as the engine posed it. */
export interface Shown {
  tick: number;
  /** The selected one first, then by distance from it. */
  characters: Character[];
  hitboxes: HitboxShape[];
  curves: { name: string; value: number }[];
  inspection: Inspection | null;
}

export class Session {
  overview?: Overview;
  skins: Skin[] = [];
  frame?: Frame;
  shown?: Shown;
  selected?: Id;
  wantsHitboxes = true;
  clock = new Clock();
  events = new EventLog();
  trails = new Trails();

  private readonly graphs = new Map<string, Graph>();
  /** What `shown` was asked with, apart from its tick. */
  private shownFor = "";
  private sweptAt = 0;

  constructor(private readonly tell: (message: string) => void) {}

  get isMatch(): boolean {
    return this.overview?.kind === "match";
  }

  get character(): Character | undefined {
    return this.shown?.characters.find(({ id }) => id === this.selected);
  }

  get detailed(): Character[] {
    return this.shown?.characters.slice(0, MOST_DETAILED) ?? [];
  }

  /** The earliest tick that the engine can still pose. */
  get oldestTick(): number {
    if (!this.frame) return 0;
    const { oldest_tick: oldest, latest_tick: latest, history } = this.frame;
    return oldest ?? Math.ceil(this.clock.tickAt(this.clock.secondsAt(latest) - history));
  }

  /** The earliest that can be shown. In a match, the poses that were watched go further back. */
  get firstTick(): number {
    return Math.min(this.oldestTick, this.frame?.oldest_watched_tick ?? Infinity);
  }

  /** Whether `shown` lacks something that another frame of the same tick would bring. */
  get stale(): boolean {
    return this.shownFor !== this.wishes();
  }

  /** Fetches the tick, or the present. False if nothing changed. */
  async refresh(tick: number | undefined): Promise<boolean> {
    const before = this.frame;
    const wishes = this.wishes();
    const frame = await api.frame(
      {
        journal: before?.journal.next ?? 0,
        tick,
        have: this.stale ? undefined : this.shown?.tick,
        character: this.selected,
      },
      this.queries(),
    );
    if (frame.revision !== before?.revision) await this.loadOverview();
    const shown = frame.shown && (await this.decode(frame.shown));

    this.frame = frame;
    if (frame.epoch !== before?.epoch) this.startOver();
    this.readJournal(frame);
    if (frame.shown) this.shownFor = wishes;
    if (frame.journal.updates.some((update) => update.rewound_to !== undefined)) this.shownFor = "";
    if (shown) this.show(shown, frame);
    const standing = (of?: Frame): string => JSON.stringify({ ...of, shown: 0, journal: 0 });
    return Boolean(shown) || standing(frame) !== standing(before);
  }

  private queries(): Query[] {
    const queries: Query[] = [];
    const characters = this.detailed.map(({ id }) => id).sort();
    if (this.wantsHitboxes && characters.length > 0) queries.push({ hitboxes: { characters } });
    if (this.selected !== undefined) queries.push({ curves: { character: this.selected } });
    return queries;
  }

  private wishes(): string {
    return JSON.stringify([this.queries(), this.frame?.epoch, this.frame?.playing]);
  }

  private async loadOverview(): Promise<void> {
    const overview = await api.overview();
    if (overview.skins_revision !== this.overview?.skins_revision) this.skins = await api.skins();
    this.overview = overview;
  }

  private startOver(): void {
    this.clock = new Clock();
    this.events = new EventLog();
    this.trails = new Trails();
    this.sweptAt = 0;
  }

  private readJournal(frame: Frame): void {
    for (const update of frame.journal.updates) {
      this.clock.mark(Number(update.tick), update.seconds);
      this.events.add(update, this.clock);
      if (update.missed_events !== "0") this.tell("Some events came too fast, and were missed.");
      if (this.isMatch) continue;
      for (const { error } of update.steps.flatMap((step) => step.failed_commands)) {
        this.tell(error.message);
      }
    }
    if (!frame.ready) return;
    this.clock.extendTo(frame.latest_tick);
    this.clock.extendTo(this.oldestTick);
    const now = this.clock.secondsAt(frame.latest_tick);
    if (now - this.sweptAt < TRAIL_SECONDS) return;
    this.sweptAt = now;
    this.events.forget(this.clock.tickAt(now - 2 * TRAIL_SECONDS));
  }

  private async graphOf(id: string): Promise<Graph> {
    const graph = this.graphs.get(id) ?? new Graph(await api.graph(id));
    // The least recently used comes first.
    this.graphs.delete(id);
    this.graphs.set(id, graph);
    if (this.graphs.size > MOST_GRAPHS) this.graphs.delete(this.graphs.keys().next().value ?? "");
    return graph;
  }

  private async decode(shown: NonNullable<Frame["shown"]>): Promise<Shown | undefined> {
    const { results } = shown.answers;
    const poses = results.at(-1);
    if (poses?.error) this.tell(poses.error.message);
    if (!poses?.packed_poses) return undefined;
    const characters: Character[] = [];
    for (const batch of poses.packed_poses.batches) {
      for (const character of unpack(batch, await this.graphOf(batch.graph))) {
        characters.push(character);
      }
    }
    return {
      tick: shown.tick,
      characters,
      hitboxes: results.flatMap((result) => result.hitboxes?.shapes ?? []),
      curves: results.flatMap((result) => result.curves?.values ?? []),
      inspection: shown.inspection,
    };
  }

  private show(shown: Shown, frame: Frame): void {
    this.shown = shown;
    const atPresent = shown.tick === frame.now;
    if (!this.character && atPresent) this.selected = shown.characters[0]?.id;
    if (shown.inspection?.character !== this.selected) shown.inspection = null;
    const { character } = this;
    if (!character) return;

    const centre = placeOf(character);
    shown.characters = shown.characters
      .map((other) => ({
        other,
        distance: other === character ? -1 : placeOf(other).distanceTo(centre),
      }))
      .sort((a, b) => a.distance - b.distance)
      .map(({ other }) => other);
    if (!atPresent) return;
    this.trails.extend(this.detailed, this.clock.secondsAt(shown.tick));
    if (shown.inspection) this.events.complete(shown.inspection, character.graph, this.clock);
  }
}
