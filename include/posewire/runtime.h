// Posewire's runtime for any language: sessions, replicas and queries, in C99. docs/runtime.md is
// its manual. Conventions are glTF's: right-handed, Y up, metres, seconds, rotations as x, y, z, w.
//
// Failures. A function that returns a pw_status changes nothing unless that is PW_OK, and takes a
// pw_error that may be null. A null handle, a handle of another type, an index that is out of range
// and a buffer that is too small are all such failures. A destroyed handle must not be used.
//
// Lists. A function that gives a list takes `out`, its `capacity` in items, and `count`. It sets
// `*count` to the list's size, and fails with the reason BUFFER_TOO_SMALL if that does not fit. To
// learn the size, pass a capacity of 0.
//
// Text is UTF-8 that ends in a zero byte. Text that a function gives belongs to a graph. It lasts
// as long as the handle that gave it, or for a session or a replica until its next step or packet.
//
// Threads. There is no global state. Any number of threads may use a graph. A session or a replica,
// with its history, is for one thread at a time.
#ifndef POSEWIRE_RUNTIME_H
#define POSEWIRE_RUNTIME_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The numbers are those of gRPC's codes, which a server gives for the same mistakes.
typedef int32_t pw_status;
enum {
  PW_OK = 0,
  PW_INVALID_ARGUMENT = 3,
  PW_NOT_FOUND = 5,
  PW_ALREADY_EXISTS = 6,
  PW_RESOURCE_EXHAUSTED = 8,
  PW_FAILED_PRECONDITION = 9,
  PW_OUT_OF_RANGE = 11,
  PW_DATA_LOSS = 15
};

typedef struct pw_error {
  pw_status status;
  char reason[32];    // A stable name, such as TICK_OUTSIDE_HISTORY.
  char message[476];  // For people.
} pw_error;

// Runtimes and servers with the same number give the same bits for the same inputs.
uint32_t pw_behavior_version(void);

// ---- Graphs

typedef struct pw_graph pw_graph;

// Loads what `posewire bundle` wrote. Trust a bundle as you trust the program that loads it.
pw_status pw_graph_load(const void* bundle, size_t size, pw_graph** graph, pw_error* error);
// Sessions and replicas that use the graph keep it. Each destroy function accepts null.
void pw_graph_destroy(pw_graph* graph);

// The id that a server gives the same graph, or null for a wrong handle.
const char* pw_graph_id(const pw_graph* graph);

// A graph numbers each of these from 0.
typedef int32_t pw_name_kind;
enum {
  PW_BONE,
  PW_PARAMETER,
  PW_MONTAGE,
  PW_NODE,
  PW_LOD,
  PW_POSE_SNAPSHOT,
  PW_SOCKET,
  PW_CURVE,
  PW_WINDOW,
  PW_TAG,
  PW_WARP_TARGET
};

pw_status pw_graph_names(const pw_graph* graph, pw_name_kind kind, const char** out,
                         size_t capacity, size_t* count, pw_error* error);
pw_status pw_graph_find(const pw_graph* graph, pw_name_kind kind, const char* name, int32_t* index,
                        pw_error* error);
pw_status pw_graph_find_section(const pw_graph* graph, int32_t montage, const char* name,
                                int32_t* section, pw_error* error);

typedef struct pw_transform {
  float position[3];
  float rotation[4];
  float scale[3];
} pw_transform;

typedef struct pw_bone {
  int32_t parent;     // An earlier bone, or -1.
  pw_transform rest;  // Relative to the parent.
} pw_bone;

pw_status pw_graph_bones(const pw_graph* graph, pw_bone* out, size_t capacity, size_t* count,
                         pw_error* error);

// ---- Sessions

typedef struct pw_session pw_session;

// `graph` is for spawns that name none. Queries can reach `history_seconds` back, from 0 to 60.
// `rollback` keeps each tick's state for as long.
pw_status pw_session_create(const pw_graph* graph, double history_seconds, bool rollback,
                            pw_session** session, pw_error* error);
void pw_session_destroy(pw_session* session);

// Makes the next step start from an earlier tick. Call it before that step's commands.
pw_status pw_session_roll_back(pw_session* session, uint64_t tick, pw_error* error);
// Forgets the commands and the rollback that have been given for the next step.
pw_status pw_session_cancel_step(pw_session* session, pw_error* error);

