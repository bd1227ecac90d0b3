// A rig message and a graph message. What compiles is played.

#include "core/compiler/graph/compile.h"
#include "fuzz_inputs.pb.h"
#include "tests/fuzz/matches/seed_matches.h"
#include "tests/fuzz/matches/trial.h"
#include "tests/fuzz/support/message_target.h"

namespace posewire::fuzz {
namespace {

class ContentTarget final : public MessageTarget<Content> {
 public:
  ContentTarget() {
    for (const SeedMatch& match : SeedMatches(RigSize::kSmall)) {
      Content content;
      *content.mutable_rig() = match.rig;
      *content.mutable_graph() = match.graphs.at("main");
      AddSeed(content);
    }
  }

  bool Run(const std::string& input) override {
    const std::optional<Content> content = Decode(input);
    if (!content) return false;
    const auto rig = Rig::Load(content->rig(), "rig");
    if (!Accepted(rig.status())) return false;
    const auto graph = CompileGraph(content->graph(), **rig, "main");
    if (!Accepted(graph.status())) return false;
    Trial(MessageSession::Create(*graph, {}, kTrialLimits).value(), {{"main", *graph}})
        .PlayThrough(content->graph());
    return true;
  }

  int quick_runs() const override { return 600; }
};

}  // namespace

std::unique_ptr<Target> MakeTarget() { return std::make_unique<ContentTarget>(); }

}  // namespace posewire::fuzz
