// What a player's machine draws and predicts is what the server has, for every kind of node.
#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "core/messages/state/event_message.h"
#include "tests/support/random_match.h"
#include "tests/support/replica_client.h"

namespace posewire::test {
namespace {

class PlayersSide : public testing::TestWithParam<std::string> {
 protected:
  static RandomMatch NewMatch(int variant) {
    return {v1::Node::descriptor()->FindFieldByName(GetParam())->number() * 10 + variant + 500U,
            GetParam()};
  }
};

// Loses, repeats and reorders packets on their way to a client, and acknowledgements on their way
// back.
class BadNetwork {
 public:
  BadNetwork(RandomText& random, ReplicaClient& client) : random_(random), client_(client) {}

  void Send(const std::string& packet) {
    for (int copies = random_.Pick({0, 1, 1, 1, 2}); copies > 0; --copies) {
      on_the_way_.emplace(now_ + random_.Int(0, 3), packet);
    }
    for (++now_; !on_the_way_.empty() && on_the_way_.begin()->first < now_;) {
      Deliver(on_the_way_.extract(on_the_way_.begin()).mapped());
      if (random_.Chance(0.6)) acknowledged = client_.replica().baseline_tick();
    }
  }

  void Deliver(const std::string& packet) {
    const Replica::Applied applied = client_.Apply(packet);
    EXPECT_TRUE(applied.complete);
    missed_events |= applied.missed_events;
    for (size_t i = 0; i < client_.replica().events().size(); ++i) {
      v1::Event event;
      WriteEvent(client_.replica().events()[i], &event);
      events.push_back(std::to_string(client_.replica().events()[i].tick) + event.DebugString());
    }
  }

  std::optional<uint64_t> acknowledged;
  Strings events;
  bool missed_events = false;

