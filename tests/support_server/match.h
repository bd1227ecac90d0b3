// A session of walkers that tests drive through any client in YAML.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <utility>

#include "core/base/status.h"
#include "gmock/gmock.h"
#include "posewire/client.h"
#include "tests/support_engine/requests.h"
#include "tests/support_engine/scratch.h"
#include "tests/support_engine/walker.h"

namespace posewire::test {

// Names both `name`.
v1::GraphInfo UploadWalker(Client& client, const std::string& name = "walker",
                           const std::string& rate = "1", int padding = 0);

// One session of a client.
class Match {
 public:
  // Only names it.
  Match(Client& client, std::string name) : client_(&client), name_(std::move(name)) {}

  // `more` is further fields of the request. The graph is `walker`.
  static Match Create(Client& client, const std::string& name, const std::string& more = "");

  // A request with this session's name and these further fields.
  Yaml With(const std::string& fields = "") const;

  // `commands` are the items of a YAML list. The step lasts 0.1 s, and asks for the hash.
  absl::StatusOr<v1::StepResponse> TryStep(const std::string& commands = "",
                                           const std::string& more = "");
  v1::StepResponse Step(const std::string& commands = "", const std::string& more = "");
  // Returns the last hash.
  std::string Steps(int count);

  v1::SessionInfo Info() const;
  std::string Snapshot() const;

  // Stops the recording, and downloads it to `file`.
  std::filesystem::path FinishRecording(const std::filesystem::path& file) const;

 private:
  Client* client_;
  std::string name_;
};

std::string DownloadRecording(Client& client, const std::string& name);

}  // namespace posewire::test
