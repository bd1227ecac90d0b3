#include "client/import/fbx/mirroring.h"

#include <vector>

namespace posewire {
namespace {

// The signs of the half turn that makes Y and Z positive; all 1 if they are.
Vec3 FlipFor(const Vec3& scale) {
  const double y = scale.y < 0 ? -1 : 1;
  const double z = scale.z < 0 ? -1 : 1;
  return {y * z, y, z};
}

Quat HalfTurnOf(const Vec3& flip) {
  return {(flip.x + 1) / 2, (flip.y + 1) / 2, (flip.z + 1) / 2, 0};
}

void FlipKeys(const Vec3& flip, v1::Track& track) {
  auto& values = *track.mutable_keys()->mutable_values();
  const auto put = [&](int first, std::initializer_list<double> numbers) {
    for (const double number : numbers) values[first++] = static_cast<float>(number);
  };
  for (int i = 0; track.property() == v1::PROPERTY_SCALE && i < values.size(); i += 3) {
    put(i, {values[i] * flip.x, values[i + 1] * flip.y, values[i + 2] * flip.z});
  }
  for (int i = 0; track.property() == v1::PROPERTY_ROTATION && i < values.size(); i += 4) {
    const Quat q = Quat{values[i], values[i + 1], values[i + 2], values[i + 3]} * HalfTurnOf(flip);
    put(i, {q.x, q.y, q.z, q.w});
  }
}

}  // namespace

void MirrorOnlyAlongX(Scene& scene) {
  std::vector<Vec3> flips;
  flips.reserve(scene.nodes.size());
  for (const SceneNode& node : scene.nodes) flips.push_back(FlipFor(node.rest.scale));
  for (const v1::Clip& clip : scene.clips) {
    for (const v1::Track& track : clip.tracks()) {
      const auto& values = track.keys().values();
      Vec3& flip = flips[track.bone()];
      for (int i = 0; track.property() == v1::PROPERTY_SCALE && i < values.size(); i += 3) {
        if (FlipFor({values[i], values[i + 1], values[i + 2]}) != flip) flip = kUnitScale;
      }
    }
  }
  for (size_t bone = 0; bone < flips.size(); ++bone) {
    if (flips[bone] == kUnitScale) continue;
    Transform& rest = scene.nodes[bone].rest;
    rest = {rest.position, rest.rotation * HalfTurnOf(flips[bone]), rest.scale * flips[bone]};
  }
  for (v1::Clip& clip : scene.clips) {
    for (v1::Track& track : *clip.mutable_tracks()) {
      if (flips[track.bone()] != kUnitScale) FlipKeys(flips[track.bone()], track);
    }
  }
}

}  // namespace posewire
