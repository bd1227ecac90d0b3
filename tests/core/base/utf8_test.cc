// Text from outside stays text in names and errors, whatever its bytes.
#include "core/base/utf8.h"

#include <gtest/gtest.h>

#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {
namespace {

TEST(Utf8, OnlyWellFormedSequencesPass) {
  EXPECT_EQ(ValidUtf8("aé骨🦴"), "aé骨🦴");
  EXPECT_EQ(ValidUtf8("\x80 \xc3 \xc0\xaf"), R"(\x80 \xc3 \xc0\xaf)");
  EXPECT_EQ(ValidUtf8("\xed\xa0\x80 \xf4\x90\x80\x80"), R"(\xed\xa0\x80 \xf4\x90\x80\x80)");
  EXPECT_EQ(ValidUtf8("\xff\xe9\xaa"), R"(\xff\xe9\xaa)");
}

TEST(Utf8, AQuotedNameShowsWhatWouldNotShow) {
  EXPECT_EQ(Quoted("caf\xe9 é\n\xc2\x9b\xe2\x80\xa8"), R"("caf\xe9 é\n\u009b\u2028")");
}

TEST(Utf8, DecodesEachLengthUpToItsLastCharacter) {
  EXPECT_EQ(FirstCharacter("\x7f").code, U'\x7f');
  EXPECT_EQ(FirstCharacter("\u07ffz").code, U'\u07ff');
  EXPECT_EQ(FirstCharacter("\ud7ffz").code, U'\ud7ff');
  EXPECT_EQ(FirstCharacter("\uffffz").code, U'\uffff');
  EXPECT_EQ(FirstCharacter("\U0010ffffz").code, U'\U0010ffff');
  EXPECT_TRUE(IsUtf8(std::string("a\0é骨🦴", 11)));
  EXPECT_FALSE(IsUtf8("a\xed\xbf\xbfz"));
}

TEST(Utf8, AnErrorKeepsItsReasonWhateverItQuotes) {
  v1::Error given = ToError(Failure(Reason::kRigNotFound, "f\xff", "caf\xe9.glb"));
  given.add_problems()->set_message("\xff");
  const v1::Error error = ToError(Within("\xfe", FromError(given)));
  EXPECT_EQ(error.reason(), "RIG_NOT_FOUND");
  EXPECT_EQ(error.field(), R"(\xfe.f\xff)");
  EXPECT_EQ(error.message(), R"(caf\xe9.glb)");
  ASSERT_EQ(error.problems_size(), 1);
  EXPECT_EQ(error.problems(0).message(), R"(\xff)");
  EXPECT_EQ(ToError(absl::InternalError("\xff")).message(), R"(\xff)");
}

}  // namespace
}  // namespace posewire