// The id of a character's graph, as the commands so far leave it. Null if it is not there.
const char* pw_session_graph_id(pw_session* session, uint64_t character);

// Each command is checked now, and applied in order by the next step. Its indices are those of the
// character's graph. The commands are those of the gRPC API, which describes them.

enum { PW_LOCAL_HUMAN_PLAYER = 1, PW_APPLY_ROOT_MOTION = 2 };
// `graph` may be null. `flags` is a sum of those above. The usual `scale` is 1, and `seed` 0.
pw_status pw_spawn(pw_session* session, uint64_t character, const pw_graph* graph, uint32_t flags,
                   float scale, uint32_t seed, pw_error* error);
pw_status pw_despawn(pw_session* session, uint64_t character, pw_error* error);
pw_status pw_swap_graph(pw_session* session, uint64_t character, const pw_graph* graph,
                        double blend_time, pw_error* error);
// A bool or a trigger takes 0 or 1.
pw_status pw_set_number(pw_session* session, uint64_t character, int32_t parameter, double value,
                        pw_error* error);
pw_status pw_set_vector(pw_session* session, uint64_t character, int32_t parameter,
                        const float value[3], pw_error* error);
// Either may be null, to leave it unchanged.
pw_status pw_move(pw_session* session, uint64_t character, const float position[3],
                  const float rotation[4], bool teleport, pw_error* error);
// A `rate` of 1, with a `section` and a `start_time` of 0, plays it as the graph has it.
pw_status pw_play_montage(pw_session* session, uint64_t character, int32_t montage, double rate,
                          int32_t section, double start_time, pw_error* error);
pw_status pw_set_montage_rate(pw_session* session, uint64_t character, int32_t montage, double rate,
                              pw_error* error);
// `blend_out` may be null, for the montage's own.
pw_status pw_stop_montage(pw_session* session, uint64_t character, int32_t montage,
                          const double* blend_out, pw_error* error);
pw_status pw_jump_to_section(pw_session* session, uint64_t character, int32_t montage,
                             int32_t section, pw_error* error);
// A `next` of -1 ends the montage after `section`.
pw_status pw_set_next_section(pw_session* session, uint64_t character, int32_t montage,
                              int32_t section, int32_t next, pw_error* error);
pw_status pw_set_mask_weight(pw_session* session, uint64_t character, int32_t node, int32_t mask,
                             double weight, double blend_time, pw_error* error);
// Each pointer may be null. `relative_to` is another character, who must be there.
pw_status pw_set_warp_target(pw_session* session, uint64_t character, int32_t target,
                             const float position[3], const float rotation[4],
                             const uint64_t* relative_to, pw_error* error);
pw_status pw_set_lod(pw_session* session, uint64_t character, int32_t lod, pw_error* error);
pw_status pw_take_pose_snapshot(pw_session* session, uint64_t character, int32_t snapshot,
                                pw_error* error);
// The bytes are copied. The step checks them, and reports bad ones as a command error.
pw_status pw_set_state(pw_session* session, uint64_t character, const void* state, size_t size,
                       pw_error* error);

typedef struct pw_step_result {
  uint64_t tick;
  uint64_t dropped_events;
  uint32_t event_count;
  uint32_t command_error_count;
} pw_step_result;

// `dt` is from 0 to 60 s. `result` may be null. Once warm, a step allocates no memory unless it
// spawns, swaps a graph or sets a state.
pw_status pw_session_step(pw_session* session, double dt, pw_step_result* result, pw_error* error);

typedef int32_t pw_event_kind;
enum {
  PW_NOTIFY = 1,
  PW_BEGIN,
  PW_END,
  PW_STATE_ENTERED,
  PW_STATE_EXITED,
  PW_MONTAGE_BLENDING_OUT,
  PW_MONTAGE_FINISHED,
  PW_MONTAGE_INTERRUPTED
};

typedef struct pw_event {
  uint64_t character;
  uint64_t tick;
  const char* name;
  // What sent it: one of these two is empty.
  const char* node;
  const char* montage;
  pw_event_kind kind;
  float weight;
  float fraction;  // How far through the step it happened.
} pw_event;

