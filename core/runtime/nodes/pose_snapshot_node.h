// Shows a pose that the game stored by command.
#pragma once

#include <string>

#include "core/runtime/fields.h"
#include "core/runtime/graph/update_context.h"

namespace posewire {

struct PoseSnapshotNode final : Node {
  void Weigh(UpdateContext& /*context*/) const override {}

  PoseId Emit(Emitter& emitter) const override {
    const PoseId pose = emitter.Captured(slot);
    return pose != kNoPose ? pose : emitter.Rest();
  }

  void Describe(const Character& character, Description& description) const override {
    const bool taken = character.captures[slot.index] != nullptr;
    description.Add("snapshot", taken ? name : name + " (not taken yet)");
  }

  std::string name;
  CaptureSlot slot;

  POSEWIRE_FIELDS(name, slot)
};

}  // namespace posewire
