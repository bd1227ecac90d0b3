// Plays one clip.
#pragma once

#include "core/runtime/base/ranges.h"
#include "core/runtime/fields.h"
#include "core/runtime/graph/update_context.h"

namespace posewire {

struct ClipNode final : Node {
  void Weigh(UpdateContext& context) const override {
    context.SetChildWeight(0, 1);
    context.SetRate(0, context.Number(rate));
    if (driver) {
      context.character().Set(
          *driver, Clamped(context.Number(driver_value), -kLargestCoordinate, kLargestCoordinate));
    }
  }

  PoseId Emit(Emitter& emitter) const override { return emitter.Child(0); }

  Expression rate;
  // For a ClockDriver.
  std::optional<Field<double>> driver;
  Expression driver_value;

  POSEWIRE_FIELDS(rate, driver, driver_value)
};

}  // namespace posewire
