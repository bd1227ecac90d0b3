#include "client/import/collada/keys.h"

#include <cmath>
#include <cstdlib>

#include "client/import/collada/clips.h"

namespace posewire {

std::vector<double> NumbersIn(pugi::xml_node element) {
  std::vector<double> numbers;
  char* end = nullptr;
  for (const char* text = element.child_value();; text = end) {
    const double number = std::strtod(text, &end);
    if (end == text) return numbers;
    numbers.push_back(number);
  }
}

ElementsById FindById(pugi::xml_node collada, const char* path) {
  ElementsById elements;
  for (const pugi::xpath_node& found : collada.select_nodes(path)) {
    elements.emplace(found.node().attribute("id").value(), found.node());
  }
  return elements;
}

std::vector<double> SamplerInput(pugi::xml_node sampler, const char* semantic,
                                 const ElementsById& sources) {
  const std::string_view url =
      sampler.find_child_by_attribute("input", "semantic", semantic).attribute("source").value();
  const auto source = sources.find(url.substr(url.starts_with('#') ? 1 : 0));
  return NumbersIn(source == sources.end() ? pugi::xml_node()
                                           : source->second.child("float_array"));
}

double KeysAddedForTurns(pugi::xml_node collada) {
  const ElementsById sources = FindById(collada, "library_animations//source");
  double added = 0;
  for (const pugi::xpath_node& channel : collada.select_nodes("library_animations//channel")) {
    if (!std::string_view(channel.node().attribute("target").value()).ends_with(".ANGLE")) continue;
    const std::vector<double> angles = SamplerInput(SamplerOf(channel.node()), "OUTPUT", sources);
    for (size_t i = 1; i < angles.size(); ++i) {
      const double degrees = std::abs(angles[i] - angles[i - 1]);
      if (degrees >= 180) added += degrees / 90;
    }
  }
  return added;
}

}  // namespace posewire
