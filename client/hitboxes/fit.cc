#include "client/hitboxes/fit.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_set>

#include "client/hitboxes/bone_fit.h"
#include "client/hitboxes/rest_skeleton.h"
#include "client/hitboxes/shapes.h"
#include "client/import/common/bones.h"
#include "core/base/messages.h"
#include "core/base/names.h"

namespace posewire {
namespace {

constexpr size_t kSamples = 40'000;
// A bone with less of the surface gives it to its parent. A hand has more, and a finger less.
constexpr size_t kFewestSamples = kSamples / 105;

// A mesh in the rest pose.
struct Skin {
  const Mesh* mesh = nullptr;
  std::vector<Vec3> positions;
};

Skin PoseAtRest(const Mesh& mesh, const RestSkeleton& bones) {
  std::vector<Affine> to_model;
  to_model.reserve(mesh.joints.size());
  for (const Mesh::Joint& joint : mesh.joints) {
    to_model.push_back(bones[joint.bone].to_model * joint.to_bone);
  }
  Skin skin{&mesh};
  for (const Mesh::Vertex& vertex : mesh.vertices) {
    Vec3& position = skin.positions.emplace_back();
    for (const auto& [joint, weight] : vertex.influences) {
      position = position + TransformPoint(to_model[joint], vertex.position) * weight;
    }
  }
  return skin;
}

using Triangle = std::array<uint32_t, 3>;

double AreaOf(const Skin& skin, const Triangle& triangle) {
  const Vec3& corner = skin.positions[triangle[0]];
  return Length(Cross(skin.positions[triangle[1]] - corner, skin.positions[triangle[2]] - corner)) /
         2;
}

// Adds the `index`th point of an evenly spread sequence, on the triangle, to its heaviest bone.
void AddSample(const Skin& skin, const Triangle& triangle, double index,
               std::vector<std::vector<Vec3>>& points) {
  const double u = std::fmod(index * 0.7548776662466927, 1);
  const double v = std::fmod(index * 0.5698402909980532, 1);
  const std::array shares =
      u + v < 1 ? std::array{u, v, 1 - u - v} : std::array{1 - u, 1 - v, u + v - 1};
  Vec3 point;
  std::map<int, double> weights;
  for (size_t corner = 0; corner < 3; ++corner) {
    point = point + skin.positions[triangle[corner]] * shares[corner];
    for (const auto& [joint, weight] : skin.mesh->vertices[triangle[corner]].influences) {
      weights[skin.mesh->joints[joint].bone] += weight * shares[corner];
    }
  }
  const auto heaviest =
      std::ranges::max_element(weights, {}, [](const auto& w) { return w.second; });
  points[heaviest->first].push_back(point);
}

// For each bone, points in model space. They go by area, so dense parts of a mesh count no extra.
std::vector<std::vector<Vec3>> SampleSurface(std::span<const Skin> skins, size_t bone_count) {
  double total = 0;
  for (const Skin& skin : skins) {
    for (const Triangle& triangle : skin.mesh->triangles) total += AreaOf(skin, triangle);
  }
  std::vector<std::vector<Vec3>> points(bone_count);
  if (!(total > 0) || !std::isfinite(total)) return points;
  double due = 0;
  size_t taken = 0;
  for (const Skin& skin : skins) {
    for (const Triangle& triangle : skin.mesh->triangles) {
      due += AreaOf(skin, triangle) / total * kSamples;
      while (static_cast<double>(taken) < due) {
        AddSample(skin, triangle, static_cast<double>(++taken), points);
      }
    }
  }
  return points;
}

std::vector<v1::Hitbox> FitToMeshes(const RestSkeleton& bones, std::span<const Mesh> meshes) {
  const bool all_rigid = std::ranges::all_of(meshes, &Mesh::rigid);
  std::vector<Skin> skins;
  for (const Mesh& mesh : meshes) {
    if (all_rigid || !mesh.rigid) skins.push_back(PoseAtRest(mesh, bones));
  }
  std::vector<std::vector<Vec3>> points = SampleSurface(skins, bones.size());

  std::vector<v1::Hitbox> hitboxes;
  for (size_t i = bones.size(); i-- > 0;) {
    const std::optional<Affine> into_bone = Inverse(bones[i].to_model);
    if (points[i].size() >= kFewestSamples && into_bone) {
      for (Vec3& point : points[i]) point = TransformPoint(*into_bone, point);
      hitboxes.emplace_back().set_bone(bones[i].name);
      FitShape(points[i], hitboxes.back());
    } else if (const auto parent = bones[i].parent) {
      points[*parent].insert(points[*parent].end(), points[i].begin(), points[i].end());
    }
  }
  std::ranges::reverse(hitboxes);
  return hitboxes;
}

// On a bone that is scaled to almost nothing, a shape's own lengths can be more than a graph takes.
std::vector<v1::Hitbox> WithoutOutOfRange(std::vector<v1::Hitbox> hitboxes) {
  std::erase_if(hitboxes, [](const v1::Hitbox& hitbox) {
    const auto fits = [](const v1::Vec3* v) { return CheckVector("", *v).ok(); };
    const std::array vectors = {&hitbox.sphere().center(), &hitbox.capsule().a(),
                                &hitbox.capsule().b(), &hitbox.box().center(),
                                &hitbox.box().half_extents()};
    const float radius = hitbox.sphere().radius() + hitbox.capsule().radius();
    return !std::ranges::all_of(vectors, fits) || !(radius <= kLargestCoordinate);
  });
  return hitboxes;
}

// Without what rigging tools put in front: a namespace, or Rigify's mark for a deforming bone.
std::string PlainName(const std::string& bone) {
  std::string name(BareBoneName(bone));
  if (name.starts_with("DEF-")) name.erase(0, 4);
  return name.empty() ? bone : name;
}

}  // namespace

HitboxProposal FitHitboxes(const v1::Rig& rig, std::span<const Mesh> meshes) {
  const RestSkeleton bones = AtRest(rig);
  HitboxProposal proposal{WithoutOutOfRange(FitToMeshes(bones, meshes))};
  proposal.fitted_to_mesh = !proposal.hitboxes.empty();
  if (!proposal.fitted_to_mesh) proposal.hitboxes = WithoutOutOfRange(FitToBones(bones));
  std::unordered_set<std::string> taken;
  for (v1::Hitbox& hitbox : proposal.hitboxes) {
    hitbox.set_name(TakeName(PlainName(hitbox.bone()), taken));
  }
  return proposal;
}

}  // namespace posewire
