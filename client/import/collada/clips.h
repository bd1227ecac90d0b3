// assimp ignores a Collada file's clips, and groups its channels by rules of its own. So the
// animations are first rewritten as one for each clip, in a form that it leaves alone.
#pragma once

#include <optional>
#include <pugixml.hpp>
#include <string>
#include <vector>

namespace posewire {

// A last node that is added to the scene, and that every rewritten animation moves. assimp merges
// animations that each move only one node.
inline constexpr const char* kColladaFiller = "$PosewireFiller$";

struct ColladaClip {
  // Empty for the one clip of a file that names none.
  std::string name;
  // Its stretch of its animations, in seconds.
  double start = 0;
  std::optional<double> end;
};

std::string NameOrId(pugi::xml_node element);

// Null if the channel's animation has none of that id.
pugi::xml_node SamplerOf(pugi::xml_node channel);

// Rewrites the COLLADA element, and gives its animations' clips in order. If there are none, no
// filler has been added.
std::vector<ColladaClip> RegroupAnimations(pugi::xml_node collada,
                                           std::vector<std::string>& warnings);

}  // namespace posewire
