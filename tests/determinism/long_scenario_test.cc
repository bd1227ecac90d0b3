#include "tests/determinism/scenario/long_scenario.h"

#include <set>
#include <stdexcept>

#include "core/compiler/graph/compile.h"
#include "core/runtime/pose/simd.h"
#include "gtest/gtest.h"
#include "tests/support/stage.h"

namespace posewire::test {
namespace {

GraphHandle CompileVariant(int variant) {
  return CompileGraph(LongScenarioGraph(variant), *Rig::Load(LongScenarioRig(), "rig").value(),
                      kLongScenarioGraphIds[variant])
      .value();
}

// Calls `before(request, session)` ahead of each step.
template <typename Before>
std::string Play(Before before) {
  const std::array graphs = {CompileVariant(0), CompileVariant(1)};
  const auto resolve = [&](const std::string& id) -> absl::StatusOr<GraphHandle> {
    return graphs[id == kLongScenarioGraphIds[0] ? 0 : 1];
  };
  std::unique_ptr<MessageSession> session =
      MessageSession::Create(graphs[0], LongScenarioOptions()).value();
  return PlayLongScenario([&](v1::StepRequest& request) {
    before(request, session, resolve);
    v1::StepResponse reply;
    const absl::Status status = session->Step(request, resolve, &reply);
    if (!status.ok()) throw std::runtime_error(status.ToString());
    return reply;
  });
}

std::set<std::string> KindsOf(const google::protobuf::Descriptor* message) {
  std::set<std::string> kinds;
  const auto* oneof = message->FindOneofByName("kind");
  for (int i = 0; i < oneof->field_count(); ++i) kinds.emplace(oneof->field(i)->name());
  return kinds;
}

TEST(Determinism, EveryInstructionSetGivesTheCheckedInHash) {
  for (const std::string& name : SimdNames()) {
    const ScopedSimd simd(name);
    EXPECT_EQ(Play([](auto&&...) {}), kLongScenarioHash) << name;
  }
}

TEST(Determinism, RestoringAlongTheWayGivesTheCheckedInHash) {
  const auto restore = [](const v1::StepRequest&, std::unique_ptr<MessageSession>& session,
                          GraphResolver resolve) {
    if (session->sequence() % 37 == 5)
      session = MessageSession::Restore(session->Save(), resolve).value();
  };
  EXPECT_EQ(Play(restore), kLongScenarioHash);
}

TEST(Determinism, TheScenarioUsesEveryKindOfNodeCommandAndQuery) {
  std::set<std::string> nodes;
  std::set<std::string> commands;
  std::set<std::string> queries;
  Play([&](const v1::StepRequest& request, std::unique_ptr<MessageSession>& session,
           GraphResolver) {
    for (const v1::Command& command : request.commands()) {
      commands.emplace(v1::Command::descriptor()->FindFieldByNumber(command.kind_case())->name());
    }
    for (const v1::Query& query : request.queries()) {
      queries.emplace(v1::Query::descriptor()->FindFieldByNumber(query.kind_case())->name());
    }
    if (session->sequence() % 20 != 19) return;
    for (const uint64_t id : session->character_ids()) {
      const v1::Inspection inspection = session->Inspect(id).value();
      for (const v1::Inspection::Node& node : inspection.nodes()) {
        if (node.weight() > 0) nodes.insert(node.kind());
      }
    }
  });
  EXPECT_EQ(nodes, KindsOf(v1::Node::descriptor()));
  EXPECT_EQ(commands, KindsOf(v1::Command::descriptor()));
  EXPECT_EQ(queries, KindsOf(v1::Query::descriptor()));
}

}  // namespace
}  // namespace posewire::test
