#include <cmath>
#include <string>
#include <vector>

#include "core/base/messages.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "gmock/gmock.h"
#include "posewire/v1/graph.pb.h"

namespace posewire::test {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;

std::string Advice(std::string_view name, const std::vector<std::string>& candidates) {
  return UnknownName("bone", name, candidates);
}

TEST(NamesTest, SuggestsTheNearestName) {
  EXPECT_EQ(Advice("tale1", {"head", "tail2", "tail1"}),
            R"(no bone "tale1"; did you mean "tail1"?)");
  EXPECT_THAT(Advice("HEAD", {"hand", "head"}), EndsWith(R"(mean "head"?)"));
  EXPECT_THAT(Advice("haed", {"hips", "head"}), EndsWith(R"(mean "head"?)"));
  EXPECT_THAT(Advice("Hips", {"skeleton:Hips", "skeleton:Neck"}), EndsWith(R"("skeleton:Hips"?)"));
}

TEST(NamesTest, SpellsOutADifferenceThatMayNotShow) {
  const std::vector<std::string> names = {"head"};
  EXPECT_THAT(UnknownName("bone", "he\u0430d", names),
              testing::EndsWith(R"("head"? It has U+0061 in place of U+0430.)"));
  EXPECT_THAT(UnknownName("bone", "head\u200b", names),
              testing::EndsWith(R"("head"? It has nothing in place of U+200B.)"));
}

TEST(NamesTest, ListsAFewNamesWhenNoneIsNear) {
  EXPECT_THAT(Advice("tail", {}), EndsWith("there are none"));
  EXPECT_THAT(Advice("tail", {"root"}), EndsWith(R"(there is only "root")"));
  EXPECT_THAT(Advice("tail", std::vector<std::string>(11, "x")), EndsWith(R"("x" and 3 more)"));
}

TEST(NamesTest, QuotingEscapesAndCutsAtAWholeCharacter) {
  EXPECT_EQ(Quoted("a\n\"é"), R"("a\n\"é")");
  EXPECT_EQ(Quoted(std::string(119, 'a') + "éé"), '"' + std::string(119, 'a') + "...\"");
}

TEST(NamesTest, ATableNumbersDistinctNamesInOrder) {
  NameTable table;
  EXPECT_TRUE(table.Add("b"));
  EXPECT_FALSE(table.Add("b"));
  EXPECT_EQ(table.Intern("a"), 1);
  EXPECT_EQ(table.Intern("b"), 0);
  EXPECT_EQ(table.Find("a"), 1);
  EXPECT_EQ(table.Find("c"), std::nullopt);
  EXPECT_THAT(table.names(), testing::ElementsAre("b", "a"));
}

TEST(StatusTest, AFailureKeepsItsCodeAndReasonAsItsPathGrows) {
  const absl::Status inner = Failure(Reason::kTickOutsideHistory, "tick", "is gone");
  const absl::Status status = Within(ItemPath("queries", 2), Within("pose", inner));
  EXPECT_EQ(status.code(), absl::StatusCode::kOutOfRange);
  EXPECT_EQ(status.message(), "queries[2].pose.tick: is gone");
  const v1::Error error = ToError(status);
  EXPECT_EQ(error.code(), "OUT_OF_RANGE");
  EXPECT_EQ(error.reason(), "TICK_OUTSIDE_HISTORY");
  EXPECT_EQ(error.field(), "queries[2].pose.tick");
  EXPECT_EQ(error.message(), "is gone");
  EXPECT_EQ(FromError(error), status);
  EXPECT_TRUE(Within("pose", absl::OkStatus()).ok());
}

TEST(StatusTest, AForeignStatusHasItsCodeAsItsReason) {
  EXPECT_EQ(ToError(absl::NotFoundError("gone")).reason(), "NOT_FOUND");
}

TEST(StatusTest, AnErrorNeverTurnsIntoSuccess) {
  v1::Error error;
  error.set_code("OK");
  EXPECT_EQ(FromError(error).code(), absl::StatusCode::kUnknown);
}

TEST(MessagesTest, RangesAreInclusiveAndRefuseNan) {
  EXPECT_TRUE(CheckRange("dt", 0, 0, 60).ok());
  EXPECT_TRUE(CheckRange("dt", 60, 0, 60).ok());
  EXPECT_EQ(CheckRange("dt", -0.25, 0, 60).message(), "dt: must be from 0 to 60, but is -0.25");
  EXPECT_THAT(std::string(CheckRange("dt", NAN, 0, 60).message()), HasSubstr("NaN"));
  EXPECT_FALSE(CheckPositive("rate", 0, 1).ok());
  EXPECT_FALSE(CheckPositive("rate", NAN, 1).ok());
  EXPECT_TRUE(CheckPositive("rate", 1, 1).ok());
}

TEST(MessagesTest, VectorsAndRotationsMustBeUsable) {
  v1::Vec3 vector;
  EXPECT_TRUE(CheckVector("position", vector).ok());
  vector.set_z(INFINITY);
  EXPECT_EQ(ToError(CheckVector("position", vector)).field(), "position");
  v1::Quat rotation;
  EXPECT_FALSE(CheckRotation("rotation", rotation).ok());
  rotation.set_y(5);
  EXPECT_TRUE(CheckRotation("rotation", rotation).ok());
  rotation.set_w(NAN);
  EXPECT_FALSE(CheckRotation("rotation", rotation).ok());
}

TEST(MessagesTest, FindsUnknownFieldsAndEnumValuesAtAnyDepth) {
  v1::Graph graph;
  graph.add_nodes();
  v1::SelectNode& select = *graph.add_nodes()->mutable_select();
  EXPECT_TRUE(CheckKnownFieldsDeeply(graph).ok());

  v1::SelectNode::GetReflection()->SetEnumValue(
      &select, v1::SelectNode::descriptor()->FindFieldByName("easing"), 99);
  EXPECT_EQ(ToError(CheckKnownFieldsDeeply(graph)).field(), "nodes[1].select.easing");

  select.clear_easing();
  v1::SelectNode::GetReflection()->MutableUnknownFields(&select)->AddVarint(900, 1);
  EXPECT_TRUE(CheckKnownFields(graph).ok());
  const v1::Error error = ToError(CheckKnownFieldsDeeply(graph));
  EXPECT_EQ(error.reason(), "UNKNOWN_FIELD");
  EXPECT_EQ(error.field(), "nodes[1].select");
}

}  // namespace
}  // namespace posewire::test