// A character's travel, in its own frame at the start of the step.
typedef struct pw_root_motion {
  uint64_t character;
  float translation[3];
  float rotation[4];
} pw_root_motion;

// A command that the character's state ruled out. The rest of its step stands.
typedef struct pw_command_error {
  uint32_t command;  // Among those accepted for the step, from 0.
  pw_error error;
} pw_command_error;

// These three are about the last step.
pw_status pw_session_events(const pw_session* session, pw_event* out, size_t capacity,
                            size_t* count, pw_error* error);
pw_status pw_session_root_motion(const pw_session* session, pw_root_motion* out, size_t capacity,
                                 size_t* count, pw_error* error);
pw_status pw_session_command_errors(const pw_session* session, pw_command_error* out,
                                    size_t capacity, size_t* count, pw_error* error);

// Covers every character's state, the tick and the time. A server gives it as 16 hex digits.
pw_status pw_session_hash(const pw_session* session, uint64_t* hash, pw_error* error);

// One character's whole state, for pw_set_state(). Any tick but the latest needs `rollback`.
pw_status pw_session_character_state(pw_session* session, uint64_t character, uint64_t tick,
                                     uint8_t* out, size_t capacity, size_t* count, pw_error* error);

// As `PosePacketQuery` in the gRPC API.
typedef struct pw_packet_request {
  uint64_t tick;
  uint64_t baseline_tick;  // If `has_baseline`.
  const uint64_t* characters;
  size_t character_count;
  const uint64_t* new_characters;
  size_t new_character_count;
  bool has_baseline;
  bool everyone;
  bool every_tick;
  bool events;
} pw_packet_request;

pw_status pw_session_pose_packet(pw_session* session, const pw_packet_request* request,
                                 uint8_t* out, size_t capacity, size_t* count, pw_error* error);

// ---- Replicas

typedef struct pw_replica pw_replica;

// It keeps `history_seconds`, from 0 to 60. Give it at least the session's.
pw_status pw_replica_create(double history_seconds, pw_replica** replica, pw_error* error);
void pw_replica_destroy(pw_replica* replica);

// It needs each graph that its characters use.
pw_status pw_replica_add_graph(pw_replica* replica, const pw_graph* graph, pw_error* error);
// Forgets all but the graphs, before packets of another session.
pw_status pw_replica_clear(pw_replica* replica, pw_error* error);

typedef struct pw_packet_result {
  uint64_t tick;  // The packet's last.
  // Tell the sender these two, for its next request.
  uint64_t baseline_tick;
  bool has_baseline;
  // False if some characters needed a baseline that the replica lacks, and were left out.
  bool complete;
  // Some events will never be delivered.
  bool missed_events;
  uint32_t event_count;
} pw_packet_result;

// The bytes may come from anywhere, in any order. `result` may be null.
pw_status pw_replica_apply(pw_replica* replica, const void* packet, size_t size,
                           pw_packet_result* result, pw_error* error);
// Those that the last packet was the first to bring.
pw_status pw_replica_events(const pw_replica* replica, pw_event* out, size_t capacity,
                            size_t* count, pw_error* error);

// ---- Queries

// The recent ticks of a session or a replica, which owns it. A query's tick may be any of those, or
// a fraction between two.
typedef struct pw_history pw_history;

// Each gives null for a wrong handle.
pw_history* pw_session_history(pw_session* session);
pw_history* pw_replica_history(pw_replica* replica);

// Fails for a replica that has had no packet.
pw_status pw_history_ticks(const pw_history* history, uint64_t* oldest, uint64_t* newest,
                           pw_error* error);

typedef struct pw_character {
  uint64_t id;
  const char* graph;  // Its id.
  float position[3];
  float rotation[4];
} pw_character;

pw_status pw_query_character(pw_history* history, uint64_t character, double tick,
                             pw_character* out, pw_error* error);
// By id.
pw_status pw_query_characters(pw_history* history, double tick, pw_character* out, size_t capacity,
                              size_t* count, pw_error* error);

typedef int32_t pw_space;
enum { PW_MODEL, PW_LOCAL, PW_WORLD };

