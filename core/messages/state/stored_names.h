// Resolves the indices in a saved state against the graphs as this release compiles them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/messages/state/saved_state.h"

namespace posewire {

// A stored list of names, and where each is in one of a graph's tables.
class Renumbering {
 public:
  // `noun` is for failures. It and `names` must outlive this.
  Renumbering(std::string_view noun, const google::protobuf::RepeatedPtrField<std::string>& names,
              const NameTable& table);

  // Fails if the number is past the list, or if the table lacks that name.
  absl::StatusOr<int> Find(uint32_t number) const;

 private:
  std::string_view noun_;
  const google::protobuf::RepeatedPtrField<std::string>* names_;
  std::vector<std::optional<int>> indices_;
};

// A compiled graph, and where the things that a state names are in it. Another release may have
// written names that it lacks, which is a fault only where one is used.
struct StoredGraph {
  StoredGraph(GraphHandle compiled, const storage::v1::GraphNames& stored);

  GraphHandle graph;
  const storage::v1::GraphNames* names;
  std::vector<std::optional<uint32_t>> values;         // By stored field: the graph's.
  std::vector<std::optional<uint32_t>> capture_slots;  // Likewise.
  Renumbering clips;
  Renumbering masks;
  Renumbering controls;
  Renumbering windows;
  Renumbering curves;
  Renumbering hitboxes;
};

// The state must outlive it.
class StoredNames {
 public:
  // Fails if the state has a faulty capture.
  static absl::StatusOr<StoredNames> Load(const storage::v1::SessionState& state,
                                          std::span<const GraphHandle> graphs, CaptureMaker& maker);

  absl::StatusOr<const StoredGraph*> FindGraph(uint32_t number) const;
  absl::StatusOr<CaptureHandle> FindCapture(uint32_t number, const StoredGraph& user) const;
  const NameTable& montage_fields() const { return montage_fields_; }

 private:
  absl::Status AddCapture(const storage::v1::Capture& stored, CaptureMaker& maker);

  std::vector<StoredGraph> graphs_;
  std::vector<std::pair<CaptureHandle, const CompiledGraph*>> captures_;
  NameTable montage_fields_;
};

}  // namespace posewire
