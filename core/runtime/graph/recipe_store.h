// Storage for recipes, one after another.
#pragma once

#include <span>
#include <vector>

#include "core/runtime/pose/recipe.h"

namespace posewire {

// A recipe is written straight into room(), and then kept. Growing moves those already kept.
class RecipeStore {
 public:
  void Clear() {
    kept_ = 0;
    captures.clear();
  }

  // Room for this many operations in all, and no more than it must.
  void Reserve(size_t ops) {
    if (ops <= ops_.size()) return;
    ops_.reserve(ops);
    ops_.resize(ops);
  }

  std::span<Op> room() { return std::span(ops_).subspan(kept_); }
  // Keeps what has been written there.
  void GrowRoom() { Reserve(ops_.size() + ops_.size() / 2 + 4); }

  // Keeps the first operations of room().
  std::span<const Op> Keep(size_t count) {
    kept_ += count;
    return {ops_.data() + kept_ - count, count};
  }

  // Writes and keeps one.
  void Append(const Op& op) {
    if (room().empty()) GrowRoom();
    ops_[kept_++] = op;
  }

  // Of the recipe that was kept last.
  void TakeBack(const Recipe& recipe) {
    kept_ -= recipe.ops.size();
    captures.resize(recipe.captures - captures.data());
  }

  std::span<const Op> ops() const { return {ops_.data(), kept_}; }
  std::span<const Op> storage() const { return ops_; }
  size_t capacity() const { return ops_.size(); }
  size_t MemoryBytes() const {
    return ops_.capacity() * sizeof(Op) + captures.capacity() * sizeof(CaptureHandle);
  }

  std::vector<CaptureHandle> captures;

 private:
  std::vector<Op> ops_;
  size_t kept_ = 0;
};

}  // namespace posewire
