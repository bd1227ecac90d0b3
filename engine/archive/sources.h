// The rigs and graphs inside snapshots and recordings.
#pragma once

#include <map>
#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "engine/library/library.h"
#include "posewire/storage/v1/archive.pb.h"

namespace posewire {

// Writes each graph and each rig once.
class SourcePacker {
 public:
  // Adds to `sources` whichever of the graph and its rig is new.
  void Pack(const GraphHandle& graph, storage::v1::Sources* sources);

 private:
  std::set<std::string> ids_;
};

// Loads and holds what a packer wrote. Ids are worked out from the bytes, never taken on trust.
class UnpackedSources {
 public:
  // What is in use in `library` is shared rather than compiled again.
  explicit UnpackedSources(Library& library) : library_(&library) {}

  absl::Status Unpack(const storage::v1::Sources& sources);
  // Holds a graph that came from elsewhere.
  void Add(const GraphHandle& graph) { graphs_[graph->id()] = graph; }

  absl::StatusOr<GraphHandle> Find(const std::string& id) const;

 private:
  Library* library_;
  std::map<std::string, RigHandle> rigs_;
  std::map<std::string, GraphHandle> graphs_;
};

}  // namespace posewire
