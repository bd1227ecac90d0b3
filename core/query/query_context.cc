#include "core/query/query_context.h"

#include <numeric>

#include "core/base/limits.h"
#include "core/base/status.h"

namespace posewire {

size_t QueryScratch::MemoryBytes() const {
  size_t bytes = bones.MemoryBytes() + floats.capacity() * sizeof(float) +
                 (appearances.capacity() + batch.capacity()) * sizeof(void*);
  for (const std::unique_ptr<CrowdScratch>& part : crowd) {
    bytes += part->bones.MemoryBytes() + part->tasks.capacity() * sizeof(PoseTask);
  }
  return bytes;
}

absl::Status QueryContext::Reserve(size_t bytes) {
  if (bytes > reply_limit - reply_bytes) {
    return PastLimit(
        kReplyBytesLimit, reply_limit, "",
        "the answers would be too large, so ask for fewer characters or bones at a time");
  }
  reply_bytes += bytes;
  return absl::OkStatus();
}

absl::StatusOr<std::span<const int>> QueryContext::Select(const NameTable& table,
                                                          std::string_view noun,
                                                          std::string_view field,
                                                          const Names& names) {
  std::vector<int>& selected = scratch.selected;
  selected.resize(names.empty() ? table.size() : names.size());
  std::iota(selected.begin(), selected.end(), 0);
  for (int i = 0; i < names.size(); ++i) {
    const std::optional<int> index = table.Find(names[i]);
    if (!index) return NotInGraph(ItemPath(field, i), noun, names[i], table);
    selected[i] = *index;
  }
  return selected;
}

absl::StatusOr<std::span<const int>> QueryContext::SelectBones(const CompiledGraph& graph,
                                                               const Names& bones,
                                                               const std::string& lod) {
  if (!bones.empty()) return Select(graph.rig().bone_names(), "bone", "bones", bones);
  if (lod.empty()) return graph.lod_bones.front();
  const std::optional<int> level = graph.lod_names.Find(lod);
  if (!level) return NotInGraph("lod", "LOD", lod, graph.lod_names);
  return graph.lod_bones[*level];
}

absl::Status NotInGraph(std::string_view field, std::string_view noun, std::string_view name,
                        const NameTable& table) {
  return Failure(absl::StatusCode::kNotFound, "NOT_IN_GRAPH", field,
                 "this character has " + UnknownName(noun, name, table.names()));
}

}  // namespace posewire
