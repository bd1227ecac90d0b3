#include "client/import/fbx/takes.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "absl/strings/str_cat.h"
#include "client/import/fbx/curves.h"
#include "client/import/fbx/transform_stack.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {
namespace {

// The work of finding or keeping one channel.
constexpr double kChannelCost = 40;

using ObjectProperty = std::pair<const FbxObject*, std::string_view>;

// The property that gives this one its value: itself, unless another is connected into it.
ObjectProperty DriverOf(const ObjectProperty& driven) {
  constexpr int kLongestChain = 16;
  ObjectProperty at = driven;
  for (int link = 0; link < kLongestChain; ++link) {
    const auto driver = at.first->drivers.find(at.second);
    if (driver == at.first->drivers.end()) return at;
    at = {driver->second.object, driver->second.property};
  }
  return driven;
}

// The properties that a pose or a blend shape's weight depends on.
std::set<ObjectProperty> PropertiesThatMatter(const FbxDocument& document) {
  std::set<ObjectProperty> properties;
  for (const FbxObject& object : document.objects()) {
    if (object.subclass() == "BlendShapeChannel") {
      properties.insert(DriverOf({&object, "DeformPercent"}));
    }
    if (object.kind() != "Model") continue;
    for (const std::string_view name : FbxTransformStack::kProperties) {
      properties.insert(DriverOf({&object, name}));
    }
  }
  return properties;
}

// A channel with the layer's way of blending, and no values yet.
FbxChannel BlendingOf(const FbxObject& layer, std::string_view property) {
  const double mode = layer.Number("BlendMode", 0);
  FbxChannel channel{
      .weight = layer.Number("Weight", 100),
      .as_rotation = property == kFbxRotation && layer.Number("RotationAccumulationMode", 0) == 0,
      .as_factors = property == kFbxScaling && layer.Number("ScaleAccumulationMode", 0) == 0};
  if (mode == 0) channel.blend = FbxChannel::Blend::kAdd;
  if (mode == 2) channel.blend = FbxChannel::Blend::kMix;
  return channel;
}

class TakeReader {
 public:
  TakeReader(const FbxDocument& document, WorkBudget& budget)
      : document_(document), budget_(budget), wanted_(PropertiesThatMatter(document)) {
    for (const FbxRecord& take : document.root().Child("Takes").children) {
      if (take.name == "Take") summaries_[take.Text(0)] = &take.Child("LocalTime");
    }
  }

  absl::StatusOr<FbxAnimation> Read() && {
    for (const FbxObject& stack : document_.objects()) {
      if (stack.kind() != "AnimationStack") continue;
      take_ = {.name = stack.name, .timeline = {.start = INFINITY, .end = -INFINITY}};
      moves_ = false;
      POSEWIRE_RETURN_IF_ERROR(ReadLayers(stack));
      POSEWIRE_RETURN_IF_ERROR(SetTimeline(stack));
      if (moves_) animation_.takes.push_back(std::move(take_));
      animation_.idle_takes += moves_ ? 0 : 1;
    }
    return std::move(animation_);
  }

 private:
  absl::Status ReadLayers(const FbxObject& stack) {
    const std::vector<const FbxObject*> layers = stack.Members("AnimationLayer");
    const auto is_solo = [](const FbxObject* layer) { return layer->Number("Solo", 0) != 0; };
    const bool any_solo = std::ranges::any_of(layers, is_solo);
    for (size_t i = 0; i < layers.size(); ++i) {
      // The base layer plays under a solo one.
      const bool silenced = any_solo && i > 0 && !is_solo(layers[i]);
      if (silenced || layers[i]->Number("Mute", 0) != 0) continue;
      POSEWIRE_RETURN_IF_ERROR(ReadLayer(*layers[i], i == 0));
    }
    return absl::OkStatus();
  }

  absl::Status ReadLayer(const FbxObject& layer, bool is_base) {
    POSEWIRE_RETURN_IF_ERROR(budget_.Require(kChannelCost * std::ssize(layer.sources)));
    FbxChannel weight{.fixed = {layer.Number("Weight", 100)}};
    for (const auto& [node, property] : layer.sources) {
      if (property == "Weight")
        POSEWIRE_RETURN_IF_ERROR(ReadValues(*node, {&layer, property}, weight));
    }
    std::set<ObjectProperty> seen;
    for (const FbxObject* node : layer.Members("AnimationCurveNode")) {
      POSEWIRE_RETURN_IF_ERROR(budget_.Require(kChannelCost * std::ssize(node->targets)));
      for (const auto& [object, property] : node->targets) {
        const ObjectProperty target{object, property};
        if (!wanted_.contains(target) || !seen.insert(target).second) continue;
        FbxChannel channel = is_base ? FbxChannel() : BlendingOf(layer, property);
        if (!is_base) channel.weight_curve = weight.curves[0];
        const Vec3 rest = object->Vector(property, property == kFbxScaling ? kUnitScale : Vec3{});
        const Vec3 nothing = channel.as_factors ? kUnitScale : Vec3{};
        const Vec3 neutral = channel.blend == FbxChannel::Blend::kAdd ? nothing : rest;
        channel.fixed = neutral;
        POSEWIRE_RETURN_IF_ERROR(ReadValues(*node, target, channel));
        moves_ |= channel.curves != FbxChannel().curves ||
                  Length(channel.fixed - neutral) > 1e-4 * (1 + Length(neutral));
        take_.channels[target].push_back(channel);
      }
    }
    return absl::OkStatus();
  }

