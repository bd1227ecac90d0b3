#include "core/graph/compiled_graph.h"

namespace posewire {

void CompiledGraph::AddWarning(const std::string& field, const std::string& message) {
  v1::Problem& warning = warnings_.emplace_back();
  warning.set_field(field);
  warning.set_message(message);
}

size_t CompiledGraph::MemoryBytes() const {
  size_t bytes = sizeof(*this) + outline_.SpaceUsedLong() + nodes.capacity() * sizeof(GraphNode) +
                 layout.values.size() * 2 * sizeof(FieldInfo) +
                 poses.rest.size() * (sizeof(PoseBlock) + poses.masks.size() * sizeof(BlockFloats));
  for (const PackedClip& clip : poses.clips) bytes += sizeof(clip) + clip.MemoryBytes();
  return bytes;
}

}  // namespace posewire
