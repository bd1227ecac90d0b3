// Shows a saved pose. It is an ordinary consumer of its save, so the update runs that once for all.
#pragma once

#include "core/runtime/fields.h"
#include "core/runtime/graph/update_context.h"

namespace posewire {

struct UseCachedPoseNode final : Node {
  void Weigh(UpdateContext& context) const override { context.SetChildWeight(0, 1); }
  PoseId Emit(Emitter& emitter) const override { return emitter.Child(0); }

  POSEWIRE_FIELDS()
};

}  // namespace posewire
