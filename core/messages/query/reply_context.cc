#include "core/messages/query/reply_context.h"

#include <numeric>

#include "core/base/limits.h"
#include "core/base/status.h"

namespace posewire {
namespace {

// For a name that one character's graph lacks.
absl::Status NotInGraph(std::string_view field, std::string_view noun, std::string_view name,
                        const NameTable& table) {
  return Failure(Reason::kNotInGraph, field,
                 "this character has " + UnknownName(noun, name, table.names()));
}

}  // namespace

const std::string* SessionGraphs::Find(NamesOf table, const std::string& name) const {
  const auto find_among = [&](std::span<const GraphHandle> graphs) -> const std::string* {
    for (const GraphHandle& graph : graphs) {
      const NameTable& names = *graph.*table;
      if (const std::optional<int> index = FindName(names, name)) return &names[*index];
    }
    return nullptr;
  };
  if (const std::string* found = find_among(present)) return found;
  for (const std::shared_ptr<Frame>& frame : history.frames()) {
    if (const std::string* found = find_among(frame->graphs)) return found;
  }
  return nullptr;
}

absl::Status ReplyContext::Reserve(size_t bytes) {
  if (bytes > reply_limit - reply_bytes) {
    return PastLimit(
        kReplyBytesLimit, reply_limit, "",
        "the answers would be too large, so ask for fewer characters or bones at a time");
  }
  reply_bytes += bytes;
  return absl::OkStatus();
}

absl::StatusOr<std::span<const int>> ReplyContext::Select(const NameTable& table,
                                                          std::string_view noun,
                                                          std::string_view field,
                                                          const Names& names) {
  std::vector<int>& selected = scratch.selected;
  selected.resize(names.empty() ? table.size() : names.size());
  std::iota(selected.begin(), selected.end(), 0);
  for (int i = 0; i < names.size(); ++i) {
    const std::optional<int> index = FindName(table, names[i]);
    if (!index) return NotInGraph(ItemPath(field, i), noun, names[i], table);
    selected[i] = *index;
  }
  return selected;
}

absl::StatusOr<std::span<const int>> ReplyContext::SelectBones(const CompiledGraph& graph,
                                                               const Names& bones,
                                                               const std::string& lod) {
  if (!bones.empty()) return Select(graph.bone_names, "bone", "bones", bones);
  if (lod.empty()) return graph.lod_bones.front();
  const std::optional<int> level = FindName(graph.lod_names, lod);
  if (!level) return NotInGraph("lod", "LOD", lod, graph.lod_names);
  return graph.lod_bones[*level];
}

}  // namespace posewire
