#include "core/graph/compiled_graph.h"

namespace posewire {

size_t CompiledGraph::MemoryBytes() const {
  size_t bytes = sizeof(*this) + outline_.SpaceUsedLong() + nodes.capacity() * sizeof(GraphNode) +
                 layout.values.size() * 2 * sizeof(FieldInfo) +
                 poses.rest.size() * (sizeof(PoseBlock) + poses.masks.size() * sizeof(BlockFloats));
  for (const PackedClip& clip : poses.clips) bytes += sizeof(clip) + clip.MemoryBytes();
  return bytes;
}

}  // namespace posewire
