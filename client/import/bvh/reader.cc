#include "client/import/bvh/reader.h"

#include <array>
#include <string>
#include <vector>

#include "absl/strings/str_replace.h"
#include "client/import/bvh/frames.h"
#include "client/import/bvh/hierarchy.h"
#include "client/import/common/baking.h"
#include "client/import/common/file.h"
#include "core/base/status.h"
#include "core/runtime/math/portable.h"

namespace posewire {
namespace {

// A position replaces that part of the joint's offset. Turns compose in the channels' order.
void ApplyChannel(const BvhChannel& channel, double value, Transform& local) {
  const auto component = std::array{&Vec3::x, &Vec3::y, &Vec3::z}[channel.axis];
  if (channel.property == v1::PROPERTY_ROTATION) {
    Vec3 axis;
    axis.*component = 1;
    local.rotation = local.rotation * AboutAxis(axis, value * kRadiansPerDegree);
  } else {
    // Named first, since g++ 12 would assign to a copy of the conditional's result.
    Vec3& vector = channel.property == v1::PROPERTY_POSITION ? local.position : local.scale;
    vector.*component = value;
  }
}

absl::Status AddTake(const std::vector<BvhChannel>& channels, const BvhFrames& frames,
                     Scene& scene) {
  const auto time_of = [&](size_t frame) { return static_cast<double>(frame) * frames.seconds; };
  // The format has no name for its one clip.
  POSEWIRE_ASSIGN_OR_RETURN(v1::Clip* const clip,
                            AddClip("", {.end = time_of(frames.count - 1)}, scene));
  std::vector<TransformKey> keys(frames.count);
  for (size_t first = 0, last = 0; first < channels.size(); first = last) {
    const int node = channels[first].node;
    while (last < channels.size() && channels[last].node == node) ++last;
    for (size_t frame = 0; frame < frames.count; ++frame) {
      keys[frame] = {time_of(frame), scene.nodes[node].rest};
      for (size_t i = first; i < last; ++i) {
        ApplyChannel(channels[i], frames.values[frame * channels.size() + i], keys[frame].value);
      }
    }
    AddTracks(node, keys, *clip);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Scene> ReadBvh(const AssetFile& file) {
  POSEWIRE_ASSIGN_OR_RETURN(std::string decoded, DecodeAssetText(file.bytes));
  absl::StrReplaceAll({{"\u00A0", " "}}, &decoded);
  std::string_view text = decoded;
  Scene scene{.keep_every_node = true, .metres_per_unit = std::nullopt};
  POSEWIRE_ASSIGN_OR_RETURN(const std::vector<BvhChannel> channels, ReadBvhHierarchy(text, scene));
  POSEWIRE_ASSIGN_OR_RETURN(const BvhFrames frames,
                            ReadBvhFrames(text, channels.size(), scene.warnings));
  if (frames.count > 0) POSEWIRE_RETURN_IF_ERROR(AddTake(channels, frames, scene));
  return scene;
}

}  // namespace posewire
