#include "client/import/common/scene.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "absl/strings/str_cat.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "core/runtime/math/decompose.h"

namespace posewire {
namespace {

void Store(std::initializer_list<double> values, std::span<float> key) {
  std::ranges::transform(values, key.begin(), [](double v) { return static_cast<float>(v); });
}

}  // namespace

absl::Status BadAsset(std::string_view message) {
  return Failure(Reason::kInvalidAsset, "", message);
}

std::string SomeNames(const std::vector<std::string>& names) {
  constexpr size_t kShown = 4;
  std::string text;
  for (size_t i = 0; i < std::min(names.size(), kShown); ++i) {
    absl::StrAppend(&text, i == 0 ? "" : ", ", Quoted(names[i]));
  }
  if (names.size() > kShown) absl::StrAppend(&text, " and ", names.size() - kShown, " more");
  return text;
}

Affine RestInScene(const Scene& scene, int node) {
  Affine rest;
  for (; node != kNoNode; node = scene.nodes[node].parent) {
    rest = ToAffine(scene.nodes[node].rest) * rest;
  }
  return rest;
}

bool HasVisibleShear(const Affine& matrix) {
  // The sine of a quarter of a degree.
  constexpr double kSlack = 0.00436;
  const auto askew = [](const Vec3& a, const Vec3& b) {
    return std::abs(Dot(a, b)) > kSlack * Length(a) * Length(b);
  };
  return askew(matrix.x, matrix.y) || askew(matrix.y, matrix.z) || askew(matrix.z, matrix.x);
}

void SplitShear(const std::map<int, Affine>& rest_matrices, Scene& scene) {
  std::vector<std::string> lost;
  for (const auto& [node, rest] : rest_matrices) {
    SceneNode& inner = scene.nodes[node];
    if (inner.animated) {
      if (HasVisibleShear(rest)) lost.push_back(inner.name);
    } else if (const std::optional<ShearedTransform> parts = DecomposeSheared(rest)) {
      SceneNode outer{inner.name.empty() ? "" : inner.name + "_shear", inner.parent, parts->outer};
      inner.parent = static_cast<int>(scene.nodes.size());
      inner.rest = parts->inner;
      scene.nodes.push_back(std::move(outer));
    }
  }
  if (lost.empty()) return;
  scene.warnings.push_back(
      absl::StrCat("the animated bones ", SomeNames(lost),
                   " have shear at rest, which is left out; apply their scale before exporting"));
}

int WidthOf(v1::Property property) { return property == v1::PROPERTY_ROTATION ? 4 : 3; }

void FoldInto(const Transform& frame, v1::Track& track) {
  if (track.property() == v1::PROPERTY_SCALE) {
    ScaleKeys(frame.scale.x, track);
    return;
  }
  const bool cubic = track.keys().interpolation() == v1::INTERPOLATION_CUBIC;
  const std::span<float> values(track.mutable_keys()->mutable_values()->mutable_data(),
                                track.keys().values_size());
  const size_t width = WidthOf(track.property());
  for (size_t i = 0; i < values.size() / width; ++i) {
    const std::span<float> key = values.subspan(i * width, width);
    if (track.property() == v1::PROPERTY_ROTATION) {
      const Quat q = frame.rotation * Quat{key[0], key[1], key[2], key[3]};
      Store({q.x, q.y, q.z, q.w}, key);
    } else {
      const bool tangent = cubic && i % 3 != 1;
      const Vec3 p = Rotate(frame.rotation, Vec3{key[0], key[1], key[2]} * frame.scale) +
                     (tangent ? Vec3{} : frame.position);
      Store({p.x, p.y, p.z}, key);
    }
  }
}

void ScaleKeys(double factor, v1::Track& track) {
  for (float& value : *track.mutable_keys()->mutable_values()) {
    value = static_cast<float>(value * factor);
  }
}

}  // namespace posewire
