#include "client/import/collada/motion.h"

#include <optional>

#include "core/base/names.h"
#include "core/base/status.h"
#include "core/runtime/math/decompose.h"

namespace posewire {
namespace {

Transform MatrixKey(const ColladaChannel& channel, size_t key) {
  TransformNumbers numbers{};
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = channel.splines[i].keys()[key].value;
  return Decompose(MatrixOfTransform("matrix", numbers));
}

// Between two matrices a node turns; blending their numbers would shrink and shear it. Nothing
// unless the channel gives whole matrices, and a line joins two of them at this time.
std::optional<Affine> BetweenMatrices(const ColladaChannel& channel, double time) {
  const Spline& spline = channel.splines.front();
  if (channel.splines.size() != TransformNumbers().size() || time >= spline.end()) {
    return std::nullopt;
  }
  const size_t key = spline.KeyAt(time);
  const SplineKey& from = spline.keys()[key];
  if (time <= from.time || from.segment != SplineKey::Segment::kLine) return std::nullopt;
  const double share = (time - from.time) / (spline.keys()[key + 1].time - from.time);
  const Transform a = MatrixKey(channel, key);
  const Transform b = MatrixKey(channel, key + 1);
  return ToAffine({Lerp(a.position, b.position, share), Slerp(a.rotation, b.rotation, share),
                   Lerp(a.scale, b.scale, share)});
}

Affine ElementAt(const ColladaNode::Element& element,
                 std::span<const ColladaChannel* const> channels, double time) {
  TransformNumbers numbers = element.numbers;
  const ColladaChannel* last = nullptr;
  for (const ColladaChannel* channel : channels) {
    if (channel->transform != element.xml) continue;
    last = channel;
    for (size_t i = 0; i < channel->splines.size(); ++i) {
      numbers[channel->first + i] = channel->splines[i].At(time);
    }
  }
  const std::optional<Affine> between =
      last == nullptr ? std::nullopt : BetweenMatrices(*last, time);
  return between ? *between : MatrixOfTransform(element.xml.name(), numbers);
}

}  // namespace

absl::StatusOr<std::vector<TransformKey>> BakeColladaNode(
    const ColladaNode& node, std::span<const ColladaChannel* const> channels,
    const Timeline& timeline, double tolerance, WorkBudget& budget) {
  bool sheared = false;
  SplineMotion motion{[&](double time) {
    Affine whole;
    for (const auto& element : node.transforms) whole = whole * ElementAt(element, channels, time);
    sheared |= HasVisibleShear(whole);
    return Decompose(whole);
  }};
  motion.cost = static_cast<double>(node.transforms.size() * (8 + channels.size())) / 4;
  for (const ColladaChannel* channel : channels) {
    for (const Spline& spline : channel->splines) motion.splines.push_back(&spline);
  }
  POSEWIRE_ASSIGN_OR_RETURN(std::vector<TransformKey> keys,
                            Bake(motion, timeline, tolerance, budget));
  if (!sheared) return keys;
  return BadAsset("its animation gives " + Quoted(NameOrId(node.xml)) +
                  " shear, which a bone cannot have; scale its parents evenly, or export as FBX "
                  "or glTF");
}

}  // namespace posewire
