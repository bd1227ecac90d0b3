#include "client/demo/clips.h"

#include <cmath>

#include "client/demo/motion.h"

namespace posewire::demo {
namespace {

Clip Sampled(std::string name, Stance (*motion)(double), double length) {
  Clip clip{std::move(name)};
  const int last = static_cast<int>(std::round(length * kFramesPerSecond));
  for (int frame = 0; frame <= last; ++frame) {
    clip.frames.push_back(Solve(motion(length * frame / last)));
  }
  return clip;
}

Clip AimedAt(std::string name, const Turn& aim) {
  Stance stance = Aiming(0);
  stance.aim = aim;
  return {std::move(name), {Solve(stance)}};
}

}  // namespace

std::vector<Clip> Clips() {
  return {
      Sampled("idle", Idle, kIdleLength),       Sampled("walk", Walk, kWalkLength),
      Sampled("run", Run, kRunLength),          Sampled("jump", Jump, kJumpLength),
      Sampled("attack", Attack, kAttackLength), Sampled("flinch", Flinch, kFlinchLength),
      Sampled("aim", Aiming, kAimLength),       AimedAt("aim_up", {.pitch = -45}),
      AimedAt("aim_down", {.pitch = 45}),       AimedAt("aim_left", {.yaw = 60}),
      AimedAt("aim_right", {.yaw = -60}),
  };
}

std::vector<Clip> TourClips() {
  return {
      Sampled("start", StartWalking, kStartLength),
      Sampled("start_back", StartBacking, kStartLength),
      Sampled("stop", StopWalking, kStopLength),
      Sampled("turn_left", TurnLeft, kTurnLength),
      Sampled("vault", Vault, kVaultLength),
      Sampled("duck", Duck, kDuckLength),
      Sampled("block", Block, kBlockLength),
      Sampled("on_guard", OnGuard, kIdleLength),
      Sampled("look_around", LookAround, kFidgetLength),
      Sampled("stretch", Stretch, kFidgetLength),
  };
}

}  // namespace posewire::demo
