// Builds the limbs that controls bend.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/compiler/nodes/node_builder.h"
#include "core/runtime/nodes/legs.h"

namespace posewire {

// The chain that ends in the bone which `field` names.
std::optional<IkChain> BuildIkChain(const std::string& field, const std::string& end_bone,
                                    NodeBuilder& builder);

// A field that names a bone, and that name.
struct NamedBone {
  std::string field;
  std::string name;
};

// The node's fields are `pelvis` and the list `feet`.
std::optional<Legs> BuildLegs(const std::string& pelvis, std::span<const NamedBone> feet,
                              NodeBuilder& builder);

// The point of a foot that must not slide, in the ankle's space. A foot rolls off its toe, so it is
// that.
Vec3 ContactOf(const Skeleton& skeleton, int ankle);

// What a control needs in order to call Legs::Place().
ControlNeeds NeedsOf(const Legs& legs);

// Whether `bone` is `top` or one of its descendants.
bool IsAtOrBelow(const Skeleton& skeleton, int top, int bone);

}  // namespace posewire
