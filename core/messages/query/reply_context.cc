#include "core/messages/query/reply_context.h"

#include <algorithm>
#include <numeric>

#include "core/base/limits.h"
#include "core/base/status.h"

namespace posewire {
namespace {

// A small message or string, with its allocation and the pointer to it.
constexpr size_t kBytesOfObject = 48;
constexpr uint64_t kWorkOfObject = 2;
constexpr uint64_t kBytesPerUnit = 32;
// The host hears of memory in steps of this size.
constexpr size_t kUnreservedBytes = 512 << 10;

// For a name that one character's graph lacks.
absl::Status NotInGraph(std::string_view field, std::string_view noun, std::string_view name,
                        const NameTable& table) {
  return Failure(Reason::kNotInGraph, field,
                 "this character has " + UnknownName(noun, name, table.names()));
}

}  // namespace

const std::string* SessionGraphs::Find(NamesOf table, const std::string& name) const {
  const auto find_among = [&](const auto& graphs) -> const std::string* {
    for (const auto& graph : graphs) {
      const NameTable& names = *graph.*table;
      if (const std::optional<int> index = FindName(names, name)) return &names[*index];
    }
    return nullptr;
  };
  if (const std::string* found = find_among(present)) return found;
  if (past.empty()) {
    for (const std::shared_ptr<Frame>& frame : history.frames()) {
      for (const GraphHandle& graph : frame->graphs) {
        if (std::ranges::find(past, graph.get()) == past.end()) past.push_back(graph.get());
      }
    }
  }
  return find_among(past);
}

absl::Status ReplyContext::Reserve(size_t bytes, size_t objects) {
  constexpr char kTooLarge[] =
      "the answers would be too large, so ask for fewer characters or bones at a time";
  if (bytes > limits.reply_bytes - reply_bytes) {
    return PastLimit(kReplyBytesLimit, limits.reply_bytes, "", kTooLarge);
  }
  // The answers exist twice while they are serialised.
  const size_t memory = memory_bytes + 2 * bytes + objects * kBytesOfObject;
  if (memory > limits.working_bytes / 2) {
    return PastLimit(kWorkingBytesLimit, limits.working_bytes, "", kTooLarge);
  }
  if (memory > reserved_memory_bytes + kUnreservedBytes && limits.reserve_memory != nullptr) {
    POSEWIRE_RETURN_IF_ERROR(limits.reserve_memory(memory));
    reserved_memory_bytes = memory;
  }
  reply_bytes += bytes;
  memory_bytes = memory;
  return Spend(bytes / kBytesPerUnit + objects * kWorkOfObject);
}

absl::Status ReplyContext::WhyStopped() const {
  if (!interruption.ok()) return interruption;
  return PastLimit(kQueryWorkLimit, limits.work, "",
                   "the queries take too much work, so spread them over several calls");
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
