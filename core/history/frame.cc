#include "core/history/frame.h"

#include <algorithm>
#include <iterator>

namespace posewire {

void Frame::TakeAppearances(Frame& later) {
  const auto first_op = static_cast<uint32_t>(recipes.ops.size());
  const auto first_capture = static_cast<uint32_t>(recipes.captures.size());
  const size_t first = appearances.size();
  appearances.insert(appearances.end(), later.appearances.begin(), later.appearances.end());
  for (Appearance& appearance : std::span(appearances).subspan(first)) {
    appearance.graph = IndexOf(later.graphs[appearance.graph]);
    appearance.first_op += first_op;
    appearance.first_capture += first_capture;
  }
  recipes.ops.insert(recipes.ops.end(), later.recipes.ops.begin(), later.recipes.ops.end());
  std::ranges::move(later.recipes.captures, std::back_inserter(recipes.captures));
  later.Clear();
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
