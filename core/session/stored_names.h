// Resolves the indices in a saved state against the compiled graphs.
#pragma once

#include <span>
#include <vector>

#include "core/session/saved_state.h"

namespace posewire {

// INVALID_ARGUMENT for the reason INVALID_SNAPSHOT.
absl::Status Damaged(std::string_view field, std::string_view message);

// The same, unless the number is in range.
absl::Status CheckStored(std::string_view field, double number, double least, double most);

// A compiled graph, and where the things that a state names are in it.
struct StoredGraph {
  absl::StatusOr<int> FindSubject(uint32_t number, SubjectKind kind) const;

  GraphHandle graph;
  std::vector<uint32_t> values;         // By stored field: the graph's.
  std::vector<uint32_t> capture_slots;  // Likewise.
  std::vector<std::pair<SubjectKind, int>> subjects;
};

class StoredNames {
 public:
  // Fails if the state names something that its graph lacks, or has a faulty capture.
  static absl::StatusOr<StoredNames> Load(const storage::v1::SessionState& state,
                                          std::span<const GraphHandle> graphs, CapturePool& pool);

  absl::StatusOr<const StoredGraph*> FindGraph(uint32_t number) const;
  absl::StatusOr<CaptureHandle> FindCapture(uint32_t number, const StoredGraph& user) const;

 private:
  absl::Status AddCapture(const storage::v1::Capture& stored, CapturePool& pool);

  std::vector<StoredGraph> graphs_;
  std::vector<std::pair<CaptureHandle, const CompiledGraph*>> captures_;
};

}  // namespace posewire