  absl::Status ReadValues(const FbxObject& node, const ObjectProperty& target,
                          FbxChannel& channel) {
    POSEWIRE_RETURN_IF_ERROR(budget_.Require(kChannelCost * std::ssize(node.sources)));
    const auto fault = [&](const std::string& what) {
      return BadAsset(absl::StrCat("the file is damaged: in clip ", Quoted(take_.name), ", the ",
                                   Quoted(target.second), " of ", Quoted(target.first->name), " ",
                                   what));
    };
    auto& [x, y, z] = channel.fixed;
    x = node.Number("d|X", node.Number("d|" + std::string(target.second), x));
    y = node.Number("d|Y", y);
    z = node.Number("d|Z", z);
    if (!std::isfinite(x + y + z + channel.weight)) return fault("is not a number");
    for (const auto& [curve, component] : node.sources) {
      if (curve->kind() != "AnimationCurve") continue;
      auto known = animation_.curves.find(curve);
      if (known == animation_.curves.end()) {
        POSEWIRE_RETURN_IF_ERROR(budget_.Require(std::ssize(curve->record->children)));
        if (curve->record->Child("KeyTime").numbers.empty()) continue;
        absl::StatusOr<Spline> spline = ReadFbxCurve(*curve->record, document_.ticks_per_second());
        if (!spline.ok()) return fault(std::string(spline.status().message()));
        known = animation_.curves.emplace(curve, *std::move(spline)).first;
      }
      const bool is_y = component == "d|Y" || component == "Y";
      const bool is_z = component == "d|Z" || component == "Z";
      channel.curves[is_z ? 2 : static_cast<int>(is_y)] = &known->second;
      take_.timeline.start = std::min(take_.timeline.start, known->second.start());
      take_.timeline.end = std::max(take_.timeline.end, known->second.end());
    }
    return absl::OkStatus();
  }

  // The first stretch of time that the file states, and otherwise that of the keys.
  absl::Status SetTimeline(const FbxObject& stack) {
    Timeline& timeline = take_.timeline;
    if (timeline.start > timeline.end) timeline = {};
    const auto found = summaries_.find(stack.name);
    const FbxRecord none;
    const FbxRecord& summary = found == summaries_.end() ? none : *found->second;
    for (const auto& [start, end] :
         {std::pair(stack.Number("LocalStart", 0), stack.Number("LocalStop", 0)),
          std::pair(stack.Number("ReferenceStart", 0), stack.Number("ReferenceStop", 0)),
          std::pair(summary.Number(0), summary.Number(1))}) {
      if (end < start || (start == 0 && end == 0)) continue;
      timeline = {start / document_.ticks_per_second(), end / document_.ticks_per_second()};
      break;
    }
    timeline.origin = timeline.start;
    timeline.frame = document_.FrameSeconds();
    if (!moves_ || std::abs(timeline.start) + std::abs(timeline.end) <= 1e9)
      return absl::OkStatus();
    return BadAsset("the file is damaged: clip " + Quoted(take_.name) + " has no sound limits");
  }

  const FbxDocument& document_;
  WorkBudget& budget_;
  std::set<ObjectProperty> wanted_;
  // The times of the file's last section, which lists the takes again.
  std::map<std::string_view, const FbxRecord*> summaries_;
  FbxAnimation animation_;
  // The take being read.
  FbxTake take_;
  bool moves_ = false;
};

}  // namespace

FbxProperty FbxTake::Property(const FbxObject& object, std::string_view property,
                              const Vec3& otherwise) const {
  const ObjectProperty driver = DriverOf({&object, property});
  const auto found = channels.find(driver);
  return {driver.first->Vector(driver.second, otherwise),
          found == channels.end() ? std::vector<FbxChannel>() : found->second};
}

absl::StatusOr<FbxAnimation> ReadFbxAnimation(const FbxDocument& document, WorkBudget& budget) {
  return TakeReader(document, budget).Read();
}

}  // namespace posewire
