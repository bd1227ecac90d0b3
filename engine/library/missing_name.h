// The message for a name that an ordered map lacks, in a time that does not grow with the map.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/names.h"

namespace posewire {

// As UnknownName(). In a map of over `most` keys, it suggests only from that many, which begin
// where the name would sort without its last two characters.
template <typename Map>
std::string MissingName(std::string_view noun, const std::string& name, const Map& map,
                        size_t most) {
  const bool all = map.size() <= most;
  const std::string stem = all ? "" : name.substr(0, std::max<size_t>(name.size(), 2) - 2);
  std::vector<std::string> names;
  for (auto item = map.lower_bound(stem); item != map.end() && names.size() < most; ++item) {
    names.push_back(item->first);
  }
  const std::string message = UnknownName(noun, name, names);
  // Without a suggestion it lists the candidates, as if there were no others.
  return all || message.find("; did you mean ") != std::string::npos
             ? message
             : "no " + std::string(noun) + " " + Quoted(name);
}

}  // namespace posewire
