// The C API's commands.

#include <cmath>

#include "core/runtime/base/ranges.h"
#include "core/runtime/c_api/handles.h"

namespace posewire::c_api {
namespace {

// For a character that must be there: calls `body(graph)`.
template <typename Body>
pw_status ForMember(pw_session* session, uint64_t character, pw_error* error, Body body) {
  return Call(session, error, [&]() -> MaybeError {
    const CompiledGraph* graph = session->commands.GraphOf(character);
    if (graph == nullptr) return CharacterNotFound(character);
    return body(*graph);
  });
}

// Adds the action if its numbers are in range.
template <typename Kind>
MaybeError AddChecked(pw_session* session, uint64_t character, const Kind& action) {
  if constexpr (requires { CheckNumbers(action); }) {
    if (MaybeError error = CheckNumbers(action)) return error;
  }
  session->commands.Add(character, action);
  return std::nullopt;
}

// Either may be null.
Placement PlacementFrom(const float* position, const float* rotation) {
  Placement placement;
  if (position != nullptr) std::copy_n(position, 3, placement.position.begin());
  if (rotation != nullptr) std::copy_n(rotation, 4, placement.rotation.begin());
  return placement;
}

MaybeError CheckSection(const CompiledGraph& graph, int32_t montage, const char* name,
                        int32_t section) {
  if (MaybeError error = CheckIndex("montage", montage, graph.montages.size())) return error;
  return CheckIndex(name, section, graph.montages[montage].section_count());
}

MaybeError CheckParameter(const CompiledGraph& graph, int32_t index, bool is_vector) {
  if (MaybeError error = CheckIndex("parameter", index, graph.parameters.size())) return error;
  if ((graph.parameters[index].type == ParameterType::kVector) == is_vector) return std::nullopt;
  return Error{Reason::kInvalidField, "parameter",
               is_vector ? "{} is no vector" : "{} takes a vector", graph.parameter_names[index]};
}

}  // namespace

extern "C" {

pw_status pw_spawn(pw_session* session, uint64_t character, const pw_graph* graph, uint32_t flags,
                   float scale, uint32_t seed, pw_error* error) {
  return Call(session, error, [&]() -> MaybeError {
    if (graph != nullptr && !IsHandle(graph)) return CheckHandle(graph);
    if (flags > (PW_LOCAL_HUMAN_PLAYER | PW_APPLY_ROOT_MOTION)) {
      return WrongArgument("flags", "has one that this version does not know");
    }
    const action::Spawn spawn{.local_human_player = (flags & PW_LOCAL_HUMAN_PLAYER) != 0,
                              .apply_root_motion = (flags & PW_APPLY_ROOT_MOTION) != 0,
                              .scale = scale,
                              .seed = seed};
    if (MaybeError wrong = CheckNumbers(spawn)) return wrong;
    return session->commands.Spawn(character, graph != nullptr ? graph->graph : session->graph,
                                   spawn);
  });
}

pw_status pw_despawn(pw_session* session, uint64_t character, pw_error* error) {
  return ForMember(session, character, error, [&](const CompiledGraph&) {
    session->commands.Despawn(character);
    return MaybeError();
  });
}

pw_status pw_swap_graph(pw_session* session, uint64_t character, const pw_graph* graph,
                        double blend_time, pw_error* error) {
  return ForMember(session, character, error, [&](const CompiledGraph&) {
    const action::SwapGraph swap{.blend_time = blend_time};
    MaybeError wrong = IsHandle(graph) ? CheckNumbers(swap) : CheckHandle(graph);
    if (!wrong) session->commands.SwapGraph(character, graph->graph, swap);
    return wrong;
  });
}

pw_status pw_set_number(pw_session* session, uint64_t character, int32_t parameter, double value,
                        pw_error* error) {
  return ForMember(session, character, error, [&](const CompiledGraph& graph) -> MaybeError {
    if (MaybeError wrong = CheckParameter(graph, parameter, false)) return wrong;
    if (auto wrong = RangeError("value", value, -kLargestParameter, kLargestParameter))
      return wrong;
    const Parameter& set = graph.parameters[parameter];
    const double number = WithoutNegativeZero(value);
    if (!set.takes_any_number() && !graph.layout.values[set.target].Allows(number)) {
      return Error{Reason::kInvalidField, "value",
                   set.type == ParameterType::kInt ? "{} takes a whole number of at most 32 bits"
                                                   : "{} takes 0 or 1",
                   graph.parameter_names[parameter]};
    }
    session->commands.Assign(character, {{set.target, number}});
    return std::nullopt;
  });
}

pw_status pw_set_vector(pw_session* session, uint64_t character, int32_t parameter,
                        const float value[3], pw_error* error) {
  return ForMember(session, character, error, [&](const CompiledGraph& graph) -> MaybeError {
    if (MaybeError wrong = CheckParameter(graph, parameter, true)) return wrong;
    if (MaybeError wrong = CheckPointer("value", value)) return wrong;
    if (MaybeError wrong = VectorError("value", ToVec3(value))) return wrong;
    const uint32_t first = graph.parameters[parameter].target;
    session->commands.Assign(character, {{first, WithoutNegativeZero(value[0])},
                                         {first + 1, WithoutNegativeZero(value[1])},
                                         {first + 2, WithoutNegativeZero(value[2])}});
    return std::nullopt;
  });
}

pw_status pw_move(pw_session* session, uint64_t character, const float position[3],
                  const float rotation[4], bool teleport, pw_error* error) {
  return ForMember(session, character, error, [&](const CompiledGraph&) {
    return AddChecked(session, character,
                      action::Move{PlacementFrom(position, rotation), position != nullptr,
                                   rotation != nullptr, teleport});
  });
}

pw_status pw_set_warp_target(pw_session* session, uint64_t character, int32_t target,
                             const float position[3], const float rotation[4],
                             const uint64_t* relative_to, pw_error* error) {
  return ForMember(session, character, error, [&](const CompiledGraph& graph) -> MaybeError {
    if (MaybeError wrong = CheckIndex("target", target, graph.warp_targets.size())) return wrong;
    action::SetWarpTarget set{target, PlacementFrom(position, rotation), position != nullptr,
                              rotation != nullptr};
    if (relative_to != nullptr) set.anchor = session->commands.SlotOf(*relative_to);
    if (set.anchor == kNone) return CharacterNotFound(*relative_to);
    return AddChecked(session, character, set);
  });
}

pw_status pw_play_montage(pw_session* session, uint64_t character, int32_t montage, double rate,
                          int32_t section, double start_time, pw_error* error) {
  return ForMember(session, character, error, [&](const CompiledGraph& graph) {
    if (MaybeError wrong = CheckSection(graph, montage, "section", section)) return wrong;
    return AddChecked(session, character, action::PlayMontage{montage, section, rate, start_time});
  });
}

pw_status pw_set_montage_rate(pw_session* session, uint64_t character, int32_t montage, double rate,
                              pw_error* error) {
  return ForMember(session, character, error, [&](const CompiledGraph& graph) {
    if (MaybeError wrong = CheckIndex("montage", montage, graph.montages.size())) return wrong;
    return AddChecked(session, character, action::SetMontageRate{montage, rate});
  });
}

pw_status pw_stop_montage(pw_session* session, uint64_t character, int32_t montage,
                          const double* blend_out, pw_error* error) {
  return ForMember(session, character, error, [&](const CompiledGraph& graph) {
    if (MaybeError wrong = CheckIndex("montage", montage, graph.montages.size())) return wrong;
    action::StopMontage stop{montage};
    if (blend_out != nullptr) stop.blend_out = *blend_out;
    return AddChecked(session, character, stop);
  });
}

pw_status pw_jump_to_section(pw_session* session, uint64_t character, int32_t montage,
                             int32_t section, pw_error* error) {
  return ForMember(session, character, error, [&](const CompiledGraph& graph) {
    if (MaybeError wrong = CheckSection(graph, montage, "section", section)) return wrong;
    return AddChecked(session, character, action::JumpToSection{montage, section});
  });
}

pw_status pw_set_next_section(pw_session* session, uint64_t character, int32_t montage,
                              int32_t section, int32_t next, pw_error* error) {
  return ForMember(session, character, error, [&](const CompiledGraph& graph) {
    if (MaybeError wrong = CheckSection(graph, montage, "section", section)) return wrong;
    if (next != kNoSection) {
      if (MaybeError wrong = CheckSection(graph, montage, "next", next)) return wrong;
    }
    return AddChecked(session, character, action::SetNextSection{montage, section, next});
  });
}

pw_status pw_set_mask_weight(pw_session* session, uint64_t character, int32_t node, int32_t mask,
                             double weight, double blend_time, pw_error* error) {
  return ForMember(session, character, error, [&](const CompiledGraph& graph) -> MaybeError {
    if (MaybeError wrong = CheckIndex("node", node, graph.nodes.size())) return wrong;
    const std::vector<int>& fades = graph.nodes[node].mask_fades;
    if (MaybeError wrong = CheckIndex("mask", mask, fades.size())) return wrong;
    if (fades[mask] == kNone) {
      return WrongArgument("mask", "has an expression for its weight, so no command can move it");
    }
    return AddChecked(session, character, action::SetMaskWeight{fades[mask], weight, blend_time});
  });
}

pw_status pw_set_lod(pw_session* session, uint64_t character, int32_t lod, pw_error* error) {
  return ForMember(session, character, error, [&](const CompiledGraph& graph) {
    if (MaybeError wrong = CheckIndex("lod", lod, graph.lod_names.size())) return wrong;
    return AddChecked(session, character, action::SetLod{lod});
  });
}

pw_status pw_take_pose_snapshot(pw_session* session, uint64_t character, int32_t snapshot,
                                pw_error* error) {
  return ForMember(session, character, error, [&](const CompiledGraph& graph) {
    if (MaybeError wrong = CheckIndex("snapshot", snapshot, graph.snapshots.size())) return wrong;
    return AddChecked(session, character, action::TakePoseSnapshot{snapshot});
  });
}

pw_status pw_set_state(pw_session* session, uint64_t character, const void* state, size_t size,
                       pw_error* error) {
  return ForMember(session, character, error, [&](const CompiledGraph&) {
    MaybeError wrong = CheckArray("state", state, size);
    if (!wrong) session->commands.SetState(character, {static_cast<const char*>(state), size});
    return wrong;
  });
}

}  // extern "C"
}  // namespace posewire::c_api
