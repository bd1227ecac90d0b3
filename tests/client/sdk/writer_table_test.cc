#include "client/sdk/remote/writer_table.h"

#include "absl/strings/str_cat.h"
#include "tests/support_server/match.h"
#include "tests/support_server/metrics.h"
#include "tests/support_server/server_process.h"

namespace posewire::test {
namespace {

class WriterTableTest : public testing::Test {
 protected:
  WriterTableTest() { UploadWalker(*other_); }

  // Gives the step's number.
  static uint64_t Step(WriterTable& table, const std::string& session) {
    v1::StepResponse reply;
    Must(table.Use(session)->Step(Yaml("{session: " + session + ", dt: 0.1}"), &reply));
    return reply.sequence();
  }

  Connection& connection() { return connection_; }
  Client& other() { return *other_; }
  double OpenCalls() const { return Sample(Scrape(*server_), "posewire_open_calls"); }

 private:
  std::unique_ptr<ServerProcess> server_ = Must(ServerProcess::Start());
  std::unique_ptr<Client> other_ = NewRemoteClient(server_->address());
  Connection connection_{server_->address(), {}};
};

TEST_F(WriterTableTest, KeepsNoStreamForEverySessionThatOthersHaveDeleted) {
  WriterTable table(connection(), /*idle_after=*/{});
  for (int i = 0; i < 10; ++i) {
    const std::string name = absl::StrCat("match", i);
    const Match match = Match::Create(other(), name);
    Step(table, name);
    Must(other().DeleteSession(match.With()));
  }
  EXPECT_EQ(table.Find("match8"), nullptr);
  EXPECT_TRUE(Eventually([&] { return OpenCalls() == 1; }));
}

TEST_F(WriterTableTest, ASessionGoesOnAfterItsWriterHasRetired) {
  WriterTable table(connection(), /*idle_after=*/{});
  for (const char* name : {"first", "second"}) Match::Create(other(), name);
  EXPECT_EQ(Step(table, "first"), 1);
  EXPECT_EQ(Step(table, "second"), 1);
  EXPECT_EQ(table.Find("first"), nullptr);
  EXPECT_EQ(Step(table, "first"), 2);
}

TEST_F(WriterTableTest, KeepsWritersThatAreNotYetIdleOrAreInACall) {
  WriterTable patient(connection(), std::chrono::hours(1));
  WriterTable hasty(connection(), /*idle_after=*/{});
  for (const char* name : {"first", "second"}) Match::Create(other(), name);
  const std::shared_ptr<SessionWriter> in_call = hasty.Use("first");
  for (const char* name : {"first", "second"}) Step(patient, name);
  hasty.Use("second");
  EXPECT_NE(patient.Find("first"), nullptr);
  EXPECT_EQ(hasty.Find("first"), in_call);
}

}  // namespace
}  // namespace posewire::test
