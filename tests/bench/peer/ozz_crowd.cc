#include "tests/bench/peer/ozz_crowd.h"

#include <ozz/animation/runtime/blending_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>

#include <cmath>

namespace posewire::bench {
namespace {

float DetailOf(const v1::Inspection::Child& child, const std::string& name) {
  return std::stof(
      std::ranges::find(child.details(), name, &v1::Inspection::Detail::name)->value());
}

}  // namespace

OzzCrowd::OzzCrowd(const OzzRig& rig, WorkloadKind kind, const Crowd& model)
    : rig_(rig), rewinds_(kind == WorkloadKind::kRewind), blended_(rig.skeleton->num_soa_joints()) {
  const int joints = rig.skeleton->num_joints();
  sampled_.fill(blended_);
  for (const uint64_t id : model.session().character_ids()) {
    std::vector<Track>& tracks = characters_.emplace_back();
    const v1::Inspection inspection = model.session().Inspect(id).value();
    for (const v1::Inspection::Node& node : inspection.nodes()) {
      for (const v1::Inspection::Child& child : node.children()) {
        if (child.clip().empty()) continue;
        tracks.push_back({DetailOf(child, "time"), DetailOf(child, "rate"),
                          static_cast<float>(child.weight()),
                          std::make_unique<ozz::animation::SamplingJob::Context>(joints)});
      }
    }
  }
  models_.resize(characters_.size() * joints);
}

void OzzCrowd::Step(float seconds) {
  const size_t joints = rig_.skeleton->num_joints();
  const float back = rewinds_ && seconds > 0 ? static_cast<float>(random_() % 60 + 1) * seconds : 0;
  for (size_t character = 0; character < characters_.size(); ++character) {
    std::vector<Track>& tracks = characters_[character];
    for (size_t i = 0; i < tracks.size(); ++i) {
      Track& track = tracks[i];
      const float duration = rig_.clips[i]->duration();
      track.seconds += seconds * track.rate;
      if (track.seconds >= duration) track.seconds -= duration;
      const float laps = (track.seconds - back * track.rate) / duration;
      ozz::animation::SamplingJob sampling;
      sampling.animation = rig_.clips[i].get();
      sampling.context = track.context.get();
      sampling.ratio = laps - std::floor(laps);
      sampling.output = ozz::make_span(tracks.size() == 1 ? blended_ : sampled_[i]);
      sampling.Run();
    }
    if (tracks.size() > 1) Blend(tracks);
    ozz::animation::LocalToModelJob to_model;
    to_model.skeleton = rig_.skeleton.get();
    to_model.input = ozz::make_span(blended_);
    to_model.output = {&models_[character * joints], joints};
    to_model.Run();
  }
}

Vec3 OzzCrowd::BonePosition(size_t character, int bone) const {
  const ozz::math::SimdFloat4 p =
      models_[character * rig_.joints.size() + rig_.joints[bone]].cols[3];
  return {ozz::math::GetX(p), ozz::math::GetY(p), ozz::math::GetZ(p)};
}

void OzzCrowd::Blend(const std::vector<Track>& tracks) {
  std::array<ozz::animation::BlendingJob::Layer, 5> layers;
  for (size_t i = 0; i < layers.size(); ++i) {
    layers[i].transform = ozz::make_span(sampled_[i]);
    layers[i].weight = i == 4 ? static_cast<float>(kAdditiveWeight) : tracks[i].weight;
    if (i < 4)
      layers[i].joint_weights = ozz::make_span(i < 3 ? rig_.base_weights : rig_.layer_weights);
  }
  ozz::animation::BlendingJob blending;
  blending.layers = {layers.data(), 4};
  blending.additive_layers = {&layers[4], 1};
  blending.rest_pose = rig_.skeleton->joint_rest_poses();
  blending.output = ozz::make_span(blended_);
  blending.Run();
}

}  // namespace posewire::bench
