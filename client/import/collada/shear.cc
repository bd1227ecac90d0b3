#include "client/import/collada/shear.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <span>

#include "client/import/collada/clips.h"
#include "client/import/collada/keys.h"
#include "client/import/common/scene.h"
#include "core/runtime/math/portable.h"

namespace posewire {
namespace {

// Enough for any transform element.
using TransformNumbers = std::array<double, 16>;

// Keys that replace some of the numbers of one of a node's transform elements.
struct NumberKeys {
  // Holds each key until the next: between two keys, a matrix's numbers mean nothing.
  void Apply(double time, TransformNumbers& numbers) const {
    const size_t width = values.size() / times.size();
    const auto later = std::upper_bound(times.begin() + 1, times.end(), time);
    const size_t key = later - times.begin() - 1;
    for (size_t i = 0; i < width && first + i < numbers.size(); ++i) {
      numbers[first + i] = values[key * width + i];
    }
  }

  std::string sid;
  size_t first = 0;
  // Not empty.
  std::vector<double> times;
  std::vector<double> values;
};

// Which number `.Y` or `(1)(2)` selects; the second of those is the row, as assimp reads it.
size_t SelectedNumber(std::string_view selector) {
  if (selector == ".ANGLE") return 3;
  if (selector.size() == 2) return selector[1] - 'X';
  return selector.size() == 6 ? 4 * (selector[4] - '0') + (selector[1] - '0') : 0;
}

// Without its position.
Affine MatrixOfElement(std::string_view kind, const TransformNumbers& n) {
  if (kind == "matrix") return {{n[0], n[4], n[8]}, {n[1], n[5], n[9]}, {n[2], n[6], n[10]}, {}};
  if (kind == "scale") return ToAffine({.scale = {n[0], n[1], n[2]}});
  const double half = n[3] * kRadiansPerDegree / 2;
  const Vec3 axis = NormalizedOr({n[0], n[1], n[2]}, {1, 0, 0}) * std::sin(half);
  return ToAffine({.rotation = {axis.x, axis.y, axis.z, std::cos(half)}});
}

bool ShearsAtSomeKey(pugi::xml_node node, std::span<const NumberKeys> channels) {
  std::vector<std::pair<pugi::xml_node, TransformNumbers>> elements;
  for (const pugi::xml_node element : node.children()) {
    const std::string_view kind = element.name();
    if (kind != "matrix" && kind != "scale" && kind != "rotate") continue;
    std::vector<double> numbers = NumbersIn(element);
    numbers.resize(TransformNumbers().size());
    std::ranges::copy(numbers, elements.emplace_back(element, TransformNumbers()).second.begin());
  }
  std::set<double> times;
  for (const NumberKeys& keys : channels) times.insert(keys.times.begin(), keys.times.end());
  for (const double time : times) {
    Affine whole;
    for (auto& [element, numbers] : elements) {
      for (const NumberKeys& keys : channels) {
        if (keys.sid == element.attribute("sid").value()) keys.Apply(time, numbers);
      }
      whole = whole * MatrixOfElement(element.name(), numbers);
    }
    if (HasVisibleShear(whole)) return true;
  }
  return false;
}

}  // namespace

std::vector<std::string> NodesAnimatedWithShear(pugi::xml_node collada) {
  const ElementsById nodes = FindById(collada, ".//node[@id]");
  const ElementsById sources = FindById(collada, "library_animations//source");
  std::set<std::string> names;
  for (const pugi::xml_node clip : collada.child("library_animations").children("animation")) {
    std::map<std::string_view, std::vector<NumberKeys>> channels_by_node;
    for (const pugi::xml_node channel : clip.children("channel")) {
      const std::string_view target = channel.attribute("target").value();
      const size_t slash = target.find('/');
      const size_t selector = std::min(target.find_first_of(".(", slash), target.size());
      const pugi::xml_node sampler = SamplerOf(channel);
      NumberKeys keys{.sid = std::string(target.substr(slash + 1, selector - slash - 1)),
                      .first = SelectedNumber(target.substr(selector)),
                      .times = SamplerInput(sampler, "INPUT", sources),
                      .values = SamplerInput(sampler, "OUTPUT", sources)};
      std::erase_if(keys.times, [](double time) { return std::isnan(time); });
      if (!keys.times.empty()) channels_by_node[target.substr(0, slash)].push_back(std::move(keys));
    }
    for (const auto& [id, channels] : channels_by_node) {
      const auto node = nodes.find(id);
      if (node != nodes.end() && ShearsAtSomeKey(node->second, channels)) {
        names.insert(NameOrId(node->second));
      }
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace posewire
