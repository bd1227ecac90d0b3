#include "client/import/fbx/blend_shapes.h"

#include <algorithm>
#include <unordered_set>

#include "client/import/common/bones.h"
#include "core/base/status.h"

namespace posewire {
namespace {

constexpr std::string_view kWeightProperty = "DeformPercent";
// The work of finding one shape's weight in one take.
constexpr double kShapeCost = 10;

// A channel belongs to a deformer, that to a geometry, and that to a node.
std::string NodeNameOf(const FbxObject& channel) {
  const FbxObject* owner = &channel;
  for (int up = 0; up < 3 && !owner->targets.empty(); ++up) owner = owner->targets.front().object;
  return owner->name;
}

double RestingWeight(const FbxObject& channel) {
  // Blender writes a record where others have a property.
  const double percent = channel.record->Child(kWeightProperty).Number(0);
  return FbxTake().Property(channel, kWeightProperty, {percent}).rest.x / 100;
}

}  // namespace

absl::StatusOr<std::vector<FbxBlendShape>> FindFbxBlendShapes(const FbxDocument& document,
                                                              const FbxAnimation& animation,
                                                              bool all, WorkBudget& budget,
                                                              Scene& scene) {
  std::vector<FbxBlendShape> shapes;
  std::unordered_set<std::string> taken;
  // In the order of their choice of names.
  enum class Use { kMoves, kRests, kNone };
  for (const Use turn : {Use::kMoves, Use::kRests, Use::kNone}) {
    if (turn == Use::kNone && !all) break;
    for (const FbxObject& channel : document.objects()) {
      if (channel.subclass() != "BlendShapeChannel") continue;
      POSEWIRE_RETURN_IF_ERROR(budget.Require(kShapeCost * std::ssize(animation.takes)));
      const bool moves = std::ranges::any_of(animation.takes, [&](const FbxTake& take) {
        return !take.Property(channel, kWeightProperty).channels.empty();
      });
      const double rest = RestingWeight(channel);
      const Use still = rest == 0 ? Use::kNone : Use::kRests;
      if ((moves ? Use::kMoves : still) != turn) continue;
      // Maya puts the deformer's name and a dot in front.
      std::string name = channel.name.substr(channel.name.rfind('.') + 1);
      if (name.empty() || taken.contains(name)) name.insert(0, NodeNameOf(channel) + ".");
      POSEWIRE_RETURN_IF_ERROR(budget.Require(
          static_cast<double>(name.size() * (taken.contains(name) ? taken.size() : 1))));
      shapes.push_back({&channel, TakeName(name, taken), rest});
      if (rest != 0) scene.default_weights[shapes.back().curve_name] = rest;
    }
  }
  return shapes;
}

absl::Status AddFbxBlendShapeCurves(const std::vector<FbxBlendShape>& shapes, const FbxTake& take,
                                    WorkBudget& budget, v1::Clip& clip) {
  constexpr double kWeightTolerance = 5e-4;
  for (const auto& [channel, name, rest_weight] : shapes) {
    const FbxProperty percent = take.Property(*channel, kWeightProperty);
    if (percent.channels.empty()) continue;
    SplineMotion motion{[&](double time) { return Transform{{percent.At(time).x / 100}}; }};
    percent.AddTo(motion);
    POSEWIRE_ASSIGN_OR_RETURN(const auto keys,
                              Bake(motion, take.timeline, kWeightTolerance, budget));
    POSEWIRE_RETURN_IF_ERROR(budget.Require(std::ssize(name)));
    AddCurve(name, keys, clip);
  }
  return absl::OkStatus();
}

}  // namespace posewire
