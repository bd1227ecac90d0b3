// Runs a test twice: against an engine in this process, and against the real server.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "posewire/client.h"
#include "tests/support_server/match.h"
#include "tests/support_server/server_process.h"

namespace posewire::test {

class EitherClient : public testing::TestWithParam<const char*> {
 protected:
  static bool remote() { return GetParam() == std::string("Remote"); }

  // Of an engine or a server of its own.
  Client& NewClient() {
    if (!remote()) return *clients_.emplace_back(NewInProcessClient());
    const auto& server = servers_.emplace_back(Must(ServerProcess::Start()));
    return *clients_.emplace_back(NewRemoteClient(server->address()));
  }

  void SetUp() override {
    client_ = &NewClient();
    walker_ = UploadWalker(client());
  }

  Client& client() { return *client_; }
  const v1::GraphInfo& walker() const { return walker_; }
  std::filesystem::path Scratch(const std::string& name) const { return scratch_.path() / name; }

 private:
  ScratchDirectory scratch_;
  std::vector<std::unique_ptr<ServerProcess>> servers_;
  std::vector<std::unique_ptr<Client>> clients_;
  Client* client_ = nullptr;
  v1::GraphInfo walker_;
};

}  // namespace posewire::test

#define POSEWIRE_TEST_EITHER_CLIENT(suite)                                  \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values("InProcess", "Remote"), \
                           [](const auto& test) { return test.param; })
