// Runs the real programs as a user would: from a shell, in a folder that holds the demo's files.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/support_server/server_process.h"

namespace posewire {

struct Outcome {
  int status = -1;
  std::string out;
  std::string err;
};

std::string Contents(const std::filesystem::path& path);

class ShellTest : public testing::Test {
 protected:
  // $POSEWIRE_SERVER is a port that this test holds and that refuses connections, until
  // StartServer() is called. A server may `--listen` there, and the port stays held if it dies.
  ShellTest();
  ~ShellTest() override;

  void StartServer(const std::vector<std::string>& arguments = {});

  // Runs it with bash, which stops at the first failure. It inherits no POSEWIRE_ variable.
  Outcome Run(const std::string& script) const;
  // The standard output of a script that must succeed, whole or as lines of JSON.
  std::string Output(const std::string& script) const;
  std::vector<nlohmann::json> JsonLines(const std::string& script) const;
  nlohmann::json Json(const std::string& script) const;
  // The standard error of a script that must end with this status.
  std::string Refusal(const std::string& script, int status = 1) const;

  std::filesystem::path Path(const std::string& name) const { return folder_.path() / name; }
  void Write(const std::string& name, const std::string& contents) const;

  const std::string& address() const { return address_; }
  ServerProcess& server() const { return *server_; }

 private:
  ScratchDirectory folder_;
  int closed_socket_;
  std::string address_;
  std::unique_ptr<ServerProcess> server_;
};

}  // namespace posewire
