// A small rig and graph, and a session of them that tests drive through any client in YAML.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include "core/base/status.h"
#include "gmock/gmock.h"
#include "posewire/client.h"

namespace posewire::test {

// The value; a failure throws, which fails the test with the reason.
template <typename Value>
Value Must(absl::StatusOr<Value> result) {
  if (!result.ok()) throw std::runtime_error(result.status().ToString());
  return *std::move(result);
}
void Must(const absl::Status& status);

void ParseRequestYaml(const std::string& yaml, google::protobuf::Message* message);

// Converts to whichever message is wanted: `client.GetRig(Yaml("{rig: hero}"))`.
class Yaml {
 public:
  explicit Yaml(std::string text) : text_(std::move(text)) {}

  template <std::derived_from<google::protobuf::Message> Message>
  operator Message() const {  // NOLINT(google-explicit-constructor)
    Message message;
    ParseRequestYaml(text_, &message);
    return message;
  }

 private:
  std::string text_;
};

// A failure as "CODE REASON field: message", for matching; "OK" otherwise.
std::string Outcome(const absl::Status& status);
template <typename Value>
std::string Outcome(const absl::StatusOr<Value>& result) {
  return Outcome(result.status());
}

// root > spine > head, and spine > arm. The clip `idle` is still, `walk` carries the root 2 m along
// Z in its second, and `wave` turns the arm. `padding` adds about as many bytes in a clip of its
// own.
v1::Rig WalkerRig(int padding = 0);

// Blends idle to walk by `speed`; the walk runs at `rate` and has the notify `step` twice a pass.
// It has the montage `wave`, the hitbox `head`, and the LOD `far`, which drops the arm.
v1::Graph WalkerGraph(const std::string& rate = "1");

// Names both `name`.
v1::GraphInfo UploadWalker(Client& client, const std::string& name = "walker",
                           const std::string& rate = "1", int padding = 0);

// Polls for up to 30 s.
bool Eventually(const std::function<bool()>& condition);

void WriteFile(const std::filesystem::path& path, const std::string& bytes);
std::string ReadFile(const std::filesystem::path& path);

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

// Commands that spawn characters `first` to `last`, walking.
std::string Walkers(int first, int last);

std::string DownloadRecording(Client& client, const std::string& name);

}  // namespace posewire::test
