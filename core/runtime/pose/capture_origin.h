// How a capture was made, so that another machine can make it from a few bytes.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "core/runtime/pose/recipe.h"

namespace posewire {

// A list of steps, each of which makes a capture from those of earlier steps. The last makes the
// capture itself. It is empty if the origin is unknown, or too long to be worth keeping.
//
// A step is a recipe, in which a capture's number is that of an earlier step. Or it is a velocity:
// a lone kOffset, whose `a` and `b` are the steps that give the earlier pose and the later one.
class CaptureOrigin {
 public:
  static constexpr size_t kMaxSteps = 16;

  static bool IsVelocity(std::span<const Op> step) { return step[0].kind() == OpKind::kOffset; }

  void Clear();
  void SetRecipe(const Recipe& recipe);
  void SetVelocity(const CaptureOrigin& before, const CaptureOrigin& now);

  size_t size() const { return size_; }
  std::span<const Op> operator[](size_t step) const {
    return std::span(ops_).subspan(starts_[step], starts_[step + 1] - starts_[step]);
  }

 private:
  // By a step's number elsewhere: its number here.
  using Numbers = std::array<uint16_t, kMaxSteps>;

  // Each gives the number of the last step, or nothing if there is no room for it. A step that is
  // already here is not added again.
  std::optional<uint16_t> Include(const CaptureOrigin& other);
  std::optional<uint16_t> AddStep(std::span<const Op> ops, const Numbers& numbers);

  std::vector<Op> ops_;
  std::array<uint16_t, kMaxSteps + 1> starts_{};
  size_t size_ = 0;
};

}  // namespace posewire
