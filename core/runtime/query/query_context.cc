#include "core/runtime/query/query_context.h"

namespace posewire {

size_t QueryScratch::MemoryBytes() const {
  size_t bytes = bones.MemoryBytes() + trees.MemoryBytes() + near.capacity() * sizeof(uint32_t);
  for (const std::unique_ptr<CrowdScratch>& part : crowd) {
    bytes += part->bones.MemoryBytes() + part->tasks.capacity() * sizeof(PoseTask);
  }
  return bytes;
}

}  // namespace posewire
