// The library's records, and how long contents are kept.
#include "tests/server/store/either_store.h"

namespace posewire::test {
namespace {

using testing::ElementsAre;
using testing::Pair;
using testing::StartsWith;

class StoredLibrary : public EitherStore {
 protected:
  LibraryIndex Index() { return Must(store().ReadLibrary(0)).value_or(LibraryIndex()); }
  bool Holds(const std::string& id) { return store().ReadContent(id).ok(); }
};
POSEWIRE_TEST_EITHER_STORE(StoredLibrary);

TEST_P(StoredLibrary, BeginsEmpty) {
  EXPECT_FALSE(Must(store().ReadLibrary(0)).has_value());
  EXPECT_THAT(Outcome(store().ReadContent("a")), StartsWith("NOT_FOUND CONTENT_NOT_FOUND"));
  EXPECT_EQ(store().IsShared(), GetParam() != "sqlite");
}

TEST_P(StoredLibrary, RecordsAreSetRemovedAndReadOnlyWhenChanged) {
  const uint64_t first = Must(store().ChangeLibrary({.set_records = {{"a", "1"}, {"b", "2"}}}));
  const uint64_t second = Must(store().ChangeLibrary({.base_revision = first,
                                                      .set_records = {{"b", ""}, {"é ü", "3"}},
                                                      .removed_records = {"a"}}));
  EXPECT_TRUE(Must(store().ReadLibrary(first)).has_value());
  EXPECT_FALSE(Must(store().ReadLibrary(second)).has_value());
  EXPECT_EQ(Index().revision, second);
  EXPECT_THAT(Index().records, ElementsAre(Pair("b", ""), Pair("é ü", "3")));
}

TEST_P(StoredLibrary, AChangeFromAnOldRevisionChangesNothing) {
  Must(store().ChangeLibrary({.set_records = {{"a", "1"}}}));
  EXPECT_THAT(Outcome(store().ChangeLibrary({.set_records = {{"a", "2"}}, .listed = {Bytes("x")}})),
              StartsWith("ABORTED LIBRARY_CHANGED"));
  EXPECT_THAT(Index().records, ElementsAre(Pair("a", "1")));
  EXPECT_FALSE(Holds("x"));
}

TEST_P(StoredLibrary, LargeBinaryContentOutlastsARestart) {
  std::string bytes(5 << 20, '\0');
  for (size_t i = 1; i < bytes.size(); i += 3) bytes[i] = static_cast<char>(i);
  Must(ChangeLatest(store(), {.set_records = {{"a", "1"}}, .listed = {Bytes("x", bytes)}}));
  backend().Restart();
  EXPECT_TRUE(Must(store().ReadContent("x")) == bytes);
  EXPECT_THAT(Index().records, ElementsAre(Pair("a", "1")));
}

TEST_P(StoredLibrary, ContentStaysWhileListedOrNeeded) {
  Must(ChangeLatest(store(), {.listed = {Bytes("x"), Bytes("y"), Bytes("z")}}));
  const Lease one = Must(store().CreateSession(Saving({"one", 1, 1, "A"}, "", {Bytes("x")})));
  Must(store().CreateSession(Saving({"two", 2, 1, "A"}, "", {Bytes("x"), Bytes("x"), Bytes("z")})));
  Must(ChangeLatest(store(), {.unlisted = {"x", "y"}}));
  EXPECT_FALSE(Holds("y"));

  Must(store().DeleteSession("two", 0));
  EXPECT_TRUE(Holds("x"));
  EXPECT_TRUE(Holds("z"));
  EXPECT_EQ(WriteOne(store(), {.lease = one}), "OK");
  EXPECT_TRUE(Holds("x"));
  EXPECT_EQ(WriteOne(store(), Saving(one, "", {Bytes("w")})), "OK");
  EXPECT_FALSE(Holds("x"));
}

TEST_P(StoredLibrary, ContentIsSentOnlyOnceEvenAsItPassesBetweenSessions) {
  int sent = 0;
  const Content counted = {"x", [&] { return std::to_string(++sent); }};
  const Lease one = Must(store().CreateSession(Saving({"one", 1, 1, "A"}, "", {counted, counted})));
  const Lease two = Must(store().CreateSession(Saving({"two", 2, 1, "A"}, "")));
  const std::vector<SessionWrite> swap = {Saving(one, ""), Saving(two, "", {counted})};
  Must(store().WriteSessions(swap));
  Must(ChangeLatest(store(), {.listed = {counted}}));
  EXPECT_EQ(Must(store().ReadContent("x")), "1");
  EXPECT_EQ(sent, 1);
}

}  // namespace
}  // namespace posewire::test
