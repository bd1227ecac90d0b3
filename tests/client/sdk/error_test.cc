#include "posewire/error.h"

#include "tests/client/sdk/either_client.h"

namespace posewire::test {
namespace {

class ErrorTest : public EitherClient {};
POSEWIRE_TEST_EITHER_CLIENT(ErrorTest);

TEST_P(ErrorTest, AFailedCallHasItsReasonAndField) {
  const Match match = Match::Create(client(), "match");
  v1::StepResponse reply;
  const v1::Error error = ErrorOf(client().Step(match.With("dt: -1"), &reply));
  EXPECT_EQ(error.code(), "INVALID_ARGUMENT");
  EXPECT_EQ(error.reason(), "INVALID_FIELD");
  EXPECT_EQ(error.field(), "dt");
}

TEST_P(ErrorTest, AnErrorInsideAReplyBecomesAStatusAndLosesNothing) {
  const v1::Error error =
      Match::Create(client(), "match").Step("{character: 7, despawn: {}}").command_errors(0);
  const absl::Status status = StatusOf(error);
  EXPECT_TRUE(absl::IsNotFound(status));
  EXPECT_EQ(ErrorOf(status).DebugString(), error.DebugString());
}

TEST(ErrorOf, AForeignStatusHasItsCodeAsItsReason) {
  EXPECT_EQ(ErrorOf(absl::AbortedError("mine")).reason(), "ABORTED");
  EXPECT_EQ(ErrorOf(absl::OkStatus()).reason(), "OK");
  EXPECT_FALSE(StatusOf({}).ok());
}

}  // namespace
}  // namespace posewire::test
