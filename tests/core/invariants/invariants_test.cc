// The promises that rewind, rollback and recovery rest on, tried on every kind of node.
#include <map>
#include <set>
#include <thread>

#include "core/messages/session/inspection.h"
#include "core/runtime/bundle/bundle.h"
#include "core/runtime/pose/simd.h"
#include "tests/support/random_match.h"

namespace posewire::test {
namespace {

using ::testing::IsEmpty;

class Invariants : public testing::TestWithParam<std::string> {
 protected:
  // Runs the test on several matches whose graphs hold the node kind.
  template <typename Test>
  void ForEachMatch(const Test& test) {
    const int kind = v1::Node::descriptor()->FindFieldByName(GetParam())->number();

    for (int i = 0; i < 2 && !HasFailure(); ++i) {
      RandomMatch match(kind * 10 + i, GetParam());
      SCOPED_TRACE(match.Describe());
      test(match);
    }
  }
};

double AnyTickInHistory(RandomMatch& match, const MessageSession& session) {
  const auto span = static_cast<int>(session.tick() - session.oldest_tick());
  return static_cast<double>(session.oldest_tick()) + match.random().Int(0, 4 * span) / 4.0;
}

std::string Bytes(const google::protobuf::Message& message) { return message.SerializeAsString(); }

// One character's bytes in a batch, for the bones from `first`.
std::string BonesOf(const v1::PackedPoses& poses, uint64_t character, size_t first, size_t count) {
  for (const v1::PoseBatch& batch : poses.batches()) {
    for (int i = 0; i < batch.characters_size(); ++i) {
      if (batch.characters(i) != character) continue;
      return batch.data().substr((i * batch.bone_count() + first) * batch.bone_size(),
                                 count * batch.bone_size());
    }
  }
  return "absent";
}

TEST_P(Invariants, AQueryNeverChangesState) {
  ForEachMatch([](RandomMatch& match) {
    Stage quiet = match.NewStage();
    Stage asked = match.NewStage();
    for (const v1::StepRequest& step : match.steps()) {
      v1::StepRequest asking = step;
      const auto next = static_cast<double>(asked.session().tick() + 1);
      for (const v1::Query& query : match.RandomQueries(next)) *asking.add_queries() = query;
      v1::StepResponse reply = Play(asked, asking);
      reply.clear_results();
      ASSERT_TRUE(Bytes(reply) == Bytes(Play(quiet, step))) << "tick " << next;
      Answers(asked, match.RandomQueries(AnyTickInHistory(match, asked.session())));
      for (const uint64_t id : asked.session().character_ids()) {
        ASSERT_TRUE(asked.session().Inspect(id, [] { return int64_t{0}; }).ok());
      }
    }
    EXPECT_TRUE(Bytes(asked.session().Save()) == Bytes(quiet.session().Save()));
  });
}

TEST_P(Invariants, ARewoundAnswerIsTheOneThatWasLive) {
  ForEachMatch([](RandomMatch& match) {
    Stage stage = match.NewStage("2");
    std::map<double, std::pair<std::vector<v1::Query>, std::string>> live;
    for (const v1::StepRequest& step : match.steps()) {
      const auto now = static_cast<double>(Play(stage, step).tick());
      const double tick = now - match.random().Pick({0.0, 0.0, 0.25});
      const std::vector<v1::Query> queries = match.RandomQueries(tick);
      live[tick] = {queries, Answers(stage, queries)};
      // A melee sweep reaches one tick further back.
      live.erase(live.begin(), live.lower_bound(stage.session().oldest_tick() + 1.0));
      for (int i = 0; i < 2 && !live.empty(); ++i) {
        const auto [then, record] = match.random().Pick(live);
        ASSERT_TRUE(Answers(stage, record.first) == record.second) << then << " from " << now;
      }
    }
  });
}

TEST_P(Invariants, RestoreAndReplayGiveTheSameBits) {
  ForEachMatch([](RandomMatch& match) {
    Stage original = match.NewStage();
    Stage restored = match.NewStage();
    for (const v1::StepRequest& step : match.steps()) {
      // Restoring at every tick finds whatever a snapshot leaves out, however briefly it matters.
      restored = restored.Restore(restored.session().Save()).value();
      ASSERT_EQ(restored.session().Hash(), original.session().Hash());
      ASSERT_EQ(Play(restored, step).DebugString(), Play(original, step).DebugString());
      const double tick = AnyTickInHistory(match, original.session());
      const std::vector<v1::Query> queries = match.RandomQueries(tick);
      ASSERT_TRUE(Answers(restored, queries) == Answers(original, queries)) << "tick " << tick;
    }
    EXPECT_TRUE(Bytes(restored.session().Save()) == Bytes(original.session().Save()));
  });
}

TEST_P(Invariants, AGraphFromItsBundleGivesTheSameBits) {
  ForEachMatch([](RandomMatch& match) {
    Stage compiled = match.NewStage();
    Stage loaded = compiled.FromBundles();
    ASSERT_TRUE(WriteBundle(*loaded.session().graph()) == WriteBundle(*compiled.session().graph()));
    EXPECT_EQ(OutlineOf(*loaded.session().graph()).DebugString(),
              OutlineOf(*compiled.session().graph()).DebugString());
    for (const v1::StepRequest& step : match.steps()) {
      ASSERT_EQ(Play(loaded, step).DebugString(), Play(compiled, step).DebugString());
      const double tick = AnyTickInHistory(match, compiled.session());
      const std::vector<v1::Query> queries = match.RandomQueries(tick);
      ASSERT_TRUE(Answers(loaded, queries) == Answers(compiled, queries)) << "tick " << tick;
      for (const uint64_t id : compiled.session().character_ids()) {
        ASSERT_TRUE(Bytes(loaded.Inspect(id)) == Bytes(compiled.Inspect(id))) << "tick " << tick;
      }
    }
    EXPECT_TRUE(Bytes(loaded.session().Save()) == Bytes(compiled.session().Save()));
  });
}

TEST_P(Invariants, RollbackLeavesNoTraceOfTheAbandonedSteps) {
  ForEachMatch([](RandomMatch& match) {
    Stage straight = match.NewStage("4");
    Stage wavering = match.NewStage("4");
    for (v1::StepRequest step : match.steps()) {
      const uint64_t tick = straight.session().tick();
      v1::StepResponse expected = Play(straight, step);
      if (match.random().Chance(0.4)) {
        for (int i = match.random().Int(1, 3); i > 0; --i) Play(wavering, match.RandomStep());
        if (match.random().Chance(0.3))
          wavering = wavering.Restore(wavering.session().Save()).value();
        step.set_rollback_to(tick);
      }
      const v1::StepResponse actual = Play(wavering, step);
      expected.set_sequence(actual.sequence());
      ASSERT_EQ(actual.DebugString(), expected.DebugString());
      // A pose packet tells of rollbacks, but none is made for a fraction of a tick.
      const std::vector<v1::Query> queries = match.RandomQueries(tick + 0.5);
      ASSERT_TRUE(Answers(wavering, queries) == Answers(straight, queries)) << "tick " << tick;
    }
  });
}

TEST_P(Invariants, NoInstructionSetOrThreadChangesABit) {
  ForEachMatch([](RandomMatch& match) {
    std::vector<std::vector<v1::Query>> queries;
    for (size_t i = 1; i <= match.steps().size(); ++i) {
      queries.push_back(match.RandomQueries(i - match.random().Pick({0.0, 0.5})));
    }
    const Stage fresh = match.NewStage();
    const storage::v1::SessionState start = fresh.session().Save();
    const auto transcript = [&] {
      Stage stage = fresh.Restore(start).value();  // Shares the compiled graphs.
      std::string bytes;
      for (size_t i = 0; i < queries.size(); ++i) {
        bytes += Bytes(Play(stage, match.steps()[i]));
        bytes += Answers(stage, queries[i]);
      }
      return bytes;
    };
    const std::string expected = transcript();
    for (const std::string& simd : SimdNames()) {
      const ScopedSimd scoped(simd);
      std::string beside;
      std::thread thread([&] { beside = transcript(); });
      EXPECT_TRUE(transcript() == expected) << simd;
      thread.join();
      EXPECT_TRUE(beside == expected) << simd;
    }
  });
}

TEST_P(Invariants, NoBoneSubsetOrBatchSizeChangesABit) {
  ForEachMatch([](RandomMatch& match) {
    // The crowd has further characters, who copy the commands of the first few.
    constexpr uint64_t kCopies = 5;
    Stage few = match.NewStage();
    Stage crowd = match.NewStage();
    for (const v1::StepRequest& step : match.steps()) {
      Play(few, step);
      Play(crowd, ForACrowd(step, kCopies));

      RandomText& random = match.random();
      auto query = FromYaml<v1::Query>(
          Fill("{packed_poses: {tick: $0, space: $1, encoding: $2}}",
               {NumberText(AnyTickInHistory(match, few.session())),
                random.OneOf({"local", "model", "world"}), random.OneOf({"floats", "matrices"})}));
      const v1::PackedPoses everyone = crowd.Ask(query).packed_poses();
      v1::PackedPosesQuery& narrowed = *query.mutable_packed_poses();
      for (uint64_t id = 1; id <= RandomMatch::kCharacters; ++id) {
        const int bone = random.Int(0, match.rig().bones_size() - 1);
        narrowed.mutable_characters()->Clear();
        narrowed.add_characters(id);
        narrowed.clear_bones();
        narrowed.add_bones(match.rig().bones(bone).name());
        const std::string alone = BonesOf(few.Ask(query).packed_poses(), id, 0, 1);
        for (uint64_t i = 0; i < kCopies; ++i) {
          ASSERT_TRUE(BonesOf(everyone, id + i * RandomMatch::kCharacters, bone, 1) == alone)
              << query.ShortDebugString();
        }
      }
    }
  });
}

TEST_P(Invariants, EveryBeginGetsExactlyOneEnd) {
  ForEachMatch([](RandomMatch& match) {
    Stage stage = match.NewStage();
    std::vector<v1::StepRequest> steps = match.steps();
    while (steps.size() < 100) steps.push_back(match.RandomStep());
    v1::StepRequest& last = steps.emplace_back();
    for (int id = 1; id <= RandomMatch::kCharacters; ++id) {
      last.add_commands()->set_character(id);
      last.mutable_commands()->rbegin()->mutable_despawn();
    }

    std::multiset<std::string> open;
    int begun = 0;
    for (const v1::StepRequest& step : steps) {
      const v1::StepResponse reply = Play(stage, step);
      for (const v1::Event& event : reply.events()) {
        const std::string key = Fill("$0 $1$2 $3", {std::to_string(event.character()), event.node(),
                                                    event.montage(), event.name()});
        if (event.kind() == v1::EVENT_KIND_BEGIN || event.kind() == v1::EVENT_KIND_STATE_ENTERED) {
          open.insert(key);
          ++begun;
        } else if (event.kind() == v1::EVENT_KIND_END ||
                   event.kind() == v1::EVENT_KIND_STATE_EXITED) {
          ASSERT_TRUE(open.contains(key)) << key << " at tick " << reply.tick();
          open.erase(open.find(key));
        }
      }
    }
    EXPECT_THAT(open, IsEmpty());
    EXPECT_GT(begun, 10);
  });
}

INSTANTIATE_TEST_SUITE_P(EveryNodeKind, Invariants, testing::ValuesIn(NodeKinds()),
                         [](const auto& kind) { return kind.param; });

// The names of a message's `kind` fields that none of `messages` sets.
template <typename Message>
Strings KindsMissingFrom(const std::vector<Message>& messages) {
  const google::protobuf::OneofDescriptor& oneof = *Message::descriptor()->FindOneofByName("kind");
  Strings missing;
  for (int i = 0; i < oneof.field_count(); ++i) {
    const auto has_it = [&](const Message& m) { return m.kind_case() == oneof.field(i)->number(); };
    if (std::ranges::none_of(messages, has_it)) missing.emplace_back(oneof.field(i)->name());
  }
  return missing;
}

TEST(RandomMatches, UseEveryCommandAndQuery) {
  RandomMatch match(1, "blend");
  std::vector<v1::Command> commands;
  for (int i = 0; i < 100; ++i) {
    const v1::StepRequest step = match.RandomStep();
    commands.insert(commands.end(), step.commands().begin(), step.commands().end());
  }
  EXPECT_THAT(KindsMissingFrom(commands), IsEmpty());
  EXPECT_THAT(KindsMissingFrom(match.RandomQueries(1)), IsEmpty());
}

}  // namespace
}  // namespace posewire::test
