// The functions of include/posewire/runtime.h that this package calls.

/** A place in the module's memory. 0 is null. */
export type Address = number;
export type Status = number;

/** The last arguments of a function that gives a list. */
export type List = [out: Address, capacity: number, count: Address, error: Address];

type Call<Arguments extends unknown[]> = (...all: [...Arguments, error: Address]) => Status;
type Listing<Arguments extends unknown[]> = (...all: [...Arguments, ...List]) => Status;
type Order<Arguments extends unknown[]> = Call<[session: Address, character: bigint, ...Arguments]>;

export interface Exports {
  memory: WebAssembly.Memory;
  _initialize: () => void;
  malloc: (size: number) => Address;
  free: (address: Address) => void;

  pw_graph_load: Call<[bundle: Address, size: number, graph: Address]>;
  pw_graph_destroy: (graph: Address) => void;
  pw_graph_id: (graph: Address) => Address;
  pw_graph_names: Listing<[graph: Address, kind: number]>;
  pw_graph_find: Call<[graph: Address, kind: number, name: Address, index: Address]>;
  pw_graph_find_section: Call<[graph: Address, montage: number, name: Address, section: Address]>;
  pw_graph_bones: Listing<[graph: Address]>;
  pw_graph_hitbox_tags: Listing<[graph: Address, hitbox: number]>;

  pw_session_create: Call<[graph: Address, history: number, rollback: number, session: Address]>;
  pw_session_destroy: (session: Address) => void;
  pw_session_roll_back: Call<[session: Address, tick: bigint]>;
  pw_session_cancel_step: Call<[session: Address]>;
  pw_session_graph_id: (session: Address, character: bigint) => Address;
  pw_session_step: Call<[session: Address, dt: number, result: Address]>;
  pw_session_events: Listing<[session: Address]>;
  pw_session_root_motion: Listing<[session: Address]>;
  pw_session_command_errors: Listing<[session: Address]>;
  pw_session_hash: Call<[session: Address, hash: Address]>;
  pw_session_character_state: Listing<[session: Address, character: bigint, tick: bigint]>;
  pw_session_pose_packet: Listing<[session: Address, request: Address]>;
  pw_session_history: (session: Address) => Address;

  pw_spawn: Order<[graph: Address, flags: number, scale: number, seed: number]>;
  pw_despawn: Order<[]>;
  pw_swap_graph: Order<[graph: Address, blendTime: number]>;
  pw_set_number: Order<[parameter: number, value: number]>;
  pw_set_vector: Order<[parameter: number, value: Address]>;
  pw_move: Order<[position: Address, rotation: Address, teleport: number]>;
  pw_play_montage: Order<[montage: number, rate: number, section: number, startTime: number]>;
  pw_set_montage_rate: Order<[montage: number, rate: number]>;
  pw_set_warp_target: Order<
    [target: number, position: Address, rotation: Address, anchor: Address]
  >;
  pw_stop_montage: Order<[montage: number, blendOut: Address]>;
  pw_jump_to_section: Order<[montage: number, section: number]>;
  pw_set_next_section: Order<[montage: number, section: number, next: number]>;
  pw_set_mask_weight: Order<[node: number, mask: number, weight: number, blendTime: number]>;
  pw_set_lod: Order<[lod: number]>;
  pw_take_pose_snapshot: Order<[snapshot: number]>;
  pw_set_state: Order<[state: Address, size: number]>;

  pw_replica_create: Call<[history: number, replica: Address]>;
  pw_replica_destroy: (replica: Address) => void;
  pw_replica_add_graph: Call<[replica: Address, graph: Address]>;
  pw_replica_clear: Call<[replica: Address]>;
  pw_replica_apply: Call<[replica: Address, packet: Address, size: number, result: Address]>;
  pw_replica_events: Listing<[replica: Address]>;
  pw_replica_history: (replica: Address) => Address;

  pw_history_ticks: Call<[history: Address, oldest: Address, newest: Address]>;
  pw_query_character: Call<[history: Address, character: bigint, tick: number, out: Address]>;
  pw_query_characters: Listing<[history: Address, tick: number]>;
  pw_query_poses: Listing<[history: Address, query: Address]>;
  pw_query_curves: Listing<[history: Address, character: bigint, tick: number]>;
  pw_query_sockets: Listing<[history: Address, character: bigint, tick: number, space: number]>;
  pw_query_windows: Listing<[history: Address, character: bigint, tick: number]>;
  pw_query_hitboxes: Listing<[history: Address, character: bigint, tick: number]>;
  pw_query_cast: Listing<
    [
      history: Address,
      tick: number,
      origin: Address,
      direction: Address,
      radius: number,
      maxDistance: number,
      ignore: Address,
    ]
  >;
  pw_query_overlap: Listing<
    [history: Address, tick: number, center: Address, radius: number, ignore: Address]
  >;
  pw_query_melee_sweep: Listing<[history: Address, sweep: Address, ignore: Address]>;
}
