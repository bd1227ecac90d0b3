// A recipe as its exact difference from an earlier one.
#pragma once

#include <bit>
#include <span>
#include <vector>

#include "core/runtime/codec/bit_stream.h"
#include "core/runtime/pose/pose_assets.h"

namespace posewire {

// How long before a value its prediction was true.
struct Age {
  // The exponent of a value's usual change in this time, given that of one tick.
  int UsualChange(int in_one_tick) const {
    return in_one_tick + static_cast<int>(std::bit_width(ticks / 2));
  }

  uint64_t ticks = 1;
  Time time = 0;
};

// Writes `ops`, or reads them. `earlier` is a recipe of the same graph, or empty. What is read is
// safe to run with `captures` captures, unless the stream has failed.
void CodeRecipe(BitStream& stream, const PoseAssets& assets, size_t captures,
                std::span<const Op> earlier, Age age, std::vector<Op>& ops);

}  // namespace posewire
