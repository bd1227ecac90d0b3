// The calls that the page makes to the program that serves it; routes.cc answers them.
import type {
  ApiError,
  Curve,
  GraphInfo,
  Hit,
  HitQuery,
  HitboxShape,
  Id,
  Inspection,
  Order,
  SphereSweep,
  Vec3,
} from "./messages";

export interface Problem {
  file: string;
  /** From 1; 0 if it concerns the whole file. */
  line: number;
  column: number;
  warning: boolean;
  label: string;
  message: string;
  first_line: number;
  lines: string[];
}

export interface Overview {
  kind: "asset" | "graph" | "scenario" | "recording" | "snapshot" | "match";
  title: string;
  subtitle: string;
  problems: Problem[];
  notes: string[];
  graphs: string[];
  skins_revision: number;
}

export interface Mask {
  node: string;
  index: number;
  input: string;
  /** The expression that drives it; otherwise commands do. */
  driver?: string;
  /** By bone. */
  weights: number[];
}

export interface GraphReply {
  info: GraphInfo;
  masks: Mask[];
  /** By bone; empty for none. */
  roles: string[];
  /** By hitbox and by socket. */
  hitbox_bones: number[];
  socket_bones: number[];
  /** Of the first clip that has root motion. */
  root_motion_bone: number | null;
}

/** Its arrays are 32-bit numbers in base64, as in client/import/common/mesh.h. */
export interface SkinMesh {
  name: string;
  material: {
    colour: [number, number, number, number];
    metallic: number;
    roughness: number;
    blended: boolean;
    alpha_cutoff: number;
    textured: boolean;
    image: number | null;
  };
  /** For each joint: its bone, and its inverse bind matrix as four columns of three. */
  bones: string;
  binds: string;
  positions: string;
  /** Four for each vertex. */
  joints: string;
  weights: string;
  triangles: string;
  normals: string;
  colours: string;
  uvs: string;
  /** Each offset is a vertex and three floats. */
  morph_targets: {
    drivers: { curve: string; factor: number }[];
    rest_weight: number;
    offsets: string;
  }[];
}

export interface Skin {
  bones: string[];
  meshes: SkinMesh[];
  images: string[];
}

export interface TimePoint {
  tick: number;
  seconds: number;
}

/** As `Mark` in timeline_json.cc. */
export interface TimelineMark {
  kind: "state" | "montage" | "window" | "notify" | "ending";
  source: string;
  name: string;
  start: TimePoint;
  end: TimePoint;
  start_known: boolean;
  end_known: boolean;
  outcome: string;
}

export interface ShotMark {
  number: number;
  at: TimePoint;
  hit: boolean;
  label: string;
}

export interface TimelineReply {
  /** The seconds of which there are marks. */
  held: { start: number; end: number }[];
  marks: TimelineMark[];
  /** Thinned to what can be told apart. */
  shots: ShotMark[];
}

/** Poses are world matrices, and they and paths are floats in base64. */
export interface SceneReply {
  at: TimePoint;
  error: string;
  poses: { graph: string; characters: Id[]; bone_count: number; data: string }[];
  detailed: { id: Id; curves: Curve[]; path: string }[];
  hitboxes: HitboxShape[];
  /** Of the selected character, at this tick or shortly before. */
  inspection: Inspection | null;
}

/** Mostly `Moment` in backend.h. */
export interface Frame {
  revision: number;
  epoch: number;
  playing: boolean;
  speed: number;
  link: "" | "connecting" | "live" | "quiet" | "reconnecting" | "offline" | "ended";
  trouble: string;
  notice_count: number;
  /** The last few. */
  notices: string[];
  first: TimePoint;
  last: TimePoint;
  shot_count: number;
  selected: Id | null;
  timeline: TimelineReply;
  /** Stands for the scene, which is null if the page said that it has this one. */
  stamp: string;
  scene: SceneReply | null;
}

/** A tick, or a time that `whole` takes to the nearest tick. */
export interface Cursor {
  tick?: number;
  seconds?: number;
  whole?: true;
}

export interface FrameRequest extends Cursor {
  character?: Id;
  /** The seconds that the timeline shows. */
  from?: number;
  to?: number;
  have?: string;
}

/** As in shot_log.h. */
export interface Shot {
  number: number;
  query: HitQuery;
  clicked: boolean;
  at: TimePoint;
  asked: TimePoint;
  hits: Hit[];
  /** The space that it covered: one sweep, or one for each position of a blade. */
  path: (SphereSweep & { after_gap?: true })[];
  /** Of whoever it hit first or came nearest to. */
  hitboxes: HitboxShape[];
  /** For a miss: the metres between `from`, on the shot, and the nearest hitbox. */
  near?: { gap: number; from: Vec3; nearest: Hit };
  unrewound?: Hit[];
  error?: string;
  note?: string;
}

export interface ClipReply {
  duration: number;
  frame_rate: number;
  contacts: { curve: string; start: number; end: number }[];
  source?: { file: string; graph: GraphReply };
}

export interface ClipPoseReply {
  clip: { data: string; curves: Curve[] };
  source?: { data: string };
}

/** As in backend.h. */
export interface Transport {
  playing?: boolean;
  speed?: number;
  step?: true;
  restart?: true;
  reach?: number;
  shots?: number;
}

/** The program answered, and said no. */
export class Refusal extends Error {
  readonly reason: string;

  constructor({ message, reason }: ApiError) {
    super(message);
    this.reason = reason;
  }
}

export class Unreachable extends Error {}

async function call<Reply>(name: string, parameters: object = {}, body = {}): Promise<Reply> {
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(parameters)) {
    if (value !== undefined) query.set(key, String(value));
  }
  let response: Response;
  let reply: unknown;
  try {
    response = await fetch(`api/${name}?${query.toString()}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    reply = await response.json();
  } catch (cause) {
    throw new Unreachable("posewire view does not answer", { cause });
  }
  if (!response.ok) throw new Refusal(reply as ApiError);
  return reply as Reply;
}

export const api = {
  overview: (): Promise<Overview> => call("overview"),
  skins: (): Promise<Skin[]> => call("skins"),
  graph: (graph: string): Promise<GraphReply> => call("graph", { graph }),
  frame: (request: FrameRequest): Promise<Frame> => call("frame", request),
  shot: (shot: number): Promise<Shot> => call("shot", { shot }),
  fire: (origin: Vec3, direction: Vec3, tick?: number): Promise<Shot> =>
    call("fire", { tick }, { origin: { ...origin }, direction: { ...direction } }),
  clip: (graph: string, clip: string): Promise<ClipReply> => call("clip", { graph, clip }),
  clipPose: (graph: string, clip: string, seconds: number): Promise<ClipPoseReply> =>
    call("clip", { graph, clip, seconds }),
  command: (character: Id, order: Order): Promise<unknown> =>
    call("commands", {}, { commands: [{ character, ...order }] }),
  transport: (transport: Transport): Promise<unknown> => call("transport", transport),
};

export function fromBase64(text: string): ArrayBuffer {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes.buffer;
}

export function floats(base64: string): Float32Array {
  return new Float32Array(fromBase64(base64));
}
