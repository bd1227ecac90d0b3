#include "client/import/common/scene.h"

#include <algorithm>
#include <cmath>
#include <set>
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

absl::Status SplitShear(const std::map<int, Affine>& rest_matrices, Scene& scene) {
  std::vector<bool> moved(scene.nodes.size());
  for (const v1::Clip& clip : scene.clips) {
    for (const v1::Track& track : clip.tracks()) moved[track.bone()] = true;
  }
  std::vector<std::string> lost;
  for (const auto& [node, rest] : rest_matrices) {
    SceneNode& inner = scene.nodes[node];
    if (inner.excluded) continue;
    if (moved[node]) {
      if (HasVisibleShear(rest)) lost.push_back(inner.name);
    } else if (const std::optional<ShearedTransform> parts = DecomposeSheared(rest)) {
      SceneNode outer{inner.name.empty() ? "" : inner.name + "_shear", inner.parent, parts->outer};
      inner.parent = static_cast<int>(scene.nodes.size());
      inner.rest = parts->inner;
      scene.nodes.push_back(std::move(outer));
    }
  }
  if (lost.empty()) return absl::OkStatus();
  return BadAsset(absl::StrCat("the animated bones ", SomeNames(lost), " have shear at rest, ",
                               "which a bone cannot have; apply their scale before exporting"));
}

absl::Status HoldDefaultWeights(const std::map<std::string, double>& weights,
                                std::vector<v1::Clip>& clips) {
  constexpr size_t kMostBytes = size_t{1} << 28U;
  size_t bytes = 0;
  for (const auto& [name, weight] : weights) bytes += 200 + name.size();
  if (bytes * clips.size() > kMostBytes) {
    return BadAsset(absl::StrCat("its ", clips.size(), " clips are too many to hold ",
                                 weights.size(), " default morph weights each"));
  }
  for (v1::Clip& clip : clips) {
    std::set<std::string> keyed;
    for (const v1::CurveTrack& curve : clip.curves()) keyed.insert(curve.name());
    for (const auto& [name, weight] : weights) {
      if (keyed.contains(name)) continue;
      v1::CurveTrack& curve = *clip.add_curves();
      curve.set_name(name);
      curve.mutable_keys()->set_interpolation(v1::INTERPOLATION_LINEAR);
      // At the end, since a clip's earliest key is where its loop starts.
      curve.mutable_keys()->add_times(static_cast<float>(clip.duration()));
      curve.mutable_keys()->add_values(static_cast<float>(weight));
    }
  }
  return absl::OkStatus();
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
