// A session's options and a few step requests, with their commands and queries.

#include "core/compiler/graph/compile.h"
#include "fuzz_inputs.pb.h"
#include "tests/fuzz/matches/seed_matches.h"
#include "tests/fuzz/matches/trial.h"
#include "tests/fuzz/support/message_target.h"

namespace posewire::fuzz {
namespace {

constexpr int kMostSteps = 12;

class StepsTarget final : public MessageTarget<Script> {
 public:
  StepsTarget() {
    for (const SeedMatch& match : SeedMatches(RigSize::kAny)) {
      Script script;
      script.set_match(matches_.size());
      script.mutable_options()->set_rollback(true);
      script.mutable_options()->set_history(2);
      script.mutable_steps()->Assign(match.steps.begin(), match.steps.end());
      AddSeed(script);
      const auto rig = Rig::Load(match.rig, "rig").value();
      Graphs& graphs = matches_.emplace_back();
      for (const auto& [id, graph] : match.graphs)
        graphs[id] = CompileGraph(graph, *rig, id).value();
    }
  }

  bool Run(const std::string& input) override {
    const std::optional<Script> script = Decode(input);
    if (!script || script->steps_size() > kMostSteps) return false;
    const Graphs& graphs = matches_[script->match() % matches_.size()];
    auto session = MessageSession::Create(graphs.at("main"), script->options(), kTrialLimits);
    if (!Accepted(session.status())) return false;
    Trial trial(*std::move(session), graphs);
    bool all_accepted = true;
    for (int i = 0; i < script->steps_size(); ++i) {
      if (i == script->steps_size() / 2) trial.MakeTwin();
      all_accepted &= trial.Step(script->steps(i));
    }
    trial.Examine();
    trial.MakeTwin();
    return all_accepted;
  }

  int quick_runs() const override { return 1000; }

 private:
  std::vector<Graphs> matches_;
};

}  // namespace

std::unique_ptr<Target> MakeTarget() { return std::make_unique<StepsTarget>(); }

}  // namespace posewire::fuzz
