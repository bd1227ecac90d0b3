// Rigs and graphs together with the bytes that they were made from, which snapshots carry.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/content.h"
#include "core/compiler/rig/rig.h"
#include "core/runtime/graph/compiled_graph.h"
#include "engine/limits/quota.h"
#include "posewire/v1/library.pb.h"

namespace posewire {

struct RigSource {
  std::string bytes;
  std::shared_ptr<const Rig> rig;
  // Without names or source.
  v1::RigInfo info;
  Reservation memory;

  const std::string& id() const { return rig->id(); }
};
using RigHandle = std::shared_ptr<const RigSource>;

struct GraphSource {
  std::string bytes;
  RigHandle rig;
  Reservation memory;
};

// What is persisted was accepted once, and live sessions may need it, so of a quota's limits only
// that on memory applies to it.
enum class Provenance : uint8_t { kCaller, kPersisted };

// FORMAT_TOO_NEW, for a persisted message with a field that this release does not know.
absl::Status StoredByLaterRelease(std::string_view what, const absl::Status& cause);

// Parses and checks a serialised rig. `id` is RigId(bytes).
absl::StatusOr<RigHandle> LoadRig(std::string bytes, std::string id, const Quota& quota,
                                  Provenance provenance);

// Parses and compiles a serialised graph. Whoever holds the handle also keeps its source alive.
absl::StatusOr<GraphHandle> LoadGraph(std::string bytes, RigHandle rig, const Quota& quota,
                                      Provenance provenance);

// The source of a handle from LoadGraph, or of any copy of one.
const GraphSource& SourceOf(const GraphHandle& graph);

// What is persisted of a rig, and of a graph and then its rig. These keep the handle alive.
Content ContentOf(const RigHandle& rig);
std::vector<Content> ContentsOf(const GraphHandle& graph);

}  // namespace posewire
