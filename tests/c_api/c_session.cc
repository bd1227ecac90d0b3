#include "tests/c_api/c_session.h"

#include <array>

#include "core/runtime/bundle/bundle.h"

namespace posewire::test {
namespace {

// -1 if there is none, which the command then refuses.
int32_t IndexOf(const pw_graph* graph, pw_name_kind kind, const std::string& name) {
  int32_t index = -1;
  pw_graph_find(graph, kind, name.c_str(), &index, nullptr);
  return index;
}

pw_status GiveValue(pw_session* session, uint64_t id, const pw_graph* graph,
                    const v1::ParameterValue& value) {
  const int32_t parameter = IndexOf(graph, PW_PARAMETER, value.name());
  if (!value.has_vector()) {
    return pw_set_number(session, id, parameter, value.boolean() ? 1 : value.number(), nullptr);
  }
  const std::array vector = {value.vector().x(), value.vector().y(), value.vector().z()};
  return pw_set_vector(session, id, parameter, vector.data(), nullptr);
}

pw_status GiveMove(pw_session* session, uint64_t id, const v1::Move& move) {
  const v1::Quat& q = move.rotation();
  const std::array position = {move.position().x(), move.position().y(), move.position().z()};
  const std::array rotation = {q.x(), q.y(), q.z(), q.w()};
  return pw_move(session, id, move.has_position() ? position.data() : nullptr,
                 move.has_rotation() ? rotation.data() : nullptr, move.teleport(), nullptr);
}

pw_status GiveWarpTarget(pw_session* session, uint64_t id, const pw_graph* graph,
                         const v1::SetWarpTarget& set) {
  const v1::Quat& q = set.rotation();
  const std::array position = {set.position().x(), set.position().y(), set.position().z()};
  const std::array rotation = {q.x(), q.y(), q.z(), q.w()};
  const uint64_t anchor = set.relative_to();
  return pw_set_warp_target(session, id, IndexOf(graph, PW_WARP_TARGET, set.name()),
                            set.has_position() ? position.data() : nullptr,
                            set.has_rotation() ? rotation.data() : nullptr,
                            set.has_relative_to() ? &anchor : nullptr, nullptr);
}

}  // namespace

CSession::CSession(const std::map<std::string, GraphHandle>& graphs, double history_seconds,
                   const std::string& own) {
  for (const auto& [id, compiled] : graphs) {
    const std::string bundle = WriteBundle(*compiled);
    pw_graph* loaded = nullptr;
    EXPECT_EQ(pw_graph_load(bundle.data(), bundle.size(), &loaded, nullptr), PW_OK);
    graphs_[id].reset(loaded, pw_graph_destroy);
  }
  pw_session* session = nullptr;
  own_ = graph(own);
  EXPECT_EQ(pw_session_create(own_, history_seconds, true, &session, nullptr), PW_OK);
  session_.reset(session, pw_session_destroy);
}

size_t CSession::Step(const v1::StepRequest& request) {
  if (request.has_rollback_to()) {
    EXPECT_EQ(pw_session_roll_back(get(), request.rollback_to(), nullptr), PW_OK);
    for (const pw_character& member :
         ListOf<pw_character>(pw_query_characters, history(), request.rollback_to())) {
      members_[member.id] = graph(member.graph);
    }
  }
  size_t failed = 0;
  for (const v1::Command& command : request.commands()) failed += Give(command) == PW_OK ? 0 : 1;
  pw_step_result result{};
  EXPECT_EQ(pw_session_step(get(), request.dt(), &result, nullptr), PW_OK);
  return failed + result.command_error_count;
}

pw_status CSession::Give(const v1::Command& command) {
  const uint64_t id = command.character();
  const pw_graph*& member = members_[id];
  switch (command.kind_case()) {
    case v1::Command::kSpawn: {
      const v1::Spawn& spawn = command.spawn();
      const pw_graph* named = spawn.graph().empty() ? nullptr : graph(spawn.graph());
      const uint32_t flags = (spawn.local_human_player() ? PW_LOCAL_HUMAN_PLAYER : 0) |
                             (spawn.apply_root_motion() ? PW_APPLY_ROOT_MOTION : 0);
      const pw_status status = pw_spawn(
          get(), id, named, flags, spawn.has_scale() ? spawn.scale() : 1, spawn.seed(), nullptr);
      if (status == PW_OK) member = named != nullptr ? named : own_;
      return status;
    }
    case v1::Command::kDespawn:
      return pw_despawn(get(), id, nullptr);
    case v1::Command::kSwapGraph:
      member = graph(command.swap_graph().graph());
      return pw_swap_graph(get(), id, member, command.swap_graph().blend_time(), nullptr);
    case v1::Command::kSet: {
      pw_status status = PW_OK;
      for (const v1::ParameterValue& value : command.set().parameters()) {
        status = GiveValue(get(), id, member, value);
      }
      return status;
    }
    case v1::Command::kMove:
      return GiveMove(get(), id, command.move());
    case v1::Command::kSetMaskWeight: {
      const v1::SetMaskWeight& set = command.set_mask_weight();
      return pw_set_mask_weight(get(), id, IndexOf(member, PW_NODE, set.node()),
                                static_cast<int32_t>(set.mask()), set.weight(), set.blend_time(),
                                nullptr);
    }
    case v1::Command::kSetWarpTarget:
      return GiveWarpTarget(get(), id, member, command.set_warp_target());
    case v1::Command::kSetLod:
      return pw_set_lod(get(), id, IndexOf(member, PW_LOD, command.set_lod().name()), nullptr);
    case v1::Command::kTakePoseSnapshot:
      return pw_take_pose_snapshot(
          get(), id, IndexOf(member, PW_POSE_SNAPSHOT, command.take_pose_snapshot().name()),
          nullptr);
    case v1::Command::kSetState: {
      const std::string& state = command.set_state().data();
      return pw_set_state(get(), id, state.data(), state.size(), nullptr);
    }
    default:
      return GiveToMontage(command, member);
  }
}

pw_status CSession::GiveToMontage(const v1::Command& command, const pw_graph* graph) const {
  const uint64_t id = command.character();
  const int32_t montage =
      IndexOf(graph, PW_MONTAGE,
              command.play_montage().name() + command.stop_montage().name() +
                  command.set_montage_rate().name() + command.jump_to_section().montage() +
                  command.set_next_section().montage());
  const auto section = [&](const std::string& name, int32_t index) {
    pw_graph_find_section(graph, montage, name.c_str(), &index, nullptr);
    return index;
  };
  if (command.has_play_montage()) {
    const v1::PlayMontage& play = command.play_montage();
    return pw_play_montage(get(), id, montage, play.has_rate() ? play.rate() : 1,
                           section(play.section(), 0), play.start_time(), nullptr);
  }
  if (command.has_set_montage_rate()) {
    return pw_set_montage_rate(get(), id, montage, command.set_montage_rate().rate(), nullptr);
  }
  if (command.has_stop_montage()) {
    const double blend_out = command.stop_montage().blend_out();
    return pw_stop_montage(get(), id, montage,
                           command.stop_montage().has_blend_out() ? &blend_out : nullptr, nullptr);
  }
  if (command.has_jump_to_section()) {
    return pw_jump_to_section(get(), id, montage, section(command.jump_to_section().section(), 0),
                              nullptr);
  }
  if (!command.has_set_next_section()) throw std::runtime_error("the C API lacks this command");
  const v1::SetNextSection& link = command.set_next_section();
  return pw_set_next_section(get(), id, montage, section(link.section(), 0),
                             section(link.next(), -1), nullptr);
}

}  // namespace posewire::test
