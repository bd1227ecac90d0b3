#include "tests/recovery/deployments.h"

#include <utility>

#include "tests/support_server/match.h"
#include "tests/support_server/metrics.h"

namespace posewire::test {

RestartableServer::RestartableServer(std::vector<std::string> arguments)
    : address_("127.0.0.1:" + std::to_string(FreePort())), arguments_(std::move(arguments)) {
  arguments_.insert(arguments_.end(), {"--listen", address_, "--data-dir", data_dir()});
  Start();
}

int RestartableServer::Stop(int signal) {
  process_->Signal(signal);
  return process_->Wait();
}

void RestartableServer::Start() { process_ = Must(ServerProcess::Start(arguments_)); }

void RestartableServer::Restart(int signal) {
  Stop(signal);
  Start();
}

double RestartableServer::Metric(const std::string& series) const {
  return Sample(Scrape(*process_), series);
}

Replicas::Replicas(std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"--store", redis_->url()});
  for (auto& server : servers_) server = std::make_unique<RestartableServer>(arguments);
  proxy_ = ProxyProcess::Start({servers_[0]->address(), servers_[1]->address()});
}

int Replicas::Owner() {
  const auto client = NewRemoteClient(servers_[0]->address());
  std::string owner;
  EXPECT_TRUE(Eventually([&] {
    const v1::ListSessionsResponse list = Must(client->ListSessions({}));
    if (list.sessions_size() == 1) owner = list.sessions(0).owner();
    return !owner.empty();
  }));
  return owner == servers_[0]->address() ? 0 : 1;
}

void Replicas::AwaitBoth() const {
  EXPECT_TRUE(Eventually([this] { return proxy_->IsUp(0) && proxy_->IsUp(1); }));
}

}  // namespace posewire::test
