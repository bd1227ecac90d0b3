// The keys of a Collada file's channels, to learn what assimp will make of them.
#pragma once

#include <map>
#include <pugixml.hpp>
#include <string_view>
#include <vector>

namespace posewire {

using ElementsById = std::map<std::string_view, pugi::xml_node>;

// The elements that the XPath finds.
ElementsById FindById(pugi::xml_node collada, const char* path);

// Those of its text, up to the first word that is no number.
std::vector<double> NumbersIn(pugi::xml_node element);

// `semantic` is INPUT for the times, or OUTPUT for the values. Empty if there is no such source.
std::vector<double> SamplerInput(pugi::xml_node sampler, const char* semantic,
                                 const ElementsById& sources);

// The keys that assimp will add: one for each quarter turn between two that are half a turn apart.
double KeysAddedForTurns(pugi::xml_node collada);

}  // namespace posewire
