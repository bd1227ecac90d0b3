// The serialised form of a rig or a graph, by its id.
#pragma once

#include <functional>
#include <string>

namespace posewire {

struct Content {
  std::string id;
  // Copies them, so it is called only by a receiver that lacks them, and before that returns.
  std::function<std::string()> bytes;
};

}  // namespace posewire
