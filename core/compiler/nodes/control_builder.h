// Builds what all skeletal controls share.
#pragma once

#include "core/compiler/nodes/node_builder.h"
#include "core/runtime/nodes/skeletal_control.h"

namespace posewire {

class ControlBuilder {
 public:
  // `Message` has the fields `input`, `alpha` and `max_lod`.
  template <typename Message>
  ControlBuilder(const Message& message, NodeBuilder& builder, SkeletalControl& node)
      : builder_(builder), node_(node) {
    node.max_lod = builder.Lod("max_lod", message.max_lod());
    builder.AddInput("input", "input", message.input(), PoseNeed::kWhole);
    AddNumber("alpha", message.alpha(), 1);
  }

  // Each adds the next argument, from the message's field of that name.
  void AddNumber(const std::string& name, const v1::Value& value, double fallback);
  void AddVector(const std::string& name, Expression value, SkeletalControl::Meaning meaning,
                 v1::Space space);
  // A point that is required, in model or world space.
  void AddPoint(const std::string& name, const v1::Value& value, v1::Space space);

  // Refuses `local` for the space of a control's points.
  void CheckTargetSpace(v1::Space space);

  // Comes last. The control is off at any LOD that drops `bone`.
  void Bind(int bone, ControlNeeds needs);

 private:
  NodeBuilder& builder_;
  SkeletalControl& node_;
};

}  // namespace posewire
