// A caller's mistakes are errors, and change nothing.
#include <array>
#include <cmath>

#include "tests/c_api/c_session.h"

namespace posewire::test {
namespace {

constexpr char kPuppet[] = R"(
parameters: [{name: speed, float: 0}, {name: go, bool: false}, {name: goal, vector: [0, 0, 0]}]
montages: [{name: hit, slot: slot, clip: wave, when: go}]
nodes: [{id: walk, clip: {name: walk}}, {id: slot, slot: {source: walk}}]
output: slot
hitboxes: [{name: body, bone: hips, tags: torso, sphere: {radius: 1}}]
)";

class CApiMisuse : public testing::Test {
 protected:
  CApiMisuse() { session.Step(FromYaml<v1::StepRequest>("{commands: {character: 1, spawn: {}}}")); }

  // The reason that the last failure gave, given its status.
  std::string Reason(pw_status status) {
    EXPECT_EQ(status, error.status);
    return status == PW_OK ? "OK" : error.reason;
  }

  uint64_t Hash() const {
    uint64_t hash = 0;
    pw_session_hash(session.get(), &hash, nullptr);
    return hash;
  }

  Stage stage{kPuppet};
  CSession session{stage.graphs()};
  pw_error error{};
  size_t count = 0;
  std::array<float, 3> forward{0, 0, 1};
};

// Calls it with the handle, and zeros for all else.
template <typename Handle, typename... Rest>
pw_status CallWithZeros(pw_status (*function)(Handle*, Rest...), void* handle) {
  return function(static_cast<Handle*>(handle), Rest{}...);
}

template <typename... Functions>
void ExpectHandleChecked(void* right, void* of_another_type, Functions... functions) {
  const auto check = [&](auto function) {
    EXPECT_EQ(CallWithZeros(function, nullptr), PW_INVALID_ARGUMENT);
    EXPECT_EQ(CallWithZeros(function, of_another_type), PW_INVALID_ARGUMENT);
    CallWithZeros(function, right);  // Null pointers must not crash it.
  };
  (check(functions), ...);
}

TEST_F(CApiMisuse, EveryFunctionRefusesAWrongHandle) {
  pw_replica* replica = nullptr;
  ASSERT_EQ(pw_replica_create(1, &replica, nullptr), PW_OK);
  ExpectHandleChecked(session.graph(), session.get(), pw_graph_names, pw_graph_find,
                      pw_graph_find_section, pw_graph_bones, pw_graph_hitbox_tags,
                      pw_session_create);
  ExpectHandleChecked(session.get(), replica, pw_spawn, pw_swap_graph, pw_set_number, pw_set_vector,
                      pw_move, pw_play_montage, pw_stop_montage, pw_jump_to_section,
                      pw_set_next_section, pw_set_mask_weight, pw_set_lod, pw_take_pose_snapshot,
                      pw_set_state, pw_set_montage_rate, pw_set_warp_target, pw_session_step,
                      pw_despawn, pw_session_roll_back, pw_session_events, pw_session_root_motion,
                      pw_session_command_errors, pw_session_hash, pw_session_character_state,
                      pw_session_pose_packet);
  ExpectHandleChecked(replica, session.history(), pw_replica_add_graph, pw_replica_clear,
                      pw_replica_apply, pw_replica_events);
  for (pw_history* history : {session.history(), pw_replica_history(replica)}) {
    ExpectHandleChecked(history, session.graph(), pw_history_ticks, pw_query_characters,
                        pw_query_poses, pw_query_curves, pw_query_sockets, pw_query_hitboxes,
                        pw_query_windows, pw_query_cast, pw_query_overlap, pw_query_melee_sweep);
  }
  EXPECT_EQ(pw_graph_id(nullptr), nullptr);
  EXPECT_EQ(pw_session_history(reinterpret_cast<pw_session*>(replica)), nullptr);
  pw_session_destroy(reinterpret_cast<pw_session*>(replica));
  pw_graph_destroy(nullptr);
  pw_replica_destroy(replica);
}

TEST_F(CApiMisuse, WrongIndicesAndNumbersQueueNothing) {
  pw_session* const s = session.get();
  const std::array<float, 4> zero{};
  for (const pw_status status : {pw_set_number(s, 1, 3, 0, nullptr),
                                 pw_set_number(s, 1, -1, 0, nullptr),
                                 pw_set_number(s, 1, 0, NAN, nullptr),
                                 pw_set_number(s, 1, 1, 0.5, nullptr),
                                 pw_set_number(s, 1, 2, 1, nullptr),
                                 pw_set_vector(s, 1, 0, forward.data(), nullptr),
                                 pw_move(s, 1, nullptr, zero.data(), false, nullptr),
                                 pw_play_montage(s, 1, 1, 1, 0, 0, nullptr),
                                 pw_play_montage(s, 1, 0, 1, 1, 0, nullptr),
                                 pw_play_montage(s, 1, 0, 0, 0, 0, nullptr),
                                 pw_play_montage(s, 1, 0, 1, 0, -1, nullptr),
                                 pw_set_montage_rate(s, 1, 0, -1, nullptr),
                                 pw_set_montage_rate(s, 1, 1, 1, nullptr),
                                 pw_set_warp_target(s, 1, 0, nullptr, nullptr, nullptr, nullptr),
                                 pw_spawn(s, 2, nullptr, 0, 0, 0, nullptr),
                                 pw_set_next_section(s, 1, 0, 0, -2, nullptr),
                                 pw_set_mask_weight(s, 1, 0, 0, 1, 0, nullptr),
                                 pw_set_lod(s, 1, 1, nullptr),
                                 pw_take_pose_snapshot(s, 1, 0, nullptr),
                                 pw_set_state(s, 1, nullptr, 5, nullptr),
                                 pw_spawn(s, 2, nullptr, 4, 1, 0, nullptr),
                                 pw_session_step(s, -1, nullptr, nullptr)}) {
    EXPECT_EQ(status, PW_INVALID_ARGUMENT);
  }
  EXPECT_EQ(Reason(pw_spawn(s, 1, nullptr, 0, 1, 0, &error)), "CHARACTER_EXISTS");
  EXPECT_EQ(Reason(pw_despawn(s, 2, &error)), "CHARACTER_NOT_FOUND");
  ASSERT_EQ(pw_session_step(s, 0.5, nullptr, nullptr), PW_OK);
  stage.Step(0);
  stage.Step(0.5);
  EXPECT_EQ(Hash(), std::stoull(stage.session().Hash(), nullptr, 16));
}

TEST_F(CApiMisuse, ABufferThatIsTooSmallIsLeftAloneAndGetsItsSize) {
  const uint64_t id = 1;
  const int32_t bone = 1;
  pw_pose_query query{1, &id, 1, &bone, 1, PW_MODEL, PW_FLOATS};
  std::array<float, 10> floats{};
  EXPECT_EQ(Reason(pw_query_poses(session.history(), &query, floats.data(), 9, &count, &error)),
            "BUFFER_TOO_SMALL");
  EXPECT_EQ(count, 10);
  EXPECT_THAT(floats, testing::Each(0));
  EXPECT_EQ(pw_query_poses(session.history(), &query, nullptr, 10, &count, nullptr),
            PW_INVALID_ARGUMENT);
  const int32_t no_bone = 1000;
  query.bones = &no_bone;
  EXPECT_EQ(pw_query_poses(session.history(), &query, floats.data(), 10, &count, nullptr),
            PW_INVALID_ARGUMENT);
}

TEST_F(CApiMisuse, AMessageNamesTheCauseAndIsCutBetweenCharacters) {
  std::string name;
  for (int i = 0; i < 400; ++i) name += "é";
  const char* tag = name.c_str();
  const pw_ignore ignore{nullptr, 0, &tag, 1};
  EXPECT_EQ(Reason(pw_query_overlap(session.history(), 1, forward.data(), 1, &ignore, nullptr, 0,
                                    &count, &error)),
            "UNKNOWN_NAME");
  EXPECT_THAT(error.message, testing::StartsWith("ignore.tags: no graph has the tag \"é"));
  EXPECT_THAT(error.message, testing::EndsWith("é"));
  pw_graph* graph = nullptr;
  EXPECT_EQ(Reason(pw_graph_load("PWBUN", 5, &graph, &error)), "FILE_CUT_OFF");
}

TEST_F(CApiMisuse, ACommandThatItsStateRulesOutIsReportedByTheStep) {
  ASSERT_EQ(pw_set_number(session.get(), 1, 0, 1, nullptr), PW_OK);
  ASSERT_EQ(pw_play_montage(session.get(), 1, 0, 1, 0, 0, nullptr), PW_OK);
  EXPECT_EQ(pw_session_roll_back(session.get(), 1, nullptr), PW_INVALID_ARGUMENT);
  ASSERT_EQ(pw_session_step(session.get(), 0.1, nullptr, nullptr), PW_OK);
  const auto failures = ListOf<pw_command_error>(pw_session_command_errors, session.get());
  ASSERT_EQ(failures.size(), 1);
  EXPECT_EQ(failures[0].command, 1);
  EXPECT_STREQ(failures[0].error.reason, "MONTAGE_NOT_ALLOWED");
}

TEST_F(CApiMisuse, CommandsAfterARollbackMeetTheCharactersOfThatTick) {
  ASSERT_EQ(pw_despawn(session.get(), 1, nullptr), PW_OK);
  ASSERT_EQ(pw_session_step(session.get(), 0.1, nullptr, nullptr), PW_OK);
  EXPECT_EQ(Reason(pw_session_roll_back(session.get(), 3, &error)), "TICK_OUTSIDE_HISTORY");
  ASSERT_EQ(pw_session_roll_back(session.get(), 1, nullptr), PW_OK);
  EXPECT_EQ(pw_set_number(session.get(), 1, 0, 1, nullptr), PW_OK);
  pw_step_result result{};
  ASSERT_EQ(pw_session_step(session.get(), 0.1, &result, nullptr), PW_OK);
  EXPECT_EQ(result.tick, 2);
}

TEST_F(CApiMisuse, AGraphDescribesItsBones) {
  const auto names = ListOf<const char*>(pw_graph_names, session.graph(), PW_BONE);
  const auto bones = ListOf<pw_bone>(pw_graph_bones, session.graph());
  const v1::Rig rig = TestRig();
  ASSERT_EQ(bones.size(), rig.bones_size());
  for (int i = 0; i < rig.bones_size(); ++i) {
    const v1::Bone& bone = rig.bones(i);
    EXPECT_EQ(names[i], bone.name());
    EXPECT_EQ(bones[i].parent, bone.has_parent() ? static_cast<int>(bone.parent()) : -1);
    EXPECT_EQ(bones[i].rest.position[1], bone.position().y());
  }
  EXPECT_STREQ(ListOf<const char*>(pw_graph_hitbox_tags, session.graph(), 0).at(0), "torso");
}

}  // namespace
}  // namespace posewire::test
