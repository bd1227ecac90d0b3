#include "client/import/fbx/outline.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "absl/strings/str_replace.h"

namespace posewire {
namespace {

constexpr double kFbxTicksPerSecond = 46'186'158'000;
constexpr double kNewFbxTicksPerSecond = 141'120'000;
// Among a key's flags.
constexpr int64_t kSteppedKey = 2;
constexpr int64_t kCubicKey = 8;
constexpr std::array<std::string_view, 3> kAxisProperties = {"d|X", "d|Y", "d|Z"};

const FbxRecord* FindProperty(const FbxRecord& object, std::string_view name) {
  for (const FbxRecord& property : object.Child("Properties70").children) {
    if (property.Text(0) == name) return &property;
  }
  return nullptr;
}

double NumberProperty(const FbxRecord& object, std::string_view name, double otherwise) {
  const FbxRecord* property = FindProperty(object, name);
  return property == nullptr ? otherwise : property->Number(0);
}

// From `Class::name` in text, and `name\0\1Class` in binary.
std::string ObjectName(const FbxRecord& object) {
  const std::string_view name = object.Text(0);
  if (const size_t end = name.find('\0'); end != std::string_view::npos) {
    return std::string(name.substr(0, end));
  }
  const size_t mark = name.find("::");
  return UnescapedFbxName(
      std::string(mark == std::string_view::npos ? name : name.substr(mark + 2)));
}

double TicksPerSecondOf(const FbxRecord& header) {
  constexpr int64_t kOldUnit = 127;
  const FbxRecord& unit = header.Child("OtherFlags").Child("TCDefinition");
  const bool stated = !unit.ids.empty() && header.Child("FBXHeaderVersion").Id(0) >= 1004;
  const bool old = stated ? unit.Id(0) == kOldUnit : header.Child("FBXVersion").Id(0) < 8000;
  return old ? kFbxTicksPerSecond : kNewFbxTicksPerSecond;
}

bool IsContradictory(const FbxRecord& model) {
  return std::ranges::any_of(model.Child("Properties70").children, [&](const FbxRecord& property) {
    return property.Text(0).starts_with("Lcl ") &&
           FindProperty(model, property.Text(0))->numbers != property.numbers;
  });
}

FbxCurve ReadCurve(const FbxRecord& record, double ticks_per_second) {
  const FbxRecord& times = record.Child("KeyTime");
  const FbxRecord& values = record.Child("KeyValueFloat");
  // Runs of keys share flags, and four numbers of which two are slopes.
  const FbxRecord& runs = record.Child("KeyAttrRefCount");
  const FbxRecord& flags = record.Child("KeyAttrFlags");
  const FbxRecord& slopes = record.Child("KeyAttrDataFloat");
  FbxCurve curve;
  size_t run = 0;
  double run_end = runs.Number(0);
  for (size_t key = 0; key < times.numbers.size(); ++key) {
    while (static_cast<double>(key) >= run_end && run + 1 < runs.numbers.size()) {
      run_end += runs.Number(++run);
    }
    const int64_t kind = std::llround(flags.Number(run));
    const double slope =
        std::max(std::abs(slopes.Number(4 * run)), std::abs(slopes.Number(4 * run + 1)));
    curve.keys.push_back({.seconds = times.Number(key) / ticks_per_second,
                          .value = values.Number(key),
                          .straight = (kind & (kSteppedKey | kCubicKey)) == 0,
                          .slope = (kind & kCubicKey) != 0 ? slope : 0});
  }
  curve.extrapolates = std::ranges::any_of(record.children, [](const FbxRecord& child) {
    return child.name.ends_with("-Extrapolation");
  });
  return curve;
}

class Outliner {
 public:
  explicit Outliner(const FbxRecord& root)
      : root_(root), ticks_per_second_(TicksPerSecondOf(root.Child("FBXHeaderExtension"))) {
    for (const FbxRecord& object : root.Child("Objects").children) objects_[object.Id(0)] = &object;
    for (const FbxRecord& link : root.Child("Connections").children) {
      links_into_[link.Id(1)].push_back(&link);
      links_from_[link.Id(0)].push_back(&link);
    }
  }

