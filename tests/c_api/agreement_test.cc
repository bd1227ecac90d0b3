// The C API gives the bits that the messages do.
#include <array>
#include <cmath>

#include "core/compiler/graph/compile.h"
#include "tests/c_api/c_session.h"
#include "tests/determinism/scenario/long_scenario.h"
#include "tests/support/random_match.h"
#include "tests/support/replica_client.h"

namespace posewire::test {
namespace {

template <typename Item>
std::string AsBytes(const std::vector<Item>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}

void ExpectSameVector(const float* actual, const v1::Vec3& expected) {
  EXPECT_EQ((std::array{actual[0], actual[1], actual[2]}),
            (std::array{expected.x(), expected.y(), expected.z()}));
}

void ExpectSameOutcome(const CSession& session, const v1::StepResponse& reply) {
  uint64_t hash = 0;
  ASSERT_EQ(pw_session_hash(session.get(), &hash, nullptr), PW_OK);
  ASSERT_EQ(hash, std::stoull(reply.hash(), nullptr, 16));
  const auto events = ListOf<pw_event>(pw_session_events, session.get());
  ASSERT_EQ(events.size(), reply.events_size());
  for (int i = 0; i < reply.events_size(); ++i) {
    const pw_event& e = events[i];
    const v1::Event& expected = reply.events(i);
    EXPECT_EQ(std::tuple(e.character, e.kind, e.name, e.node, e.montage, e.weight, e.fraction),
              std::tuple(expected.character(), expected.kind(), expected.name(), expected.node(),
                         expected.montage(), expected.weight(), expected.fraction()));
  }
  const auto travels = ListOf<pw_root_motion>(pw_session_root_motion, session.get());
  ASSERT_EQ(travels.size(), reply.root_motion_size());
  for (int i = 0; i < reply.root_motion_size(); ++i) {
    ExpectSameVector(travels[i].translation, reply.root_motion(i).translation());
    EXPECT_EQ(travels[i].rotation[1], reply.root_motion(i).rotation().y());
  }
}

void ExpectSameHits(pw_history* history, const std::vector<pw_hit>& hits,
                    const v1::Hits& expected) {
  ASSERT_EQ(hits.size(), expected.hits_size());
  for (int i = 0; i < expected.hits_size(); ++i) {
    const v1::Hit& hit = expected.hits(i);
    EXPECT_EQ(std::tuple(hits[i].hitbox.character, hits[i].hitbox.name, hits[i].distance),
              std::tuple(hit.character(), hit.hitbox(), hit.distance()));
    ExpectSameVector(hits[i].point, hit.point());
    ExpectSameVector(hits[i].normal, hit.normal());
    const auto windows =
        ListOf<const char*>(pw_query_windows, history, hit.character(), hits[i].target_tick);
    EXPECT_EQ(Strings(windows.begin(), windows.end()),
              Strings(hit.windows().begin(), hit.windows().end()));
  }
}

void ExpectSameCharacter(pw_history* history, Stage& stage, uint64_t id, double tick) {
  const auto ask = [&](const std::string& query) {
    return stage.Ask(Fill(query, {std::to_string(id), std::to_string(tick)}));
  };
  for (const auto& [space, encoding, text] :
       {std::tuple{PW_LOCAL, PW_FLOATS, "space: local"},
        {PW_MODEL, PW_RIGID_FLOATS, "encoding: rigid_floats"},
        {PW_WORLD, PW_MATRICES, "space: world, encoding: matrices"}}) {
    const pw_pose_query query{tick, &id, 1, nullptr, 0, space, encoding};
    EXPECT_TRUE(AsBytes(ListOf<float>(pw_query_poses, history, &query)) ==
                ask("{packed_poses: {characters: $0, tick: $1, " + std::string(text) + "}}")
                    .packed_poses()
                    .batches(0)
                    .data());
  }
  const v1::QueryResult curves = ask("{curves: {character: $0, tick: $1}}");
  std::vector<double> values;
  for (const v1::NamedNumber& curve : curves.curves().values()) values.push_back(curve.value());
  EXPECT_EQ(ListOf<double>(pw_query_curves, history, id, tick), values);
  ExpectSameVector(
      ListOf<pw_transform>(pw_query_sockets, history, id, tick, PW_WORLD).at(0).position,
      ask("{sockets: {character: $0, tick: $1, space: world}}").sockets().sockets(0).position());
  ExpectSameVector(&ListOf<pw_hitbox>(pw_query_hitboxes, history, id, tick).at(0).matrix[9],
                   ask("{hitboxes: {characters: $0, tick: $1}}").hitboxes().shapes(0).position());

  const pw_ignore ignore{&id, 1};
  const std::array<float, 3> origin{0, 0, -3};
  const std::array<float, 3> forward{0, 0, 1};
  ExpectSameHits(history,
                 ListOf<pw_hit>(pw_query_cast, history, tick, origin.data(), forward.data(), 0.5,
                                INFINITY, &ignore),
                 ask("{sphere_sweep: {tick: $1, origin: [0, 0, -3], direction: [0, 0, 1], radius: "
                     "0.5, ignore: {characters: $0}}}")
                     .sphere_sweep());
  ExpectSameHits(history,
                 ListOf<pw_hit>(pw_query_overlap, history, tick, forward.data(), 2, nullptr),
                 ask("{overlap: {tick: $1, center: [0, 0, 1], radius: 2}}").overlap());
  const v1::QueryResult melee = ask("{melee_sweep: {character: $0, socket: blade, to_tick: $1}}");
  const pw_melee_sweep sweep{id, tick - 1, tick, 0, "blade"};
  if (melee.has_error()) return;
  ExpectSameHits(history, ListOf<pw_hit>(pw_query_melee_sweep, history, &sweep, nullptr),
                 melee.melee_sweep());
}

TEST(CApi, PlaysTheLongScenarioToItsCheckedInHash) {
  const auto rig = Rig::Load(LongScenarioRig(), "rig").value();
  std::map<std::string, GraphHandle> graphs;
  for (const int variant : {0, 1}) {
    const std::string id = kLongScenarioGraphIds[variant];
    graphs[id] = CompileGraph(LongScenarioGraph(variant), *rig, id).value();
  }
  const auto find = [&](const std::string& id) -> absl::StatusOr<GraphHandle> {
    return graphs.at(id);
  };
  const std::string own = kLongScenarioGraphIds[0];
  const auto messages = MessageSession::Create(graphs[own], LongScenarioOptions()).value();
  CSession session(graphs, LongScenarioOptions().history(), own);
  const std::string hash = PlayLongScenario([&](v1::StepRequest& step) {
    v1::StepResponse reply;
    EXPECT_TRUE(messages->Step(step, find, &reply).ok());
    EXPECT_EQ(session.Step(step), 0);
    ExpectSameOutcome(session, reply);
    return reply;
  });
  EXPECT_EQ(hash, kLongScenarioHash);
}

class CApiAgreement : public testing::TestWithParam<std::string> {};

TEST_P(CApiAgreement, ASessionAndItsReplicaGiveWhatTheMessagesDo) {
  RandomMatch match(700 + GetParam().size(), GetParam());
  SCOPED_TRACE(match.Describe());
  Stage stage = match.NewStage("60");
  CSession session(stage.graphs(), 60);
  pw_replica* replica = nullptr;
  ASSERT_EQ(pw_replica_create(60, &replica, nullptr), PW_OK);
  const std::shared_ptr<pw_replica> owner(replica, pw_replica_destroy);
  for (const char* id : {"main", "other"})
    pw_replica_add_graph(replica, session.graph(id), nullptr);

  pw_packet_result applied{};
  for (const v1::StepRequest& step : match.steps()) {
    v1::StepRequest hashed = step;
    hashed.set_want_hash(true);
    const v1::StepResponse reply = Play(stage, hashed);
    ASSERT_EQ(session.Step(step), reply.command_errors_size());
    ExpectSameOutcome(session, reply);

    const pw_packet_request request{.tick = reply.tick(),
                                    .baseline_tick = applied.baseline_tick,
                                    .has_baseline = applied.has_baseline,
                                    .everyone = true,
                                    .events = true};
    const auto packet = ListOf<uint8_t>(pw_session_pose_packet, session.get(), &request);
    ASSERT_EQ(pw_replica_apply(replica, packet.data(), packet.size(), &applied, nullptr), PW_OK);
    EXPECT_EQ(ListOf<pw_event>(pw_replica_events, replica).size(), applied.event_count);
    EXPECT_TRUE(applied.missed_events || applied.event_count == reply.events().size() + 0U);
    for (const uint64_t id : stage.session().character_ids()) {
      EXPECT_TRUE(AsBytes(ListOf<uint8_t>(pw_session_character_state, session.get(), id,
                                          reply.tick())) == StateOf(stage, id));
    }
  }
  for (double tick = 2; tick < 30 && !HasFailure(); tick += 2.25) {
    for (pw_history* history : {session.history(), pw_replica_history(replica)}) {
      const auto characters = ListOf<pw_character>(pw_query_characters, history, tick);
      if (!characters.empty()) ExpectSameCharacter(history, stage, characters.back().id, tick);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(EveryNodeKind, CApiAgreement, testing::ValuesIn(NodeKinds()),
                         [](const auto& kind) { return kind.param; });

}  // namespace
}  // namespace posewire::test
