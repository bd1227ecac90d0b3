#include "core/runtime/graph/compiled_graph.h"

namespace posewire {

size_t CompiledGraph::MemoryBytes() const {
  size_t bytes = sizeof(*this) + nodes.capacity() * (sizeof(GraphNode) + sizeof(NodeOutline)) +
                 bone_names.size() * 3 * sizeof(std::string) +
                 layout.values.size() * 2 * sizeof(FieldInfo) +
                 poses.rest.size() * (sizeof(PoseBlock) + poses.masks.size() * sizeof(BlockFloats));
  for (const PackedClip& clip : poses.clips) bytes += sizeof(clip) + clip.MemoryBytes();
  return bytes;
}

}  // namespace posewire
