// The demo character, and the example files that go with it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace posewire {

inline constexpr std::string_view kDemoAssetName = "hero.glb";
inline constexpr std::string_view kDemoGraphName = "hero.yaml";
inline constexpr std::string_view kDemoScenarioName = "duel.yaml";

// A .glb of a skinned swordsman, 1.8 m tall and facing +Z, with the clips idle, walk, run, jump,
// attack, flinch and aim, and the still poses aim_up, aim_down, aim_left and aim_right. The bytes
// are the same on every machine.
std::string DemoCharacterGlb();

struct DemoFile {
  std::string name;
  std::string contents;
};

// The character, its graph and a scenario, under the names above. They belong in one folder.
std::vector<DemoFile> DemoFiles();

// More clips, a graph with every feature, and a scenario. They belong in a folder within that one.
std::vector<DemoFile> TourFiles();

}  // namespace posewire
