// A server whose log goes to a pipe, as it does in a container.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <optional>

#include "gmock/gmock.h"
#include "tests/support_server/match.h"
#include "tests/support_server/metrics.h"
#include "tests/support_services/services.h"

namespace posewire::test {
namespace {

class LogPipe : public testing::Test {
 protected:
  LogPipe() {
    const std::filesystem::path path = scratch_.path() / "pipe";
    EXPECT_EQ(mkfifo(path.c_str(), 0600), 0);
    reader_ = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    server_.emplace(
        std::vector<std::string>{POSEWIRE_SERVER_PROGRAM, "--listen", address_, "--metrics-listen",
                                 metrics_address_, "--store", "none", "--log-level", "debug"},
        std::vector<std::string>{}, path);
    EXPECT_TRUE(Eventually([&] { return Read().find("serving") != std::string::npos; }));
  }
  ~LogPipe() override { close(reader_); }

  // Empties the pipe, and gives all that has come through it.
  const std::string& Read() {
    std::array<char, 4096> bytes{};
    for (ssize_t size = 0; (size = read(reader_, bytes.data(), bytes.size())) > 0;) {
      log_.append(bytes.data(), size);
    }
    return log_;
  }

  int Stop() {
    server_->Signal(SIGTERM);
    return server_->Wait();
  }

  const std::string& address() const { return address_; }
  double Dropped() const {
    return Sample(Scrape(metrics_address_), "posewire_log_entries_dropped_total");
  }

 private:
  ScratchDirectory scratch_;
  std::string address_ = "127.0.0.1:" + std::to_string(FreePort());
  std::string metrics_address_ = "127.0.0.1:" + std::to_string(FreePort());
  int reader_ = -1;
  std::string log_;
  std::optional<ChildProcess> server_;
};

TEST_F(LogPipe, HasEveryEntryByTheTimeTheServerExits) {
  EXPECT_EQ(Dropped(), 0);
  EXPECT_EQ(Stop(), 0);
  EXPECT_THAT(Read(), testing::HasSubstr(R"("level":"info","message":"stopped"})"));
}

TEST_F(LogPipe, ThatNobodyReadsHoldsUpNeitherAMatchNorTheExit) {
  const auto client = NewRemoteClient(address());
  const v1::GetSessionRequest logged = Yaml("{session: absent}");
  for (int round = 0; round < 40 && Dropped() == 0; ++round) {
    for (int i = 0; i < 500; ++i) ASSERT_FALSE(client->GetSession(logged).ok());
  }
  EXPECT_GT(Dropped(), 0);
  UploadWalker(*client);
  EXPECT_EQ(Match::Create(*client, "match").Step(Walkers(1, 1)).tick(), 1);
  EXPECT_EQ(Stop(), 0);
}

}  // namespace
}  // namespace posewire::test