 private:
  RandomText& random_;
  ReplicaClient& client_;
  int now_ = 0;
  std::multimap<int, std::string> on_the_way_;
};

std::string Ask(Stage& server, v1::Query query, std::optional<uint64_t> baseline) {
  if (baseline) query.mutable_pose_packet()->set_baseline_tick(*baseline);
  return server.Ask(query).pose_packet().data();
}

std::string Comparable(v1::QueryResult result) {
  if (result.has_error()) result.mutable_error()->clear_message();
  return result.SerializeAsString();
}

void ExpectSameAnswers(RandomMatch& match, double tick, Stage& server, ReplicaClient& client) {
  for (const v1::Query& query : match.RandomQueries(tick)) {
    if (query.has_pose_packet() || query.has_character_state()) continue;
    ASSERT_TRUE(Comparable(client.Ask(query)) == Comparable(server.Ask(query)))
        << query.ShortDebugString();
  }
}

TEST_P(PlayersSide, AReplicaHasTheServersBitsWhateverTheNetworkDoes) {
  for (const bool rolls_back : {false, true}) {
    RandomMatch match = NewMatch(rolls_back ? 1 : 0);
    SCOPED_TRACE(match.Describe());
    RandomText& random = match.random();
    Stage server = match.NewStage("60");
    ReplicaClient client(server);
    BadNetwork network(random, client);
    const auto query =
        FromYaml<v1::Query>("{pose_packet: {everyone: true, every_tick: true, events: true}}");
    network.Deliver(Ask(server, query, {}));
    network.acknowledged = 0;

    Strings events;
    bool too_many_events = false;
    for (v1::StepRequest step : match.steps()) {
      if (rolls_back && server.session().tick() > 4 && random.Chance(0.3)) {
        step.set_rollback_to(server.session().tick() - random.Int(0, 3));
      }
      const v1::StepResponse reply = Play(server, step);
      std::map<uint64_t, size_t> counts;
      for (const v1::Event& event : reply.events()) {
        if (++counts[event.character()] > EventLog::kMaxPerCharacter) {
          too_many_events = true;
        } else {
          events.push_back(std::to_string(reply.tick()) + event.DebugString());
        }
      }
      if (random.Chance(0.1)) server = server.Restore(server.session().Save()).value();
      if (random.Chance(0.8)) network.Send(Ask(server, query, network.acknowledged));
    }
    network.Deliver(Ask(server, query, network.acknowledged));

    for (uint64_t tick = 2; tick <= server.session().tick() && !HasFailure(); ++tick) {
      const double fraction = random.Pick({0.0, 0.25, 0.5});
      ExpectSameAnswers(match, static_cast<double>(tick) - fraction, server, client);
    }
    EXPECT_EQ(network.missed_events, too_many_events);
    if (!rolls_back) {
      EXPECT_EQ(network.events, events);
    }
  }
}

TEST_P(PlayersSide, TheSetOfCharactersMayChangeAtEveryTick) {
  RandomMatch match = NewMatch(2);
  SCOPED_TRACE(match.Describe());
  Stage server = match.NewStage("60");
  ReplicaClient client(server);
  BadNetwork network(match.random(), client);
  std::map<uint64_t, std::set<uint64_t>> sent;
  for (const v1::StepRequest& step : match.steps()) {
    std::set<uint64_t>& characters = sent[Play(server, step).tick()];
    v1::Query query;
    v1::PosePacketQuery& packet = *query.mutable_pose_packet();
    for (uint64_t id = 1; id <= RandomMatch::kCharacters; ++id) {
      if (match.random().Chance(0.3)) continue;
      characters.insert(id);
      packet.add_characters(id);
      if (network.acknowledged && !sent[*network.acknowledged].contains(id)) {
        packet.add_new_characters(id);
      }
    }
    network.Send(Ask(server, query, network.acknowledged));
  }

  int compared = 0;
  for (const auto& [tick, characters] : sent) {
    const Frame* frame = client.replica().history().Find(tick);
    if (frame == nullptr || frame->missing) continue;
    for (uint64_t id = 1; id <= RandomMatch::kCharacters; ++id) {
      const auto pose = FromYaml<v1::Query>(Fill("{pose: {character: $0, tick: $1, space: world}}",
                                                 {std::to_string(id), std::to_string(tick)}));
      if (characters.contains(id)) {
        EXPECT_TRUE(Comparable(client.Ask(pose)) == Comparable(server.Ask(pose))) << tick;
        ++compared;
      } else {
        EXPECT_EQ(client.Ask(pose).error().reason(), "CHARACTER_NOT_FOUND");
      }
    }
  }
  EXPECT_GT(compared, 30);
}

// The commands that a player gives character 1, and so can predict.
v1::StepRequest OwnInputs(const v1::StepRequest& step) {
  v1::StepRequest own;
  own.set_dt(step.dt());
  for (const v1::Command& command : step.commands()) {
    if (command.character() == 1 && !command.has_spawn() && !command.has_despawn() &&
        !command.has_swap_graph()) {
      *own.add_commands() = command;
    }
  }
  return own;
}

TEST_P(PlayersSide, APredictingClientEndsOnTheServersState) {
  constexpr size_t kAhead = 3;
  RandomMatch match = NewMatch(3);
  SCOPED_TRACE(match.Describe());
  Stage server = match.NewStage("60");
  Stage client = server.FromBundles();
  Play(server, match.steps()[0]);
  Play(client, match.steps()[0]);
  // By tick.
  std::vector<v1::StepRequest> inputs(2);
  while (inputs.size() < 40) inputs.push_back(OwnInputs(match.RandomStep()));
  for (size_t tick = 2; tick < 2 + kAhead; ++tick) Play(client, inputs[tick]);

  int corrections = 0;
  for (size_t tick = 2; tick < inputs.size(); ++tick) {
    v1::StepRequest step = inputs[tick];
    const bool surprise = tick + 2 * kAhead < inputs.size() && tick % 4 == 0;
    if (surprise) {
      step.mutable_commands()->MergeFrom(OwnInputs(match.RandomStep()).commands());
      *step.add_commands() = FromYaml<v1::Command>(
          "{character: 1, move: {position: " + match.random().Point(1) + "}}");
    }
    Play(server, step);
    const std::string state = StateOf(server, 1);
    if (StateOf(client, 1, "tick: " + std::to_string(tick)) != state) {
      EXPECT_TRUE(surprise) << "tick " << tick;
      ++corrections;
      v1::StepRequest again;
      again.set_rollback_to(tick);
      *again.add_commands() = SetStateCommand(1, state);
      again.MergeFrom(inputs[tick + 1]);
      Play(client, again);
      for (size_t later = tick + 2; later < tick + kAhead; ++later) Play(client, inputs[later]);
    }
    if (tick + kAhead < inputs.size()) Play(client, inputs[tick + kAhead]);
  }
  EXPECT_GT(corrections, 5);
  const auto pose = FromYaml<v1::Query>("{pose: {character: 1, space: world}}");
  EXPECT_TRUE(Comparable(client.Ask(pose)) == Comparable(server.Ask(pose)));
  EXPECT_TRUE(StateOf(client, 1) == StateOf(server, 1));
}

// With no warp target on another character, whom a session of one would lack.
// A state may hold one too.
v1::StepRequest Unanchored(v1::StepRequest step) {
  auto& commands = *step.mutable_commands();
  commands.erase(
      std::remove_if(commands.begin(), commands.end(), std::mem_fn(&v1::Command::has_set_state)),
      commands.end());
  for (v1::Command& command : commands) {
    if (command.has_set_warp_target()) command.mutable_set_warp_target()->clear_relative_to();
  }
  return step;
}

TEST_P(PlayersSide, ACharacterMovesToAnotherSessionWhole) {
  RandomMatch match = NewMatch(4);
  SCOPED_TRACE(match.Describe());
  Stage from = match.NewStage();
  const Stage empty = from.FromBundles();
  for (const v1::StepRequest& step : match.steps()) {
    Play(from, Unanchored(step));
    const v1::StepRequest next = Unanchored(OwnInputs(match.RandomStep()));
    if (!from.Ask("{pose: {character: 1}}").has_pose()) continue;

    auto arrival = FromYaml<v1::StepRequest>(
        "{commands: {character: 1, spawn: {graph: " + from.Inspect(1).graph() + "}}}");
    *arrival.add_commands() = SetStateCommand(1, StateOf(from, 1));
    arrival.MergeFrom(next);
    Stage to = empty.Restore(empty.session().Save()).value();
    Play(to, arrival);
    Play(from, next);
    ASSERT_TRUE(StateOf(to, 1) == StateOf(from, 1)) << from.session().tick();
  }
}

INSTANTIATE_TEST_SUITE_P(EveryNodeKind, PlayersSide, testing::ValuesIn(NodeKinds()),
                         [](const auto& kind) { return kind.param; });

}  // namespace
}  // namespace posewire::test
