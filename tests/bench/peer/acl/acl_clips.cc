#include "tests/bench/peer/acl/acl_clips.h"

#include <acl/compression/compress.h>
#include <acl/compression/track_array.h>
#include <acl/compression/transform_error_metrics.h>
#include <acl/core/ansi_allocator.h>
#include <acl/decompression/decompress.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace posewire::bench {
namespace {

constexpr float kShellMetres = 0.1F;

rtm::qvvf ToAcl(const Transform& bone) {
  const auto vector = [](const Vec3& v) {
    return rtm::vector_cast(rtm::vector_set(v.x, v.y, v.z));
  };
  const Quat& q = bone.rotation;
  return rtm::qvv_set(rtm::quat_normalize(rtm::quat_cast(rtm::quat_set(q.x, q.y, q.z, q.w))),
                      vector(bone.position), vector(bone.scale));
}

// ACL leaves out what stays as in the rest pose, and asks for it here.
struct PoseWriter : acl::track_writer {
  using Mode = acl::default_sub_track_mode;

  static constexpr Mode get_default_rotation_mode() { return Mode::variable; }
  static constexpr Mode get_default_translation_mode() { return Mode::variable; }
  static constexpr Mode get_default_scale_mode() { return Mode::variable; }
  rtm::quatf get_variable_default_rotation(uint32_t bone) const { return rest[bone].rotation; }
  rtm::vector4f get_variable_default_translation(uint32_t bone) const {
    return rest[bone].translation;
  }
  rtm::vector4f get_variable_default_scale(uint32_t bone) const { return rest[bone].scale; }

  void write_rotation(uint32_t bone, rtm::quatf value) const { pose[bone].rotation = value; }
  void write_translation(uint32_t bone, rtm::vector4f value) const {
    pose[bone].translation = value;
  }
  void write_scale(uint32_t bone, rtm::vector4f value) const { pose[bone].scale = value; }

  const rtm::qvvf* rest = nullptr;
  rtm::qvvf* pose = nullptr;
};

// At the clip's own frame rate, which is that of the usual gap between its keys.
uint32_t SampleCount(const SourceClip& clip) {
  std::vector<Time> gaps = clip.Breaks();
  if (gaps.size() < 2) return 1;
  std::adjacent_difference(gaps.begin(), gaps.end(), gaps.begin());
  std::ranges::sort(gaps);
  return static_cast<uint32_t>(std::lround(Ratio(clip.length, gaps[gaps.size() / 2]))) + 1;
}

acl::track_array_qvvf TracksOf(const Skeleton& skeleton, const SourceClip& clip, float precision,
                               acl::iallocator& allocator) {
  const auto samples = SampleCount(clip);
  const auto rate = static_cast<float>(samples > 1 ? (samples - 1) / ToSeconds(clip.length) : 30);
  acl::track_array_qvvf tracks(allocator, skeleton.size());
  for (int bone = 0; bone < skeleton.size(); ++bone) {
    acl::track_desc_transformf description;
    description.default_value = ToAcl(skeleton.rest[bone]);
    description.output_index = bone;
    if (skeleton.parents[bone] != kNoBone) description.parent_index = skeleton.parents[bone];
    description.precision = precision;
    description.shell_distance = kShellMetres;
    tracks[bone] = acl::track_qvvf::make_reserve(description, allocator, samples, rate);
  }
  std::vector<Transform> pose(skeleton.size());
  for (uint32_t sample = 0; sample < samples; ++sample) {
    clip.Sample(skeleton, clip.length * sample / std::max(samples - 1, 1U), pose);
    for (int bone = 0; bone < skeleton.size(); ++bone) tracks[bone][sample] = ToAcl(pose[bone]);
  }
  return tracks;
}

}  // namespace

struct AclClips::Parts {
  acl::ansi_allocator allocator;
  std::vector<acl::compressed_tracks*> clips;
  std::vector<rtm::qvvf> rest;
  std::vector<rtm::qvvf> pose;
};

AclClips::AclClips(const Rig& rig, float precision) : parts_(std::make_unique<Parts>()) {
  for (const Transform& bone : rig.skeleton().rest) parts_->rest.push_back(ToAcl(bone));
  parts_->pose = parts_->rest;
  acl::qvvf_transform_error_metric metric;
  acl::compression_settings settings = acl::get_default_compression_settings();
  settings.error_metric = &metric;
  for (int clip = 0; clip < rig.clip_names().size(); ++clip) {
    acl::output_stats stats;
    acl::compressed_tracks* compressed = nullptr;
    const acl::error_result result = acl::compress_track_list(
        parts_->allocator, TracksOf(rig.skeleton(), rig.clip(clip), precision, parts_->allocator),
        settings, compressed, stats);
    if (result.any()) throw std::runtime_error(result.c_str());
    parts_->clips.push_back(compressed);
  }
}

AclClips::~AclClips() {
  for (acl::compressed_tracks* clip : parts_->clips) {
    parts_->allocator.deallocate(clip, clip->get_size());
  }
}

size_t AclClips::Bytes() const {
  size_t bytes = 0;
  for (const acl::compressed_tracks* clip : parts_->clips) bytes += clip->get_size();
  return bytes;
}

void AclClips::Sample(int clip, Time time) {
  acl::decompression_context<acl::default_transform_decompression_settings> context;
  context.initialize(*parts_->clips[clip]);
  context.seek(static_cast<float>(ToSeconds(time)), acl::sample_rounding_policy::none);
  PoseWriter writer;
  writer.rest = parts_->rest.data();
  writer.pose = parts_->pose.data();
  context.decompress_tracks(writer);
}

std::vector<Transform> AclClips::Pose() const {
  const auto vector = [](rtm::vector4f v) {
    const auto at = [](float number) { return static_cast<double>(number); };
    return Vec3{at(rtm::vector_get_x(v)), at(rtm::vector_get_y(v)), at(rtm::vector_get_z(v))};
  };
  std::vector<Transform> pose;
  for (const rtm::qvvf& bone : parts_->pose) {
    const Vec3 axis = vector(rtm::quat_to_vector(bone.rotation));
    const float w = rtm::quat_get_w(bone.rotation);
    pose.push_back({vector(bone.translation), {axis.x, axis.y, axis.z, w}, vector(bone.scale)});
  }
  return pose;
}

}  // namespace posewire::bench
