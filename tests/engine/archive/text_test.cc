// Text that is not UTF-8, which only a caller in the same process can give.

#include <functional>

#include "engine/archive/replay.h"
#include "gmock/gmock.h"
#include "tests/engine/archive/archive_fixture.h"

namespace posewire::test {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// Calls `visit` once for each string that `part` can hold at any depth, with only that one spoilt.
void SpoilEachString(Message& part, const std::function<void()>& visit) {
  const auto& reflection = *part.GetReflection();
  for (int i = 0; i < part.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor* field = part.GetDescriptor()->field(i);
    if (field->message_type() != nullptr) {
      SpoilEachString(field->is_repeated() ? *reflection.AddMessage(&part, field)
                                           : *reflection.MutableMessage(&part, field),
                      visit);
    } else if (field->type() == FieldDescriptor::TYPE_STRING) {
      field->is_repeated() ? reflection.AddString(&part, field, "\xff")
                           : reflection.SetString(&part, field, "\xff");
      visit();
    }
    reflection.ClearField(&part, field);
  }
}

using TextTest = ArchiveTest;

TEST_F(TextTest, ThatIsNotUtf8IsRefusedAndSpoilsNoRecording) {
  Match match = Match::Create(client(), "match", "recording: take");
  v1::StepRequest step = match.With();
  int refusals = 0;
  const auto expect_refusal = [&] {
    v1::StepResponse reply;
    EXPECT_THAT(Outcome(client().Step(step, &reply)), testing::EndsWith(R"("\xff" is not UTF-8)"));
    ++refusals;
  };
  SpoilEachString(*step.add_commands(), expect_refusal);
  step.clear_commands();
  SpoilEachString(*step.add_queries(), expect_refusal);
  EXPECT_GT(refusals, 20);

  const v1::StepResponse first = match.Step(Walkers(1, 1));
  EXPECT_EQ(first.tick(), 1);
  EXPECT_EQ(Must(Replay(match.FinishRecording(Scratch("take")))).hash, first.hash());
}

TEST_F(TextTest, ThatIsNotUtf8IsRefusedAndSpoilsNoSnapshotOfAQueue) {
  const Match match = Match::Create(client(), "match", "tick_rate: 1");
  v1::QueueCommandsRequest request = match.With();
  request.add_commands()->mutable_set_lod()->set_name("\xff");
  EXPECT_THAT(Outcome(client().QueueCommands(request)),
              testing::StartsWith("INVALID_ARGUMENT INVALID_FIELD commands[0].set_lod.name: "));
  EXPECT_EQ(Outcome(client().RestoreSnapshot(Yaml("{session: copy}"), match.Snapshot())), "OK");
}

}  // namespace
}  // namespace posewire::test
