// One clip on its own time. The page keeps the clock, and the engine poses each instant.
import { Box3, Vector3 } from "three";
import { clamp } from "../dom";
import { type ClipPoseReply, type ClipReply, Refusal, Unreachable, api, floats } from "../protocol";
import { Graph } from "./graph";
import type { Picture, Player, PlayerListener } from "./player";
import { type Character, MATRIX_FLOATS, bonePosition, placeOf } from "./poses";
import type { Session } from "./session";

/** Across the camera's first view. */
const ASIDE = new Vector3(0.8, 0, -0.6);

export interface Clip extends Omit<ClipReply, "source"> {
  graph: Graph;
  name: string;
  /** What it was retargeted or copied from, and how far that is moved to stand beside it. */
  source?: { file: string; graph: Graph; shift: Vector3 };
}

function charactersOf({ graph, name, source }: Clip, reply: ClipPoseReply): Character[] {
  const body = { id: name, graph, pose: floats(reply.clip.data), curves: reply.clip.curves };
  if (!source || !reply.source) return [body];
  const shift = source.shift.toArray();
  const pose = floats(reply.source.data).map(
    (part, i) => part + (shift[(i % MATRIX_FLOATS) - 9] ?? 0),
  );
  return [body, { id: source.file, graph: source.graph, pose, curves: [], bare: true }];
}

async function openClip(graph: Graph, name: string): Promise<Clip> {
  const { source, ...reply } = await api.clip(graph.info.id, name);
  const clip: Clip = { ...reply, graph, name };
  if (!source) return clip;
  clip.source = { file: source.file, graph: new Graph(source.graph), shift: new Vector3() };
  const [body, original] = charactersOf(clip, await api.clipPose(graph.info.id, name, 0));
  if (!body || !original) return clip;
  const box = new Box3().setFromPoints(
    [...graph.body].map((bone) => bonePosition(body.pose, bone)),
  );
  const beside = placeOf(body).addScaledVector(ASIDE, 0.6 * box.getSize(new Vector3()).length());
  clip.source.shift = beside.sub(placeOf(original)).setY(0);
  return clip;
}

export class ClipPlayer implements Player {
  shown?: Picture & { clip: Clip };
  playing = true;
  speed = 1;

  private chosen = false;
  /** It outlasts reloads, wherever the clip then stands in the list. */
  private name?: string;
  private seconds = 0;
  /** The user's, in place of the clip's own. */
  private rate?: number;
  private loadedFor?: string;
  private due = false;
  private busy = false;

  constructor(
    private readonly session: Session,
    private readonly listener: PlayerListener,
  ) {}

  get active(): boolean {
    return this.chosen || this.session.overview?.kind === "asset";
  }

  get frameRate(): number {
    return this.rate ?? this.shown?.clip.frame_rate ?? 30;
  }

  get duration(): number {
    return this.shown?.clip.duration ?? 0;
  }

  show(chosen: boolean): void {
    this.chosen = chosen;
    this.request();
  }

  /** Starts it from its beginning, even if it is the one on show. */
  choose(name: string): void {
    this.name = name;
    this.seconds = 0;
    this.request();
  }

  /** Follows a reload, or the choice of a character with another graph. */
  keepUp(): void {
    if (this.active && this.loadedFor !== this.graphId()) this.request();
  }

  setFrameRate(rate: number): void {
    this.rate = rate;
    this.request();
  }

  /** The time of the nearest frame. */
  snap(seconds: number): number {
    return clamp(Math.round(seconds * this.frameRate) / this.frameRate, 0, this.duration);
  }

  seek(seconds: number): void {
    this.playing = false;
    this.seconds = clamp(seconds, 0, this.duration);
    this.request();
  }

  togglePlay(): void {
    if (this.playing) this.seconds = this.snap(this.seconds);
    this.playing = !this.playing;
    this.request();
  }

  step(frames: number): void {
    this.seek(this.snap(this.seconds + frames / this.frameRate));
  }

  restart(): void {
    this.seconds = 0;
    this.playing = true;
    this.request();
  }

  toStart(): void {
    this.seek(0);
  }

  toEnd(): void {
    this.seek(this.duration);
  }

  setSpeed(speed: number): void {
    this.speed = speed;
  }

  private graphId(): string | undefined {
    const { overview, character } = this.session;
    return overview?.graphs.find((id) => id === character?.graph.info.id) ?? overview?.graphs[0];
  }

  private request(): void {
    this.loadedFor = this.graphId();
    this.due = true;
    if (!this.busy) void this.run();
    this.listener.changed();
  }

  private async run(): Promise<void> {
    this.busy = true;
    while (this.due && this.active) {
      this.due = false;
      const began = performance.now();
      if (!(await this.load()) || !this.playing) continue;
      await new Promise(requestAnimationFrame);
      this.advance((performance.now() - began) / 1000);
    }
    this.busy = false;
  }

  /** Unless the user has chosen a time meanwhile. */
  private advance(passed: number): void {
    if (this.due || !this.playing || this.duration === 0) return;
    this.seconds = (this.seconds + Math.min(passed, 0.5) * this.speed) % this.duration;
    this.due = true;
  }

  private async load(): Promise<boolean> {
    try {
      const graph = await this.session.graphOf(this.loadedFor ?? "");
      const name = graph.clips.find((clip) => clip === this.name) ?? graph.clips[0] ?? "rest_pose";
      if (this.name !== undefined && this.name !== name)
        this.listener.tell(`There is no clip "${this.name}".`);
      this.name = name;
      let clip = this.shown?.clip;
      if (clip?.graph !== graph || clip.name !== name) clip = await openClip(graph, name);
      const seconds = Math.min(this.seconds, clip.duration);
      const characters = charactersOf(clip, await api.clipPose(graph.info.id, name, seconds));
      const at = { seconds, tick: seconds * (this.rate ?? clip.frame_rate) };
      this.shown = {
        clip,
        at,
        characters,
        detailed: characters,
        selected: characters[0],
        hitboxes: [],
      };
      this.listener.changed();
      return true;
    } catch (error) {
      // A save has replaced the graph, and keepUp() will ask for the new one.
      const replaced = error instanceof Refusal && error.reason === "GRAPH_NOT_FOUND";
      if (!replaced && !(error instanceof Unreachable))
        this.listener.tell((error as Error).message);
      return false;
    }
  }
}
