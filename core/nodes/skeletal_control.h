// What all skeletal controls share.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/graph/node_builder.h"
#include "core/graph/update_context.h"

namespace posewire {

// A node that hands its input to a PoseControl, whose arguments are the node's `alpha` and then the
// values that the kind adds. Bones are bound once; each step only checks the alpha and the LOD.
class SkeletalControl final : public Node {
 public:
  // What a vector argument is, which decides how it comes from world space into model space.
  enum class Meaning : uint8_t { kPlain, kPoint, kDirection, kEulerDegrees };

  // `Message` has the fields `input`, `alpha` and `max_lod`.
  template <typename Message>
  SkeletalControl(const Message& message, NodeBuilder& builder)
      : max_lod_(builder.Lod("max_lod", message.max_lod())) {
    builder.AddInput("input", "input", message.input(), PoseNeed::kWhole);
    AddNumber("alpha", builder.Number("alpha", message.alpha(), 1), builder);
  }

  // Takes one argument.
  void AddNumber(const std::string& name, Expression value, NodeBuilder& builder);
  // Takes three; kEulerDegrees becomes a quaternion, and takes four.
  void AddVector(const std::string& name, Expression value, Meaning meaning, v1::Space space,
                 NodeBuilder& builder);

  // The control is off at any LOD that drops `bone`.
  void Bind(std::unique_ptr<const PoseControl> control, int bone, ControlNeeds needs,
            NodeBuilder& builder);

  void Weigh(UpdateContext& context) const override;
  PoseId Emit(Emitter& emitter) const override;
  void Describe(const Character& character, Description& description) const override;

 private:
  struct Argument {
    std::string name;
    Expression value;
    uint32_t field = 0;
    bool is_vector = false;
    Meaning meaning = Meaning::kPlain;
    bool in_world = false;
  };

  double Alpha(const Character& character) const {
    return ClampWeight(character.values[arguments_[0].field]);
  }

  int max_lod_;
  int control_ = 0;
  std::vector<Argument> arguments_;
};

// Refuses `local` for a control's targets.
void CheckTargetSpace(v1::Space space, NodeBuilder& builder);

}  // namespace posewire
