// Plays one clip.
#pragma once

#include "core/runtime/fields.h"
#include "core/runtime/graph/update_context.h"

namespace posewire {

struct ClipNode final : Node {
  void Weigh(UpdateContext& context) const override {
    context.SetChildWeight(0, 1);
    context.SetRate(0, context.Number(rate));
  }

  PoseId Emit(Emitter& emitter) const override { return emitter.Child(0); }

  Expression rate;

  POSEWIRE_FIELDS(rate)
};

}  // namespace posewire
