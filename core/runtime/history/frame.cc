#include "core/runtime/history/frame.h"

#include <algorithm>
#include <atomic>
#include <limits>

namespace posewire {

void Frame::ReserveAs(const Frame& other) {
  character_frames.reserve(other.character_frames.size());
  if (pages_.size() < other.pages_.size()) pages_.resize(other.pages_.size());
  for (size_t i = 0; i < other.pages_.size(); ++i) {
    const size_t ops = other.pages_[i].ops().size();
    if (pages_[i].capacity() < ops) pages_[i].Reserve(ops + ops / 16);
  }
}

void Frame::Resize(size_t count) {
  static std::atomic<uint64_t> last_serial = 0;
  serial_ = last_serial.fetch_add(1, std::memory_order_relaxed) + 1;
  character_frames.resize(count);
  // A spare page stays, for a crowd whose size hovers about a page's edge.
  const size_t needed = (count + kPageSize - 1) / kPageSize;
  pages_.resize(std::clamp(pages_.size(), needed, needed + 1));
}

void Frame::Prefetch() const {
  if (pages_.empty() || character_frames.size() > kMostPrefetchedCharacters) return;
  posewire::Prefetch(std::span(this, 1));
  posewire::Prefetch(std::span(character_frames));
  posewire::Prefetch(std::span(graphs));
  posewire::Prefetch(std::span(hitbox_radii_.data(), hitbox_radii_.capacity()));
  posewire::Prefetch(pages_.front().storage());
}

uint32_t Frame::NameGraph(const GraphHandle& graph) {
  const size_t index = std::ranges::find(graphs, graph) - graphs.begin();
  if (index == graphs.size()) graphs.push_back(graph);
  return index;
}

const CharacterFrame* Frame::Find(uint64_t id) const {
  const auto found = std::lower_bound(character_frames.begin(), character_frames.end(), id,
                                      [](const CharacterFrame& a, uint64_t i) { return a.id < i; });
  return found != character_frames.end() && found->id == id ? &*found : nullptr;
}

void Frame::ReserveHitboxRadii() {
  const auto has_hitboxes = [](const GraphHandle& graph) { return !graph->hitboxes.empty(); };
  if (std::ranges::any_of(graphs, has_hitboxes)) hitbox_radii_.reserve(character_frames.size());
}

void Frame::MeasureHitboxRadii() const {
  hitbox_radii_.reserve(character_frames.size());
  for (const CharacterFrame& character_frame : character_frames) {
    const CompiledGraph& graph = GraphOf(character_frame);
    const double radius =
        graph.hitbox_reach.Radius(InflationOf(graph.poses, RecipeOf(character_frame)));
    hitbox_radii_.push_back(radius < std::numeric_limits<float>::max()
                                ? static_cast<float>(radius)
                                : std::numeric_limits<float>::infinity());
  }
}

std::span<const WindowSpan> Frame::WindowsOf(uint64_t id) const {
  const auto [first, last] = std::equal_range(
      windows.begin(), windows.end(), WindowSpan{id},
      [](const WindowSpan& a, const WindowSpan& b) { return a.character < b.character; });
  return {first, last};
}

void Frame::Clear() {
  for (RecipeStore& page : pages_) page.Clear();
  missing = false;
  events.Clear();
  graphs.clear();
  windows.clear();
  hitbox_radii_.clear();
}

size_t Frame::MemoryBytes() const {
  size_t bytes = sizeof(*this) + character_frames.capacity() * sizeof(CharacterFrame) +
                 windows.capacity() * sizeof(WindowSpan) +
                 hitbox_radii_.capacity() * sizeof(float) + events.MemoryBytes() +
                 MemoryBytesOf(characters);
  for (const RecipeStore& page : pages_) bytes += page.MemoryBytes();
  return bytes;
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
