#include "core/runtime/query/character_tree.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "core/runtime/query/bone_poser.h"

namespace posewire {
namespace {

constexpr size_t kLargestLeaf = 4;
// A quarter of a second at 128 Hz, which is as far as most games rewind.
constexpr size_t kMostTrees = 32;
constexpr uint64_t kSearchesPerBuild = 8;

using Box = CharacterTree::Box;

// A box this large stands for all of space, and its measures are still finite floats.
constexpr double kEverywhere = 1e30;

Box BoxOf(const CharacterInstant& character) {
  const Vec3 from = PositionOf(character.character_frame->placement);
  const Vec3 to = character.next != nullptr ? PositionOf(character.next->placement) : from;
  const double radius = character.HitboxRadius();
  if (!(radius + Length(from) + Length(to) < kEverywhere)) {
    return {kUnitScale * -kEverywhere, kUnitScale * kEverywhere};
  }
  return {Min(from, to) - kUnitScale * radius, Max(from, to) + kUnitScale * radius};
}

Box Union(const Box& a, const Box& b) { return {Min(a.low, b.low), Max(a.high, b.high)}; }

}  // namespace

void CharacterTree::Build(const Instant& instant, std::vector<Box>& boxes) {
  const Frame& frame = *instant.frame;
  boxes.resize(frame.character_frames.size());
  order_.clear();
  order_.reserve(boxes.size());
  for (uint32_t index = 0; index < boxes.size(); ++index) {
    const CharacterFrame& character_frame = frame.character_frames[index];
    if (frame.GraphOf(character_frame).hitboxes.empty()) continue;
    boxes[index] = BoxOf(CharacterInstant(instant, character_frame));
    order_.push_back(index);
  }
  if (order_.empty()) return;
  balls_.resize(2 * std::bit_ceil((order_.size() + kLargestLeaf - 1) / kLargestLeaf));
  BuildNode(0, order_, boxes);
}

Box CharacterTree::BuildNode(size_t node, std::span<uint32_t> run, std::span<const Box> boxes) {
  Box box = boxes[run.front()];
  if (run.size() <= kLargestLeaf) {
    for (const uint32_t index : run) box = Union(box, boxes[index]);
  } else {
    // A few of them show which way the run spreads most.
    constexpr size_t kLooks = 8;
    for (size_t i = 1; i < kLooks; ++i) box = Union(box, boxes[run[run.size() * i / kLooks]]);
    const auto [x, y, z] = box.high - box.low;
    double Vec3::* axis = y > z ? &Vec3::y : &Vec3::z;
    if (x > y && x > z) axis = &Vec3::x;
    const size_t half = run.size() / 2;
    std::ranges::nth_element(run, run.begin() + static_cast<ptrdiff_t>(half), {},
                             [&](uint32_t index) { return boxes[index].low.*axis; });
    const Box first = BuildNode(2 * node + 1, run.first(half), boxes);
    box = Union(first, BuildNode(2 * node + 2, run.subspan(half), boxes));
  }
  const Vec3 centre = (box.low + box.high) / 2;
  const double radius = Length(box.high - centre);
  const double rounding = 2 * (radius + Length(centre)) * std::numeric_limits<float>::epsilon();
  balls_[node] = {ToPlacement(centre, {}).position, static_cast<float>(radius + rounding)};
  return box;
}

void CharacterTree::Find(const Corridor& corridor, std::vector<uint32_t>& found) const {
  found.clear();
  if (!order_.empty()) FindIn(0, order_, corridor, found);
  std::ranges::sort(found);
}

void CharacterTree::FindIn(size_t node, std::span<const uint32_t> run, const Corridor& corridor,
                           std::vector<uint32_t>& found) const {
  const auto& [centre, radius] = balls_[node];
  if (!corridor.MayTouch({centre[0], centre[1], centre[2]}, radius)) return;
  if (run.size() <= kLargestLeaf) {
    found.insert(found.end(), run.begin(), run.end());
    return;
  }
  FindIn(2 * node + 1, run.first(run.size() / 2), corridor, found);
  FindIn(2 * node + 2, run.subspan(run.size() / 2), corridor, found);
}

const CharacterTree* CharacterTrees::ForCrowd(const Instant& instant) {
  auto entry = std::ranges::find(entries_, instant.key(), &Entry::key);
  if (entry == entries_.end()) {
    entry = entries_.size() < kMostTrees ? entries_.emplace(entries_.end())
                                         : std::ranges::min_element(entries_, {}, &Entry::last_use);
    entry->key = instant.key();
    entry->uses = 0;
  }
  entry->last_use = ++uses_;
  if (++entry->uses < kSearchesPerBuild) return nullptr;
  if (entry->uses == kSearchesPerBuild) entry->tree.Build(instant, boxes_);
  return &entry->tree;
}

size_t CharacterTrees::MemoryBytes() const {
  size_t bytes = boxes_.capacity() * sizeof(Box);
  for (const Entry& entry : entries_) bytes += entry.tree.MemoryBytes();
  return bytes;
}

}  // namespace posewire
