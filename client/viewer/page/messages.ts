// The parts of the API's messages that the page reads, in protobuf's JSON form.

/** A 64-bit integer in decimal. */
export type Id = string;

export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

export interface Quat extends Vec3 {
  w: number;
}

export interface ApiError {
  reason: string;
  message: string;
}

export interface Value {
  number?: number;
  expression?: string;
}

export interface Parameter {
  name: string;
  float?: number;
  angle?: number;
  int?: number;
  bool?: boolean;
  vector?: Vec3;
  trigger?: object;
}

export interface SourceNode {
  id: string;
  blend_space?: { x?: Value; y?: Value; samples: { x: number; y: number }[] };
  aim_offset?: { yaw?: Value; pitch?: Value; samples: { yaw: number; pitch: number }[] };
  select?: { by?: Value; inputs: string[] };
  state_machine?: { states: { nodes: SourceNode[] }[] };
  pose_snapshot?: { name: string };
}

export interface Montage {
  name: string;
  rate?: number;
  sections: { name: string }[];
}

export interface Marker {
  name: string;
  time: number;
}

/** With a duration, a window. */
export interface Notify extends Marker {
  duration: number;
}

export interface ClipNotes {
  name: string;
  notifies: Notify[];
  markers: Marker[];
  source?: string;
  mirror?: string;
  start?: number;
  end?: number;
}

export interface Hitbox {
  name: string;
  bone: string;
  tags: string[];
  sphere?: { center?: Vec3; radius: number };
  capsule?: { a?: Vec3; b?: Vec3; radius: number };
  box?: { center?: Vec3; half_extents: Vec3; rotation?: Quat };
}

export interface Socket {
  name: string;
  bone: string;
  position?: Vec3;
  rotation?: Quat;
  tip?: Vec3;
  radius: number;
}

export interface GraphSource {
  parameters: Parameter[];
  variables: { name: string; expression: string }[];
  clips: ClipNotes[];
  montages: Montage[];
  hitboxes: Hitbox[];
  sockets: Socket[];
  lods: { name: string }[];
  nodes: SourceNode[];
}

export interface OutlineChild {
  label: string;
  node: string;
  clip: string;
}

export interface OutlineNode {
  id: string;
  kind: string;
  machine: string;
  state: string;
  children: OutlineChild[];
  transitions: { from: string; to: string; when: string }[];
  pruned: boolean;
}

export interface GraphInfo {
  id: string;
  rig: {
    id: string;
    bones: { name: string; parent?: number }[];
    clips: { name: string; duration: number }[];
  };
  outline: { nodes: OutlineNode[]; output: string };
  source: GraphSource;
}

export interface Detail {
  name: string;
  value: string;
}

export interface InspectedChild extends OutlineChild {
  weight: number;
  details: Detail[];
}

export interface InspectedNode {
  id: string;
  kind: string;
  weight: number;
  children: InspectedChild[];
  details: Detail[];
}

export interface Inspection {
  character: Id;
  tick: Id;
  graph: string;
  lod: string;
  values: Detail[];
  montages: { name: string; time: number; weight: number; section: string; stopped: boolean }[];
  nodes: InspectedNode[];
  recipe: string[];
  warp_targets: WarpTarget[];
}

export interface WarpTarget {
  name: string;
  position?: Vec3;
  rotation?: Vec3 & { w: number };
}

export interface Curve {
  name: string;
  value: number;
}

export interface HitboxShape {
  character: Id;
  hitbox: string;
  position: Vec3;
  axes: [Vec3, Vec3, Vec3];
  sphere?: { radius: number };
  capsule?: { half_segment: Vec3; radius: number };
  box?: { half_extents: Vec3 };
  off?: boolean;
}

export interface Hit {
  character: Id;
  hitbox: string;
  bone: string;
  tags: string[];
  point: Vec3;
  normal: Vec3;
  distance: number;
  windows: string[];
}

export interface SphereSweep {
  origin: Vec3;
  direction: Vec3;
  radius: number;
  max_distance?: number;
}

/** With none of these, a raycast. */
export interface HitQuery {
  sphere_sweep?: SphereSweep;
  overlap?: { radius: number };
  melee_sweep?: { character: Id; socket: string; rewind_ticks: number };
}

/** A command without its character. */
export interface Order {
  set?: { parameters: { name: string; number?: number; boolean?: boolean; vector?: Vec3 }[] };
  play_montage?: { name: string; section?: string };
  stop_montage?: { name: string };
  jump_to_section?: { montage: string; section: string };
  set_mask_weight?: { node: string; mask: number; weight: number };
  set_lod?: { name: string };
  take_pose_snapshot?: { name: string };
}

export function detail(details: Detail[] | undefined, name: string): string | undefined {
  return details?.find((item) => item.name === name)?.value;
}
