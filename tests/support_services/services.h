// Real Redis and HAProxy on loopback, with the configuration that ships in deploy/.
//
// Each is killed when destroyed. A failure to start one throws, which fails the test with its log.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "tests/support_server/child_process.h"

namespace posewire {

// A loopback port that is this process's to use, and to use again after a restart: no other test
// is given it, and the kernel does not hand it to those who ask for port 0.
int FreePort();

class RedisProcess {
 public:
  // `arguments` go to redis-server, as in {"--requirepass", "secret"}.
  static std::unique_ptr<RedisProcess> Start(std::vector<std::string> arguments = {});

  // HOST:PORT, and redis://HOST:PORT.
  std::string address() const { return "127.0.0.1:" + std::to_string(port_); }
  std::string url() const { return "redis://" + address(); }

  void Signal(int signal) const { process_->Signal(signal); }

  // As kill -9 does. It returns once the process has gone.
  void Kill() { process_.reset(); }

  // Kills it if it runs, and starts it on the same port and files.
  void Restart();

  // What redis-cli prints for these arguments, without the last newline.
  std::string Command(const std::vector<std::string>& arguments) const;

 private:
  ScratchDirectory scratch_;
  int port_ = FreePort();
  std::vector<std::string> arguments_;
  std::unique_ptr<ChildProcess> process_;
};

class ProxyProcess {
 public:
  // Takes the HOST:PORT of two replicas, which need not be running, and further variables as
  // NAME=VALUE.
  static std::unique_ptr<ProxyProcess> Start(const std::vector<std::string>& replicas,
                                             std::vector<std::string> variables = {});

  // HOST:PORT.
  const std::string& address() const { return address_; }

  // Whether the proxy sends calls to replica 0 or 1. It does until its first check has failed.
  bool IsUp(int replica) const;

  std::string Log() const { return process_->Log(); }

 private:
  ScratchDirectory scratch_;
  std::string address_;
  std::unique_ptr<ChildProcess> process_;
};

}  // namespace posewire
