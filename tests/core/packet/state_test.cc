#include "tests/core/packet/fighter.h"
#include "tests/support/replica_client.h"

namespace posewire::test {
namespace {

const v1::StepResponse& SetState(Stage& stage, const std::string& state) {
  v1::StepRequest step;
  *step.add_commands() = SetStateCommand(1, state);
  EXPECT_TRUE(stage.Send(step).ok());
  return stage.reply();
}

TEST(CharacterState, IsCompactDuringAnInertialTransition) {
  Stage stage(kFighter);
  stage.Step(0.1);
  stage.Step(0.15, "{set: {go: true}}, {play_montage: {name: hit}}");
  EXPECT_LT(StateOf(stage, 1).size(), 150);
}

TEST(CharacterState, EndsAndBeginsOnlyWhatDiffers) {
  Stage stage(kFighter);
  stage.Step(0.1);
  const std::string idle = StateOf(stage, 1);
  stage.Step(0.15, "{set: {go: true}}, {play_montage: {name: hit}}");
  const std::string swinging = StateOf(stage, 1);

  SetState(stage, swinging);
  EXPECT_THAT(stage.Events(), testing::IsEmpty());
  SetState(stage, idle);
  EXPECT_THAT(stage.Events(), testing::ElementsAre("end swing", "montage_interrupted hit",
                                                   "state_exited moving", "state_entered idle"));
  SetState(stage, swinging);
  EXPECT_THAT(stage.Events(),
              testing::ElementsAre("state_exited idle", "begin swing", "state_entered moving"));
}

TEST(CharacterState, IsNotBlendedIntoFromTheLastTick) {
  Stage stage(kFighter);
  stage.Step(0.1, "{move: {position: [8, 0, 0]}}");
  const std::string far = StateOf(stage, 1);
  stage.Step(0.1, "{move: {position: [0, 0, 0]}}");
  SetState(stage, far);
  EXPECT_THAT(stage.World("root", "tick: 2.5").position.x, IsAbout(0));
  EXPECT_THAT(stage.World("root").position.x, IsAbout(8));
}

TEST(CharacterState, BadBytesFailAloneAndChangeNothing) {
  Stage stage(kFighter);
  stage.AddGraph("other", kFighter);
  stage.Step(0.1, "{character: 1, spawn: {}}, {character: 2, spawn: {graph: other}}");
  const std::string before = StateOf(stage, 1);
  EXPECT_EQ(SetState(stage, StateOf(stage, 2)).command_errors(0).reason(), "STATE_MISMATCH");
  for (size_t size = 0; size < before.size(); ++size) {
    const v1::StepResponse& reply = SetState(stage, before.substr(0, size));
    ASSERT_EQ(reply.command_errors_size(), 1);
    EXPECT_EQ(reply.command_errors(0).field(), "commands[0].set_state.data");
  }
  EXPECT_EQ(StateOf(stage, 1), before);
}

TEST(CharacterState, OfAnEarlierTickNeedsRollback) {
  Stage stage(kFighter);
  stage.Step(0.1);
  stage.Step(0.1);
  EXPECT_EQ(stage.Ask("{character_state: {character: 1, tick: 1}}").error().reason(),
            "ROLLBACK_NOT_ENABLED");
  EXPECT_EQ(stage.Ask("{character_state: {character: 7}}").error().reason(), "CHARACTER_NOT_FOUND");
}

}  // namespace
}  // namespace posewire::test
