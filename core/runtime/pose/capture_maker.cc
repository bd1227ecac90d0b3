#include "core/runtime/pose/capture_maker.h"

#include <utility>

namespace posewire {

CaptureHandle CaptureMaker::FromRecipe(const PoseAssets& assets, const Recipe& recipe) {
  std::shared_ptr<Capture> capture = pool_.Acquire(assets);
  runner_.Run(assets, recipe, assets.everything(), capture->pose.data());
  for (int id = 0; id < assets.curve_count; ++id) {
    if (const auto value = curves_.Evaluate(assets, recipe, id)) {
      capture->curves[id] = static_cast<float>(*value);
    }
  }
  Seal(assets, *capture);
  capture->origin.SetRecipe(recipe);
  return capture;
}

CaptureMaker::Velocity CaptureMaker::FromChange(const PoseAssets& assets, const Capture& before,
                                                const Capture& now) {
  std::shared_ptr<Capture> velocity = pool_.Acquire(assets);
  const double seconds =
      MeasureVelocity(assets, before, now, ToSeconds(kVelocityInterval), *velocity);
  velocity->origin.SetVelocity(before.origin, now.origin);
  return {std::move(velocity), seconds};
}

}  // namespace posewire
