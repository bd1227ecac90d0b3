// A pose packet or a character's state. The first byte chooses the match and which of the two it
// is, and the checksum is added to the rest.

#include <cmath>

#include "core/runtime/query/hit_queries.h"
#include "core/runtime/query/pose_queries.h"
#include "tests/fuzz/support/promises.h"
#include "tests/fuzz/support/target.h"
#include "tests/support/random_match.h"
#include "tests/support/replica_client.h"

namespace posewire::fuzz {
namespace {

constexpr int kPlayedSteps = 10;
constexpr int kBaselineTick = 7;

void RequireFinitePoses(const History& history) {
  QueryScratch scratch;
  QueryContext context{history, scratch};
  const Frame& frame = history.newest();
  if (frame.missing) return;
  for (const CharacterFrame& member : frame.character_frames) {
    const CharacterInstant character({&frame}, member);
    const std::vector<int>& bones = character.graph().lod_bones[0];
    const BonePoser& poser = PoseBones(character, bones, Space::kWorld, context);
    for (size_t i = 0; i < bones.size(); ++i) {
      Require(std::isfinite(Length(poser.Bone(i).matrix.position)), "a replica's pose is finite");
    }
    for (int id = 0; id < character.graph().curve_names.size(); ++id) {
      Require(std::isfinite(CurveValue(character, id, context)), "a replica's curve is finite");
    }
    // It may be refused for a missing tick.
    static_cast<void>(FindHits(MeleeSweepQuery{member.id, "blade"}, context));
  }
  Require(FindHits(OverlapQuery{.radius = 2}, context).ok(), "a replica's last tick can be hit");
}

class PacketsTarget final : public Target {
 public:
  PacketsTarget() {
    for (const std::string& kind : test::NodeKinds()) {
      test::RandomMatch random(matches_.size(), kind, test::kFewestRandomBones);
      Match& match = matches_.emplace_back(Match{random.NewStage("60")});
      for (int i = 0; i < kPlayedSteps; ++i) test::Play(match.stage, random.steps()[i]);
      const std::string baseline = "tick: " + std::to_string(kBaselineTick);
      match.baseline = test::PacketOf(match.stage, "everyone: true, " + baseline);
      match.saved = match.stage.session().Save();

      const std::string all = "everyone: true, events: true, every_tick: true, ";
      AddSeed(false, test::PacketOf(match.stage, all));
      AddSeed(false, test::PacketOf(match.stage, test::Fill("$0baseline_$1", {all, baseline})));
      const std::vector<uint64_t> ids = match.stage.session().character_ids();
      if (!ids.empty()) AddSeed(true, test::StateOf(match.stage, match.character = ids[0]));
    }
  }

  std::vector<std::string> Seeds() override { return seeds_; }

  std::string Mutate(std::string input, Dice& dice) override {
    if (input.size() < 2 || dice.Chance(0.2)) {
      dice.ChangeBytes(input);
    } else {
      input[1 + dice.Index(input.size() - 1)] ^= static_cast<char>(1U << dice.Index(8));
    }
    return input;
  }

  bool Run(const std::string& input) override {
    if (input.empty()) return false;
    const auto choice = static_cast<uint8_t>(input[0]);
    const Match& match = matches_[choice / 2 % matches_.size()];
    const std::string bytes = WithChecksum(input.substr(1));
    return choice % 2 == 0 ? RunPacket(match, bytes) : RunState(match, bytes);
  }

  int quick_runs() const override { return 3000; }

 private:
  struct Match {
    test::Stage stage;
    storage::v1::SessionState saved;
    std::string baseline;
    uint64_t character = 0;
  };

  void AddSeed(bool is_state, const std::string& bytes) {
    seeds_.push_back(static_cast<char>(2 * (matches_.size() - 1) + (is_state ? 1 : 0)) +
                     bytes.substr(0, bytes.size() - kChecksumBytes));
  }

  static bool RunPacket(const Match& match, const std::string& packet) {
    Replica replica(60 * kSecond);
    for (const auto& [id, graph] : match.stage.graphs()) replica.AddGraph(graph);
    Require(replica.Apply(match.baseline).ok(), "a sound packet is accepted");
    const bool accepted = replica.Apply(packet).ok();
    if (!accepted) {
      Require(replica.history().frames().size() == 1 && replica.baseline_tick() == kBaselineTick,
              "a refused packet changes nothing");
      return false;
    }
    RequireFinitePoses(replica.history());
    Require(replica.Apply(match.baseline).ok(), "a sound packet is accepted after any other");
    return true;
  }

  static bool RunState(const Match& match, const std::string& state) {
    test::Stage stage = match.stage.Restore(match.saved).value();
    v1::StepRequest step;
    step.set_dt(0.05);
    *step.add_commands() = test::SetStateCommand(match.character, state);
    step.add_queries()->mutable_pose()->set_character(match.character);
    const v1::StepResponse reply = test::Play(stage, step);
    if (!reply.command_errors().empty()) return false;
    RequireFinite(reply);
    RequireOk(stage.Restore(stage.session().Save()).status(), "a state that was set can be saved");
    test::ReplicaClient(stage).Apply(test::PacketOf(stage, "everyone: true, events: true"));
    return true;
  }

  std::vector<Match> matches_;
  std::vector<std::string> seeds_;
};

}  // namespace

std::unique_ptr<Target> MakeTarget() { return std::make_unique<PacketsTarget>(); }

}  // namespace posewire::fuzz
