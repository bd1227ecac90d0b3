// All that the page knows of the session: the program's last answers, and nothing older.
import type { Id, Inspection } from "../messages";
import {
  type Cursor,
  type Frame,
  type Overview,
  type SceneReply,
  type Shot,
  type Skin,
  api,
  floats,
} from "../protocol";
import { Graph } from "./graph";
import type { Picture } from "./player";
import { type Character, MATRIX_FLOATS } from "./poses";

const MOST_GRAPHS = 64;

export interface Shown extends Picture {
  inspection: Inspection | null;
}

export class Session {
  overview?: Overview;
  skins: Skin[] = [];
  frame?: Frame;
  shown?: Shown;
  selected?: Id;
  /** The one that is drawn and described. */
  shot?: Shot;
  /** The seconds that the timeline needs marks for. */
  range?: { from: number; to: number };

  private readonly graphs = new Map<string, Graph>();

  constructor(private readonly tell: (message: string) => void) {}

  get isMatch(): boolean {
    return this.overview?.kind === "match";
  }

  /** It has no present, and each page plays it for itself. */
  get isRecorded(): boolean {
    return this.overview?.kind === "recording" || this.overview?.kind === "snapshot";
  }

  /** It comes from files, which can be changed and have clips. */
  get hasClips(): boolean {
    return this.overview !== undefined && !this.isMatch && !this.isRecorded;
  }

  get character(): Character | undefined {
    return this.shown?.selected;
  }

  /** Never another character's, even while a new selection is on its way. */
  get inspection(): Inspection | null {
    const inspection = this.shown?.inspection;
    return inspection && inspection.character === this.selected ? inspection : null;
  }

  /** The tick on show was played with a graph that a save has replaced since. */
  get outdated(): boolean {
    const id = this.character?.graph.info.id;
    return this.hasClips && id !== undefined && this.overview?.graphs.includes(id) === false;
  }

  /** Fetches that time, or the present. False if nothing changed. */
  async refresh(cursor: Cursor | undefined): Promise<boolean> {
    const { frame: before, selected: character } = this;
    const frame = await api.frame({ ...cursor, ...this.range, character, have: before?.stamp });
    if (frame.revision !== before?.revision) await this.loadOverview();
    const shown = frame.scene && (await this.decode(frame.scene, frame.selected));

    this.frame = frame;
    if (frame.epoch !== before?.epoch) this.shot = this.shown = undefined;
    if (shown) this.shown = shown;
    if (this.selected === character) this.selected = frame.selected ?? undefined;
    const fresh = frame.notice_count - (before ?? frame).notice_count;
    if (fresh > 0) frame.notices.slice(-fresh).forEach(this.tell);
    const standing = (of?: Frame): string => JSON.stringify({ ...of, scene: 0 });
    return Boolean(shown) || standing(frame) !== standing(before);
  }

  async graphOf(id: string): Promise<Graph> {
    const graph = this.graphs.get(id) ?? new Graph(await api.graph(id));
    // The least recently used comes first.
    this.graphs.delete(id);
    this.graphs.set(id, graph);
    if (this.graphs.size > MOST_GRAPHS) this.graphs.delete(this.graphs.keys().next().value ?? "");
    return graph;
  }

  private async loadOverview(): Promise<void> {
    const overview = await api.overview();
    if (overview.skins_revision !== this.overview?.skins_revision) this.skins = await api.skins();
    this.overview = overview;
  }

  private async decode(scene: SceneReply, selected: Id | null): Promise<Shown> {
    if (scene.error) this.tell(scene.error);
    const everyone = new Map<Id, Character>();
    for (const batch of scene.poses) {
      const graph = await this.graphOf(batch.graph);
      const [matrices, size] = [floats(batch.data), batch.bone_count * MATRIX_FLOATS];
      batch.characters.forEach((id, i) => {
        everyone.set(id, {
          id,
          graph,
          pose: matrices.subarray(i * size, (i + 1) * size),
          curves: [],
        });
      });
    }
    const detailed = scene.detailed.flatMap(({ id, curves, path }) => {
      const character = everyone.get(id);
      return character ? Object.assign(character, { curves, path: floats(path) }) : [];
    });
    return {
      at: scene.at,
      characters: [...new Set([...detailed, ...everyone.values()])],
      detailed,
      selected: everyone.get(selected ?? ""),
      hitboxes: scene.hitboxes,
      warpTargets: scene.inspection?.warp_targets,
      inspection: scene.inspection,
    };
  }
}
