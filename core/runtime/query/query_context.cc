#include "core/runtime/query/query_context.h"

namespace posewire {

size_t QueryScratch::MemoryBytes() const {
  size_t bytes = bones.MemoryBytes();
  for (const std::unique_ptr<CrowdScratch>& part : crowd) {
    bytes += part->bones.MemoryBytes() + part->tasks.capacity() * sizeof(PoseTask);
  }
  return bytes;
}

}  // namespace posewire
