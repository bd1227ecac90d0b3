#include "client/import/fbx/document.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace posewire {
namespace {

// From `Class::name` in text, and `name\0\1Class` in binary.
std::string ObjectName(const FbxRecord& record) {
  const std::string_view name = record.Text(0);
  if (const size_t end = name.find('\0'); end != std::string_view::npos) {
    return std::string(name.substr(0, end));
  }
  const size_t mark = name.find("::");
  return std::string(mark == std::string_view::npos ? name : name.substr(mark + 2));
}

FbxObject ObjectOf(const FbxRecord& record) {
  FbxObject object{.record = &record, .name = ObjectName(record)};
  for (const FbxRecord& property : record.Child("Properties70").children) {
    object.properties[property.Text(0)] = &property;
  }
  return object;
}

// Newer files may count time in a longer unit.
double TicksPerSecondOf(const FbxRecord& header) {
  constexpr int64_t kOldUnit = 127;
  const FbxRecord& unit = header.Child("OtherFlags").Child("TCDefinition");
  const bool stated = !unit.ids.empty() && header.Child("FBXHeaderVersion").Id(0) >= 1004;
  const bool old = stated ? unit.Id(0) == kOldUnit : header.Child("FBXVersion").Id(0) < 8000;
  return old ? 46'186'158'000 : 141'120'000;
}

// The two letters of its type say whether each end is an object or a property.
void Connect(const FbxRecord& connection, FbxObject& source, FbxObject& target) {
  const std::string_view type = connection.Text(0);
  if (type == "PP") {
    target.drivers.try_emplace(connection.Text(2), FbxObject::Link{&source, connection.Text(1)});
  } else if (type == "OO" || type == "OP") {
    const std::string_view property = type == "OP" ? connection.Text(1) : "";
    target.sources.push_back({&source, property});
    source.targets.push_back({&target, property});
  }
}

}  // namespace

const FbxRecord* FbxObject::Find(std::string_view property) const {
  if (const auto own = properties.find(property); own != properties.end()) return own->second;
  return defaults == nullptr ? nullptr : defaults->Find(property);
}

double FbxObject::Number(std::string_view property, double otherwise) const {
  const FbxRecord* found = Find(property);
  return found == nullptr ? otherwise : found->Number(0);
}

Vec3 FbxObject::Vector(std::string_view property, const Vec3& otherwise) const {
  const FbxRecord* found = Find(property);
  return found == nullptr ? otherwise : Vec3{found->Number(0), found->Number(1), found->Number(2)};
}

std::vector<const FbxObject*> FbxObject::Members(std::string_view member_kind) const {
  std::vector<const FbxObject*> members;
  for (const auto& [object, property] : sources) {
    if (property.empty() && object->kind() == member_kind) members.push_back(object);
  }
  return members;
}

FbxDocument::FbxDocument(const FbxRecord& root)
    : root_(root),
      ticks_per_second_(TicksPerSecondOf(root.Child("FBXHeaderExtension"))),
      scene_(ObjectOf(root.Child("GlobalSettings"))) {
  for (const FbxRecord& type : root.Child("Definitions").children) {
    templates_[type.Text(0)] = ObjectOf(type.Child("PropertyTemplate"));
  }
  std::map<int64_t, FbxObject*> by_id = {{0, &scene_}};
  for (const FbxRecord& record : root.Child("Objects").children) {
    FbxObject& object = objects_.emplace_back(ObjectOf(record));
    if (const auto found = templates_.find(record.name); found != templates_.end()) {
      object.defaults = &found->second;
    }
    by_id.emplace(record.Id(0), &object);
  }
  for (const FbxRecord& connection : root.Child("Connections").children) {
    const auto source = by_id.find(connection.Id(0));
    const auto target = by_id.find(connection.Id(1));
    if (source == by_id.end() || target == by_id.end()) continue;
    Connect(connection, *source->second, *target->second);
  }
}

double FbxDocument::FrameSeconds() const {
  constexpr double kTelevision = 1000.0 / 1001;
  const double custom = scene_.Number("CustomFrameRate", 24);
  // By TimeMode.
  // clang-format off
  const std::array<double, 19> rates = {
      30, 120, 100, 60, 50, 48, 30, 30, 30 * kTelevision, 30 * kTelevision, 25, 24, 1000,
      24 * kTelevision, custom, 96, 72, 60 * kTelevision, 120 * kTelevision};
  // clang-format on
  const double mode = scene_.Number("TimeMode", 0);
  const double rate = mode >= 0 && mode < rates.size() ? rates[static_cast<size_t>(mode)] : 0;
  return 1 / (rate >= 1 ? std::min(rate, 1000.0) : 30);
}

}  // namespace posewire
