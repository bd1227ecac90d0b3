// A crowd's commands, checked and applied on several threads, act as they do in order.
#include "tests/core/invariants/threads.h"
#include "tests/support/stage.h"

namespace posewire::test {
namespace {

constexpr char kPacedGraph[] = R"(
parameters: [{name: $0, float: 1}]
nodes: [{id: walk, clip: {name: walk, rate: $0}}]
output: walk
)";

class SharedCommands : public testing::Test {
 protected:
  static constexpr int kCrowd = 400;

  SharedCommands() {
    for (Stage* stage : {&alone, &shared}) stage->AddGraph("other", Fill(kPacedGraph, {"haste"}));
    shared.session().set_executor(&threads);
    Add(1, kCrowd, {"spawn: {}"});
    EXPECT_TRUE(Send().ok());
  }

  // Gives the commands to each of the characters in turn.
  void Add(int first, int last, const Strings& kinds) {
    std::vector<v1::Command> commands;
    for (const std::string& kind : kinds) {
      commands.push_back(FromYaml<v1::Command>("{character: 1, " + kind + "}"));
    }
    for (int id = first; id <= last; ++id) {
      for (v1::Command& command : commands) {
        command.set_character(id);
        *request.add_commands() = command;
      }
    }
  }

  // To both sessions, which must agree.
  absl::StatusOr<v1::StepResponse> Send() {
    request.set_dt(0.1);
    request.set_want_hash(true);
    request.add_queries()->mutable_packed_poses()->set_space(v1::SPACE_WORLD);
    const absl::StatusOr<v1::StepResponse> expected = alone.Send(request);
    absl::StatusOr<v1::StepResponse> reply = shared.Send(request);
    request.Clear();
    EXPECT_EQ(reply.status(), expected.status());
    if (reply.ok() && expected.ok()) {
      EXPECT_TRUE(reply->SerializeAsString() == expected->SerializeAsString());
    }
    return reply;
  }

  Threads threads{5};
  Stage alone{Fill(kPacedGraph, {"pace"})};
  Stage shared{Fill(kPacedGraph, {"pace"})};
  v1::StepRequest request;
};

TEST_F(SharedCommands, ACharactersLastWordHoldsWhereverThePartsDivide) {
  Add(1, kCrowd, {"set: {pace: 2}", "move: {position: [1, 0, 0]}", "set: {pace: 3}"});
  threads.runs = 0;
  EXPECT_TRUE(Send().ok());
  // Checks, commands, the update and poses.
  EXPECT_EQ(threads.runs, 4);

  Add(1, kCrowd, {"set: {pace: 0.5}"});
  Add(1, kCrowd, {"set: {pace: 0.25}"});
  EXPECT_TRUE(Send().ok());
}

TEST_F(SharedCommands, CommandsSeeTheSpawnsSwapsAndDespawnsOfOtherParts) {
  Add(300, 310, {"swap_graph: {graph: other}"});
  Add(5, 5, {"despawn: {}"});
  Add(500, 500, {"spawn: {}"});
  Add(1, 299, {"set: {pace: 2}"});
  Add(500, 500, {"set: {pace: 2}"});
  Add(300, 310, {"set: {haste: 3}"});
  Add(311, kCrowd, {"set: {pace: 2}"});
  const absl::StatusOr<v1::StepResponse> reply = Send();
  ASSERT_TRUE(reply.ok()) << reply.status();
  EXPECT_EQ(reply->command_errors_size(), 1);
  EXPECT_EQ(reply->results(0).packed_poses().batches_size(), 2);
}

TEST_F(SharedCommands, APartMayMeetTheGraphsInAnotherOrder) {
  Add(120, 200, {"swap_graph: {graph: other}"});
  const absl::StatusOr<v1::StepResponse> reply = Send();
  ASSERT_TRUE(reply.ok()) << reply.status();
  EXPECT_EQ(reply->results(0).packed_poses().batches(1).characters_size(), 81);
}

TEST_F(SharedCommands, TheFirstFaultRefusesTheStep) {
  Add(390, 390, {"swap_graph: {graph: other}"});
  Add(1, kCrowd, {"set: {pace: 2}"});
  Add(1, 1, {"set: {unknown: 2}"});
  EXPECT_THAT(std::string(Send().status().message()), testing::HasSubstr("commands[390]"));
  EXPECT_TRUE(Send().ok());
}

}  // namespace
}  // namespace posewire::test
