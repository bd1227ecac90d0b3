// Builds what all skeletal controls share.
#pragma once

#include "core/compiler/nodes/node_builder.h"
#include "core/runtime/nodes/skeletal_control.h"

namespace posewire {

class ControlBuilder {
 public:
  // `Message` has the fields `input` and `alpha`, and perhaps `max_lod`.
  template <typename Message>
  ControlBuilder(const Message& message, NodeBuilder& builder, SkeletalControl& node)
      : builder_(builder), node_(node) {
    node.max_lod = builder.Lod("max_lod", "");
    if constexpr (requires { message.max_lod(); })
      node.max_lod = builder.Lod("max_lod", message.max_lod());
    builder.AddInput("input", "input", message.input(), PoseNeed::kWhole);
    AddNumber("alpha", message.alpha(), 1);
  }

  // Each adds the next argument, from the message's field of that name.
  void AddNumber(const std::string& name, const v1::Value& value, std::optional<double> fallback,
                 SkeletalControl::Meaning meaning = SkeletalControl::Meaning::kPlain,
                 v1::Space space = v1::SPACE_MODEL);
  void AddVector(const std::string& name, Expression value, SkeletalControl::Meaning meaning,
                 v1::Space space);
  // A point that is required, in model or world space.
  void AddPoint(const std::string& name, const v1::Value& value, v1::Space space);

  // Refuses `local` for the space of a control's points.
  void CheckTargetSpace(v1::Space space);

  // One of these comes last. The control is off at any LOD that drops `bone`, or one that it needs.
  void Bind(int bone, ControlNeeds needs);
  // For a control that changes root motion, which no LOD may affect.
  void BindToTravel(ControlNeeds needs);

 private:
  void Add(ControlNeeds needs);

  NodeBuilder& builder_;
  SkeletalControl& node_;
};

}  // namespace posewire
