// A crowd posed by ozz. It does the pose work alone: it has no commands, graph or history.
#pragma once

#include <ozz/animation/runtime/sampling_job.h>
#include <ozz/base/maths/soa_transform.h>

#include <memory>
#include <random>

#include "client/bench/crowd.h"
#include "tests/bench/peer/ozz_rig.h"

namespace posewire::bench {

// Each character keeps a sampling context per clip, as ozz intends. Local poses are shared scratch
// space.
class OzzCrowd {
 public:
  // Takes each character's clip times, rates and weights from Posewire's crowd.
  OzzCrowd(const OzzRig& rig, WorkloadKind kind, const Crowd& model);

  // Moves every clock on by `seconds`, or for a rewind to a random time up to a second back, and
  // writes every character's model-space matrices.
  void Step(float seconds);

  Vec3 BonePosition(size_t character, int bone) const;

 private:
  struct Track {
    float seconds = 0;
    float rate = 0;
    float weight = 0;
    std::unique_ptr<ozz::animation::SamplingJob::Context> context;
  };

  void Blend(const std::vector<Track>& tracks);

  const OzzRig& rig_;
  bool rewinds_;
  std::minstd_rand random_;
  std::vector<std::vector<Track>> characters_;
  std::array<ozz::vector<ozz::math::SoaTransform>, 5> sampled_;
  ozz::vector<ozz::math::SoaTransform> blended_;
  ozz::vector<ozz::math::Float4x4> models_;
};

}  // namespace posewire::bench
