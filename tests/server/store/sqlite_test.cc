// What can go wrong with a file.
#include <SQLiteCpp/Database.h>

#include "server/store/sqlite_errors.h"
#include "tests/server/store/either_store.h"

namespace posewire::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class SqliteFile : public testing::Test {
 protected:
  std::filesystem::path file() const { return scratch_.path() / "store.sqlite"; }
  absl::StatusOr<std::unique_ptr<Store>> Open() const {
    return OpenStore({.location = "sqlite",
                      .data_dir = scratch_.path(),
                      .timeout = std::chrono::milliseconds(20)});
  }
  void Execute(const char* statements) const {
    SQLite::Database(file().native(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE)
        .exec(statements);
  }

 private:
  ScratchDirectory scratch_;
};

TEST_F(SqliteFile, ANewerLayoutIsRefusedAndLeftAsItIs) {
  Must(Open());
  Execute("PRAGMA user_version = 2");
  const std::string before = ReadFile(file());
  EXPECT_THAT(Outcome(Open()), AllOf(StartsWith("FAILED_PRECONDITION STORE_TOO_NEW"),
                                     HasSubstr("version 2, and this release reads 1")));
  EXPECT_TRUE(ReadFile(file()) == before);
}

TEST_F(SqliteFile, AnotherProgramsFileIsRefusedAndLeftAsItIs) {
  Execute("CREATE TABLE recipes (name)");
  for (const std::string& contents : {ReadFile(file()), std::string(5000, 'x')}) {
    WriteFile(file(), contents);
    EXPECT_THAT(Outcome(Open()),
                AllOf(StartsWith("DATA_LOSS STORE_DAMAGED"), HasSubstr(file().string())));
    EXPECT_TRUE(ReadFile(file()) == contents);
  }
}

TEST_F(SqliteFile, OneServerAtATimeHasIt) {
  auto first = Must(Open());
  EXPECT_THAT(Outcome(Open()), HasSubstr("another server is using it"));
  first.reset();
  EXPECT_EQ(Outcome(Open()), "OK");
}

TEST_F(SqliteFile, AChangeThatFailsHalfWayLeavesNothing) {
  const auto store = Must(Open());
  Execute("DROP TABLE listed");
  EXPECT_THAT(Outcome(ChangeLatest(*store, {.set_records = {{"a", "1"}}, .listed = {Bytes("x")}})),
              StartsWith("DATA_LOSS STORE_DAMAGED"));
  EXPECT_THAT(Outcome(store->ReadContent("x")), StartsWith("NOT_FOUND"));
  EXPECT_FALSE(Must(store->ReadLibrary(0)).has_value());
}

TEST_F(SqliteFile, AValueOverItsLimitIsRefusedAsTooLarge) {
  const auto too_large = [this] {
    Execute("SELECT zeroblob(1 << 31)");
    return absl::OkStatus();
  };
  EXPECT_THAT(
      Outcome(CatchSqliteErrors(file().native(), too_large)),
      AllOf(StartsWith("RESOURCE_EXHAUSTED STORE_FULL"), HasSubstr("takes nothing so large")));
}

TEST_F(SqliteFile, ABackupOfALiveStoreOpensWhole) {
  const auto store = Must(Open());
  Must(store->CreateSession(Saving({"match", 1, 1, "A"}, "first", {Bytes("x")})));
  const ScratchDirectory backup;
  Execute(("VACUUM INTO '" + (backup.path() / "store.sqlite").string() + "'").c_str());
  const auto restored = Must(OpenStore({.location = "sqlite", .data_dir = backup.path()}));
  EXPECT_EQ(Must(restored->ClaimSession({"match", "B"})).state, "first");
  EXPECT_EQ(Must(restored->ReadContent("x")), "bytes of x");
}

TEST_F(SqliteFile, ADirectoryThatCannotBeMadeIsNamed) {
  WriteFile(file(), "");
  EXPECT_THAT(Outcome(OpenStore({.location = "sqlite", .data_dir = file() / "below"})),
              AllOf(HasSubstr("store.sqlite/below"), HasSubstr("Not a directory")));
}

}  // namespace
}  // namespace posewire::test
