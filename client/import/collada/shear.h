// assimp takes each animated matrix apart into position, rotation and scale, which drops shear.
#pragma once

#include <pugixml.hpp>
#include <string>
#include <vector>

namespace posewire {

// The names of the nodes whose matrix has shear at some key. `collada` has been through
// RegroupAnimations.
std::vector<std::string> NodesAnimatedWithShear(pugi::xml_node collada);

}  // namespace posewire
