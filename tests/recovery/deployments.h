// Servers that keep their address when they are started again.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "tests/support_server/server_process.h"
#include "tests/support_services/services.h"

namespace posewire::test {

// It keeps its data directory too.
class RestartableServer {
 public:
  explicit RestartableServer(std::vector<std::string> arguments = {});

  const std::string& address() const { return address_; }
  std::filesystem::path data_dir() const { return scratch_.path(); }
  ServerProcess& process() { return *process_; }

  // Waits until it has ended, and gives its exit status.
  int Stop(int signal);
  void Start();
  void Restart(int signal);

  double Metric(const std::string& series) const;

 private:
  ScratchDirectory scratch_;
  std::string address_;
  std::vector<std::string> arguments_;
  std::unique_ptr<ServerProcess> process_;
};

// Two replicas with Redis, behind HAProxy.
class Replicas {
 public:
  explicit Replicas(std::vector<std::string> arguments = {});

  const std::string& address() const { return proxy_->address(); }
  RedisProcess& redis() { return *redis_; }
  RestartableServer& operator[](int replica) { return *servers_.at(replica); }

  // The replica that has the only session there is.
  int Owner();

  // Waits until the proxy sends calls to both.
  void AwaitBoth() const;

 private:
  std::unique_ptr<RedisProcess> redis_ = RedisProcess::Start();
  std::array<std::unique_ptr<RestartableServer>, 2> servers_;
  std::unique_ptr<ProxyProcess> proxy_;
};

}  // namespace posewire::test