// The floats of each bone.
typedef int32_t pw_encoding;
enum {
  PW_FLOATS,        // 10, as pw_transform. In local space 13, with the bone's own scale last.
  PW_RIGID_FLOATS,  // 7: position and rotation.
  PW_MATRICES       // 12: the X, Y and Z axes, then the position.
};

typedef struct pw_pose_query {
  double tick;
  // All must be present, and have the same graph. Many at once are far quicker than one by one.
  const uint64_t* characters;
  size_t character_count;
  // With a count of 0, every bone in order.
  const int32_t* bones;
  size_t bone_count;
  pw_space space;
  pw_encoding encoding;
} pw_pose_query;

// Gives each character's bones in turn. The list's items are floats.
pw_status pw_query_poses(pw_history* history, const pw_pose_query* query, float* out,
                         size_t capacity, size_t* count, pw_error* error);

// Each of the graph's curves in order.
pw_status pw_query_curves(pw_history* history, uint64_t character, double tick, double* out,
                          size_t capacity, size_t* count, pw_error* error);
// Each of its sockets in order, in model or world space.
pw_status pw_query_sockets(pw_history* history, uint64_t character, double tick, pw_space space,
                           pw_transform* out, size_t capacity, size_t* count, pw_error* error);

// The names of the windows that it has open.
pw_status pw_query_windows(pw_history* history, uint64_t character, double tick, const char** out,
                           size_t capacity, size_t* count, pw_error* error);

// Which hitbox it is.
typedef struct pw_hitbox_name {
  uint64_t character;
  const char* graph;  // Its id.
  const char* name;
  const char* bone;
  int32_t index;  // Among the graph's hitboxes.
} pw_hitbox_name;

pw_status pw_graph_hitbox_tags(const pw_graph* graph, int32_t hitbox, const char** out,
                               size_t capacity, size_t* count, pw_error* error);

typedef int32_t pw_shape;
enum { PW_SPHERE, PW_CAPSULE, PW_BOX };

typedef struct pw_hitbox {
  pw_hitbox_name hitbox;
  pw_shape shape;
  float matrix[12];  // Places the shape in the world, laid out as PW_MATRICES.
  // A capsule runs from -extent to extent. For a box these are its half extents.
  float extent[3];
  float radius;
} pw_hitbox;

// Those that are on.
pw_status pw_query_hitboxes(pw_history* history, uint64_t character, double tick, pw_hitbox* out,
                            size_t capacity, size_t* count, pw_error* error);

typedef struct pw_hit {
  pw_hitbox_name hitbox;
  double distance;
  double tick;         // For a melee sweep, the attacker's at the touch. Otherwise the query's.
  double target_tick;  // That of the character who was hit, as pw_query_windows() takes it.
  float point[3];
  float normal[3];
} pw_hit;

// What a query passes through. A tag that no graph has or declares fails the query.
typedef struct pw_ignore {
  const uint64_t* characters;
  size_t character_count;
  const char* const* tags;
  size_t tag_count;
} pw_ignore;

// Each of these gives at most one hit for each character, nearest or earliest first. `ignore` may
// be null.

// A ray, or with a `radius` above 0 a moving sphere. `max_distance` may be INFINITY.
pw_status pw_query_cast(pw_history* history, double tick, const float origin[3],
                        const float direction[3], double radius, double max_distance,
                        const pw_ignore* ignore, pw_hit* out, size_t capacity, size_t* count,
                        pw_error* error);
pw_status pw_query_overlap(pw_history* history, double tick, const float center[3], double radius,
                           const pw_ignore* ignore, pw_hit* out, size_t capacity, size_t* count,
                           pw_error* error);

// As `MeleeSweepQuery` in the gRPC API. It has names, since the attacker may change graph
// meanwhile.
typedef struct pw_melee_sweep {
  uint64_t character;
  double from_tick;
  double to_tick;
  double rewind_ticks;
  const char* socket;
  const char* window;        // May be null.
  const uint64_t* platform;  // Likewise.
} pw_melee_sweep;

pw_status pw_query_melee_sweep(pw_history* history, const pw_melee_sweep* sweep,
                               const pw_ignore* ignore, pw_hit* out, size_t capacity, size_t* count,
                               pw_error* error);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*, readability-identifier-naming)

#endif  // POSEWIRE_RUNTIME_H
