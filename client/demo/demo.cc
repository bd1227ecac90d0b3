#include "client/demo/demo.h"

#include <demo_examples.h>

#include "client/demo/glb.h"

namespace posewire {

std::string DemoCharacterGlb() {
  return demo::WriteGlb(demo::Body(), demo::Sword(), demo::Clips());
}

std::vector<DemoFile> DemoFiles() {
  return {{std::string(kDemoAssetName), DemoCharacterGlb()},
          {std::string(kDemoGraphName), demo::kGraphText},
          {std::string(kDemoScenarioName), demo::kScenarioText}};
}

std::vector<DemoFile> TourFiles() {
  return {{"moves.glb", demo::WriteGlb(demo::Body(), demo::Sword(), demo::TourClips())},
          {"locomotion.yaml", demo::kLocomotionText},
          {"character.yaml", demo::kCharacterText},
          {"tour.yaml", demo::kTourText}};
}

}  // namespace posewire