  FbxOutline Outline() && {
    const FbxRecord* defaults = nullptr;
    for (const FbxRecord& type : root_.Child("Definitions").children) {
      if (type.Text(0) == "Model") defaults = &type.Child("PropertyTemplate");
    }
    const std::vector<FbxRecord>& objects = root_.Child("Objects").children;
    for (const FbxRecord& object : objects) {
      if (object.name == "Model") AddModel(object, defaults);
      outline_.constraints |= object.name == "Constraint";
    }
    for (const FbxRecord& object : objects) {
      if (object.name == "AnimationStack") AddTake(object);
    }
    outline_.time_stretch = kFbxTicksPerSecond / ticks_per_second_;
    return std::move(outline_);
  }

 private:
  const FbxRecord* Object(int64_t id, std::string_view kind) const {
    const auto found = objects_.find(id);
    return found != objects_.end() && found->second->name == kind ? found->second : nullptr;
  }

  std::vector<const FbxRecord*> Members(const FbxRecord& owner, std::string_view kind) {
    std::vector<const FbxRecord*> members;
    for (const FbxRecord* link : links_into_[owner.Id(0)]) {
      if (const FbxRecord* member = Object(link->Id(0), kind)) members.push_back(member);
    }
    return members;
  }

  void AddModel(const FbxRecord& object, const FbxRecord* defaults) {
    model_with_id_[object.Id(0)] = outline_.models.size();
    FbxModel model{.name = ObjectName(object),
                   .joint = object.Text(1).starts_with("Limb"),
                   .contradictory = IsContradictory(object),
                   .own = &object,
                   .defaults = defaults};
    for (const FbxRecord* link : links_from_[object.Id(0)]) {
      if (link->Text(0) == "OO" && (link->Id(1) == 0 || Object(link->Id(1), "Model") != nullptr)) {
        ++model.parents;
      }
    }
    outline_.models.push_back(std::move(model));
  }

  void AddTake(const FbxRecord& stack) {
    FbxTake take{.name = ObjectName(stack),
                 .start = NumberProperty(stack, "LocalStart", 0) / ticks_per_second_,
                 .stop = NumberProperty(stack, "LocalStop", 0) / ticks_per_second_};
    int used_layers = 0;
    for (const FbxRecord* layer : Members(stack, "AnimationLayer")) {
      const size_t before = take.channels.size();
      for (const FbxRecord* node : Members(*layer, "AnimationCurveNode")) AddChannels(*node, take);
      if (take.channels.size() == before) continue;
      take.layered |= ++used_layers > 1 || NumberProperty(*layer, "Weight", 100) != 100 ||
                      NumberProperty(*layer, "Mute", 0) != 0;
    }
    outline_.takes.push_back(std::move(take));
  }

  void AddChannels(const FbxRecord& curve_node, FbxTake& take) {
    for (const FbxRecord* target : links_from_[curve_node.Id(0)]) {
      const auto model = model_with_id_.find(target->Id(1));
      if (model == model_with_id_.end() || target->Text(0) != "OP") continue;
      FbxChannel channel{.model = model->second, .property = std::string(target->Text(1))};
      for (size_t axis = 0; axis < kAxisProperties.size(); ++axis) {
        if (const FbxRecord* value = FindProperty(curve_node, kAxisProperties[axis])) {
          channel.values[axis] = value->Number(0);
        }
        for (const FbxRecord* link : links_into_[curve_node.Id(0)]) {
          const FbxRecord* curve = Object(link->Id(0), "AnimationCurve");
          if (curve != nullptr && link->Text(1) == kAxisProperties[axis]) {
            channel.curves[axis] = ReadCurve(*curve, ticks_per_second_);
          }
        }
      }
      take.channels.push_back(std::move(channel));
    }
  }

  const FbxRecord& root_;
  double ticks_per_second_;
  std::unordered_map<int64_t, const FbxRecord*> objects_;
  std::unordered_map<int64_t, std::vector<const FbxRecord*>> links_into_;
  std::unordered_map<int64_t, std::vector<const FbxRecord*>> links_from_;
  std::unordered_map<int64_t, size_t> model_with_id_;
  FbxOutline outline_;
};

}  // namespace

FbxTriple FbxModel::Property(std::string_view property, double otherwise) const {
  const FbxRecord* found = FindProperty(*own, property);
  if (found == nullptr && defaults != nullptr) found = FindProperty(*defaults, property);
  if (found == nullptr) return {otherwise, otherwise, otherwise};
  return {found->Number(0), found->Number(1), found->Number(2)};
}

std::string UnescapedFbxName(const std::string& name) {
  return absl::StrReplaceAll(name, {{"&quot;", "\""}});
}

FbxOutline OutlineFbx(const FbxRecord& root) { return Outliner(root).Outline(); }

}  // namespace posewire
