#include "core/runtime/session/command.h"

#include "core/runtime/base/ranges.h"
#include "core/runtime/history/frame.h"

namespace posewire::action {

MaybeError CheckNumbers(const Spawn& spawn) {
  return RangeError("scale", spawn.scale, kSmallestScale, kLargestScale);
}

MaybeError CheckNumbers(const SwapGraph& swap) {
  return RangeError("blend_time", swap.blend_time, 0, kLongestSeconds);
}

MaybeError CheckNumbers(const Move& move) {
  if (move.has_rotation) {
    if (auto error = RotationError("rotation", RotationOf(move.placement))) return error;
  }
  return VectorError("position", PositionOf(move.placement));
}

MaybeError CheckNumbers(const SetWarpTarget& set) {
  return CheckNumbers(Move{set.placement, set.has_position, set.has_rotation});
}

MaybeError CheckNumbers(const SetMontageRate& set) {
  return RangeError("rate", set.rate, 0, kFastestMontageRate);
}

MaybeError CheckNumbers(const PlayMontage& play) {
  if (auto error = RangeError("start_time", play.start_time, 0, kLongestSeconds)) return error;
  return PositiveError("rate", play.rate, kFastestMontageRate);
}

MaybeError CheckNumbers(const StopMontage& stop) {
  return RangeError("blend_out", stop.blend_out.value_or(0), 0, kLongestSeconds);
}

MaybeError CheckNumbers(const SetMaskWeight& set) {
  if (auto error = RangeError("weight", set.weight, 0, 1)) return error;
  return RangeError("blend_time", set.blend_time, 0, kLongestSeconds);
}

}  // namespace posewire::action
