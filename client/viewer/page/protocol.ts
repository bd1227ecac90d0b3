// The calls that the page makes to the program that serves it; routes.cc answers them.
import type {
  ApiError,
  GraphInfo,
  Id,
  Inspection,
  Order,
  Query,
  QueryResponse,
  Update,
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
  kind: "asset" | "graph" | "scenario" | "match";
  title: string;
  subtitle: string;
  problems: Problem[];
  notes: string[];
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
}

export interface Skin {
  bones: string[];
  meshes: SkinMesh[];
  images: string[];
}

/** `Moment` in backend.h. */
export interface Frame {
  revision: number;
  epoch: number;
  ready: boolean;
  playing: boolean;
  speed: number;
  oldest_tick: number | null;
  oldest_watched_tick: number | null;
  latest_tick: number;
  history: number;
  now: number;
  trouble: string;
  journal: { next: number; updates: Update[] };
  /** Null if the page has that tick already. The poses follow the answers that it asked for. */
  shown: { tick: number; answers: QueryResponse; inspection: Inspection | null } | null;
}

export interface FrameRequest {
  journal: number;
  tick?: number;
  have?: number;
  character?: Id;
}

export interface Transport {
  playing?: boolean;
  speed?: number;
  step?: true;
  restart?: true;
}

/** The program answered, and said no. */
export class Refusal extends Error {}

export class Unreachable extends Error {}

async function call<Reply>(name: string, parameters: object, body: object): Promise<Reply> {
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
  if (!response.ok) throw new Refusal((reply as ApiError).message);
  return reply as Reply;
}

export const api = {
  overview: (): Promise<Overview> => call("overview", {}, {}),
  skins: (): Promise<Skin[]> => call("skins", {}, {}),
  graph: (graph: string): Promise<GraphReply> => call("graph", {}, { graph, want_source: true }),
  frame: (request: FrameRequest, queries: Query[]): Promise<Frame> =>
    call("frame", request, { queries }),
  query: (queries: Query[]): Promise<QueryResponse> => call("query", {}, { queries }),
  command: (character: Id, order: Order): Promise<unknown> =>
    call("commands", {}, { commands: [{ character, ...order }] }),
  transport: (transport: Transport): Promise<unknown> => call("transport", transport, {}),
};

export function fromBase64(text: string): ArrayBuffer {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes.buffer;
}
