#include "core/runtime/session/command.h"

#include "core/runtime/base/ranges.h"
#include "core/runtime/history/frame.h"

namespace posewire::action {

MaybeError CheckNumbers(const Move& move) {
  if (move.has_rotation) {
    if (auto error = RotationError("rotation", RotationOf(move.placement))) return error;
  }
  return VectorError("position", PositionOf(move.placement));
}

MaybeError CheckNumbers(const PlayMontage& play) {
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
