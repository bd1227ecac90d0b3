#include "client/import/collada/samplers.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/import/common/baking.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {
namespace {

// Collada 1.5 has an attribute for each side, and Maya's exporters an extra element.
Extrapolation BehaviourOf(ColladaDocument& document, pugi::xml_node sampler,
                          const std::string& side) {
  std::string_view name = sampler.attribute((side + "_behavior").c_str()).value();
  if (const pugi::xml_node extra = sampler.parent().last_child(); name.empty()) {
    for (const pugi::xml_node technique : document.Children(extra, "technique")) {
      for (const pugi::xml_node rule : document.Children(technique, side + "_infinity")) {
        name = rule.child_value();
      }
    }
  }
  if (name == "GRADIENT" || name == "LINEAR") return {Extrapolation::Mode::kSlope};
  if (name == "CYCLE") return {Extrapolation::Mode::kRepeat};
  if (name == "OSCILLATE") return {Extrapolation::Mode::kMirror};
  if (name == "CYCLE_RELATIVE") return {Extrapolation::Mode::kAccumulate};
  return {};
}

class SamplerReader {
 public:
  SamplerReader(ColladaDocument& document, pugi::xml_node sampler, size_t width)
      : width_(width),
        times_(document.Input(sampler, "INPUT").numbers),
        values_(document.Input(sampler, "OUTPUT").numbers),
        in_(document.Input(sampler, "IN_TANGENT").numbers),
        out_(document.Input(sampler, "OUT_TANGENT").numbers),
        kinds_(document.Input(sampler, "INTERPOLATION").names) {}

  size_t keys() const { return times_.size(); }

  absl::StatusOr<std::vector<SplineKey>> KeysOf(size_t component) const {
    if (values_.size() != keys() * width_) {
      return BadAsset(absl::StrCat("has ", values_.size(), " values for ", keys(), " times, where ",
                                   keys() * width_, " belong"));
    }
    std::vector<SplineKey> result(keys());
    for (size_t i = 0; i < keys(); ++i) {
      result[i] = {.time = times_[i], .value = values_[i * width_ + component]};
      if (i > 0) POSEWIRE_RETURN_IF_ERROR(Join(i - 1, component, result[i - 1], result[i]));
    }
    return result;
  }

 private:
  // Shapes the segment that starts at the key with this index.
  absl::Status Join(size_t index, size_t component, SplineKey& from, SplineKey& to) const {
    const std::string_view kind =
        kinds_.empty() ? "LINEAR" : kinds_[std::min(index, kinds_.size() - 1)];
    if (kind == "STEP") from.segment = SplineKey::Segment::kHold;
    if (kind == "STEP" || kind == "LINEAR") return absl::OkStatus();
    const double gap = to.time - from.time;
    const bool bezier = kind == "BEZIER";
    const auto out =
        TangentAt(out_, index * width_ + component, bezier ? from.time + gap / 3 : gap);
    const auto in =
        TangentAt(in_, (index + 1) * width_ + component, bezier ? to.time - gap / 3 : gap);
    if (out && in && (bezier || kind == "HERMITE")) {
      from.segment = SplineKey::Segment::kBezier;
      // Bezier tangents are control points, and Hermite's are derivatives.
      using Handle = SplineKey::Handle;
      from.out = bezier ? Handle{out->first - from.time, out->second - from.value}
                        : Handle{out->first / 3, out->second / 3};
      to.in = bezier ? Handle{to.time - in->first, to.value - in->second}
                     : Handle{in->first / 3, in->second / 3};
    } else if (!Timeline().IsOneFrame(gap) && from.value != to.value) {
      return BadAsset(absl::StrCat("has ", Quoted(kind), " keys",
                                   bezier || kind == "HERMITE" ? " without tangents" : "",
                                   ", which cannot be evaluated; export it baked at every frame"));
    }
    return absl::OkStatus();
  }

  // Its time and its value. Older files give only the value.
  std::optional<std::pair<double, double>> TangentAt(const std::vector<double>& tangents,
                                                     size_t index, double usual_time) const {
    if (tangents.size() == values_.size()) return std::pair(usual_time, tangents[index]);
    if (tangents.size() != 2 * values_.size()) return std::nullopt;
    return std::pair(tangents[2 * index], tangents[2 * index + 1]);
  }

  size_t width_;
  const std::vector<double>& times_;
  const std::vector<double>& values_;
  const std::vector<double>& in_;
  const std::vector<double>& out_;
  const std::vector<std::string_view>& kinds_;
};

}  // namespace

absl::StatusOr<std::vector<Spline>> ReadColladaSampler(ColladaDocument& document,
                                                       pugi::xml_node sampler, size_t width) {
  const SamplerReader reader(document, sampler, width);
  const Extrapolation before = BehaviourOf(document, sampler, "pre");
  const Extrapolation after = BehaviourOf(document, sampler, "post");
  std::vector<Spline> splines;
  for (size_t component = 0; component < width && reader.keys() > 0; ++component) {
    if (!document.budget().Spend(4 * static_cast<double>(reader.keys()) + 10)) {
      return BadAsset("is shared too often");
    }
    POSEWIRE_ASSIGN_OR_RETURN(std::vector<SplineKey> keys, reader.KeysOf(component));
    POSEWIRE_ASSIGN_OR_RETURN(Spline spline, Spline::Make(std::move(keys), before, after));
    splines.push_back(std::move(spline));
  }
  return splines;
}

}  // namespace posewire
