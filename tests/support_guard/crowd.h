// Content and requests that are legal, and as costly as a test wants.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "posewire/client.h"
#include "tests/support_server/server_process.h"

namespace posewire::test {

// Limbs of ten bones on one root. In the clip `sway` every bone moves and grows, and the root has
// 30 keys a second.
v1::Rig GiantRig(int bones, int seconds = 1);

// It plays `sway`, and has 15 hitboxes with the tag `body`. With `inertial`, every character makes
// an inertial transition at every step.
v1::Graph GiantGraph(bool inertial = false);

// Names both `giant`.
absl::Status UploadGiant(Client& client, const v1::Rig& rig, const v1::Graph& graph);

// A step of 1/60 s with `command` for each of the characters `first` to `last`.
v1::StepRequest StepOfEach(const std::string& session, const v1::Command& command, int first,
                           int last);
absl::Status StepOnce(Client& client, const v1::StepRequest& request);

// A request with `count` copies of the query.
template <typename Request>
Request WithQueries(Request request, const v1::Query& query, int count) {
  for (int i = 0; i < count; ++i) *request.add_queries() = query;
  return request;
}

// The flags that give a server the limits that it would choose with this much memory.
std::vector<std::string> FlagsForMemory(uint64_t bytes);

// The most memory that has been resident at once.
uint64_t PeakResidentBytes(const ServerProcess& server);

}  // namespace posewire::test
