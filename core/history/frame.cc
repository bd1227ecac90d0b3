#include "core/history/frame.h"

#include <algorithm>

namespace posewire {

Placement ToPlacement(const Vec3& position, const Quat& rotation) {
  return {{static_cast<float>(position.x), static_cast<float>(position.y),
           static_cast<float>(position.z)},
          {static_cast<float>(rotation.x), static_cast<float>(rotation.y),
           static_cast<float>(rotation.z), static_cast<float>(rotation.w)}};
}

void Frame::Add(uint64_t id, const GraphHandle& graph, const Placement& placement,
                const Recipe& recipe, Jumps jumps) {
  const size_t index = std::find(graphs.begin(), graphs.end(), graph) - graphs.begin();
  if (index == graphs.size()) graphs.push_back(graph);
  appearances.push_back({id, placement, static_cast<uint32_t>(index),
                         static_cast<uint32_t>(recipe.ops.data() - recipes.ops.data()),
                         static_cast<uint32_t>(recipe.captures - recipes.captures.data()),
                         static_cast<uint16_t>(recipe.ops.size()), static_cast<uint8_t>(recipe.lod),
                         jumps});
}

const Appearance* Frame::Find(uint64_t id) const {
  const auto found = std::lower_bound(appearances.begin(), appearances.end(), id,
                                      [](const Appearance& a, uint64_t i) { return a.id < i; });
  return found != appearances.end() && found->id == id ? &*found : nullptr;
}

std::span<const WindowSpan> Frame::WindowsOf(uint64_t id) const {
  const auto [first, last] = std::equal_range(
      windows.begin(), windows.end(), WindowSpan{id},
      [](const WindowSpan& a, const WindowSpan& b) { return a.character < b.character; });
  return {first, last};
}

void Frame::Clear() {
  appearances.clear();
  recipes.Clear();
  graphs.clear();
  windows.clear();
}

size_t Frame::MemoryBytes() const {
  return sizeof(*this) + appearances.capacity() * sizeof(Appearance) +
         recipes.ops.capacity() * sizeof(Op) + recipes.captures.capacity() * sizeof(CaptureHandle) +
         windows.capacity() * sizeof(WindowSpan) + MemoryBytesOf(characters);
}

size_t MemoryBytesOf(const std::vector<Character>& characters) {
  const size_t array = characters.capacity() * sizeof(Character);
  if (characters.empty()) return array;
  const Character& first = characters.front();
  return array + characters.size() * (first.values.capacity() * sizeof(double) +
                                      first.captures.capacity() * sizeof(CaptureHandle) +
                                      first.montages.capacity() * sizeof(PlayingMontage));
}

}  // namespace posewire
