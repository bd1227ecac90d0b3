// Appending in the background, and going on with a file that another writer began.
#include "engine/archive/spool.h"

#include <optional>

#include "tests/support_server/match.h"
#include "tests/support_server/server_process.h"

namespace posewire::test {
namespace {

TEST(Spool, WritesEveryPieceInOrderEvenAfterItIsGone) {
  const ScratchDirectory scratch;
  const auto path = scratch.path() / "file";
  std::string expected;
  {
    Spool spool(Must(File::Create(path)));
    for (int piece = 0; piece < 1000; ++piece) {
      expected += std::to_string(piece);
      Must(spool.Append(std::to_string(piece), piece));
      if (piece != 500) continue;
      Must(spool.Flush());
      EXPECT_EQ(ReadFile(path), expected);
    }
    EXPECT_EQ(spool.appended_size(), expected.size());
  }
  EXPECT_TRUE(Eventually([&] { return ReadFile(path) == expected; }));
}

TEST(Spool, RefusesRatherThanWaitsWhenTheDiskFallsBehind) {
  const ScratchDirectory scratch;
  Spool spool(Must(File::Create(scratch.path() / "file")), /*max_backlog=*/0);
  uint64_t mark = 0;
  absl::Status status;
  while (status.ok() && mark < 100'000) status = spool.Append("x", ++mark);
  EXPECT_THAT(Outcome(status), testing::HasSubstr("behind"));
  EXPECT_EQ(spool.lost_mark(), mark);
}

TEST(Spool, AFileIsReopenedOnlyIfItIsFreeAndLongEnough) {
  const ScratchDirectory scratch;
  const auto path = scratch.path() / "file";
  std::optional<File> first(Must(File::Create(path)));
  Must(first->Append("kept, lost"));
  EXPECT_THAT(Outcome(File::Reopen(path, 4)), testing::HasSubstr("another writer"));
  first.reset();
  EXPECT_THAT(Outcome(File::Reopen(path, 11)), testing::StartsWith("DATA_LOSS"));
  EXPECT_EQ(ReadFile(path), "kept, lost");
  Must(Must(File::Reopen(path, 4)).Append(" on"));
  EXPECT_EQ(ReadFile(path), "kept on");
}

}  // namespace
}  // namespace posewire::test
