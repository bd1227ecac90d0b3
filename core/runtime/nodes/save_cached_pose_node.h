// Shares a pose between lists of nodes.
#pragma once

#include "core/runtime/fields.h"
#include "core/runtime/graph/update_context.h"

namespace posewire {

struct SaveCachedPoseNode final : Node {
  void Weigh(UpdateContext& context) const override { context.SetChildWeight(0, 1); }
  PoseId Emit(Emitter& emitter) const override { return emitter.Child(0); }
  bool IsShared() const override { return true; }

  POSEWIRE_FIELDS()
};

}  // namespace posewire
