#include "client/import/collada/nodes.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "core/runtime/math/decompose.h"
#include "core/runtime/math/portable.h"

namespace posewire {
namespace {

constexpr int kDeepestNode = 1000;
// The work of keeping one node or one of its transforms.
constexpr double kElementCost = 100;

// It looks along its -Z.
Affine LookAt(const Vec3& eye, const Vec3& interest, const Vec3& up) {
  const Vec3 z = NormalizedOr(eye - interest, {0, 0, 1});
  const Vec3 x = NormalizedOr(Cross(up, z), Perpendicular(z));
  return {x, Cross(z, x), z, eye};
}

// RenderMan's: points slide along `along`, so far that `turned` turns toward it by the angle.
Affine Skew(double degrees, const Vec3& turned, const Vec3& along) {
  const Vec3 slide = NormalizedOr(along, {});
  const Vec3 across = Across(turned, slide);
  if (degrees == 0 || !(Length(across) > 0)) return {};
  const double before = Atan2(Dot(turned, slide), Length(across));
  const double after = before + degrees * kRadiansPerDegree;
  const Vec3 rate = across / Length(across) * (Sin(after) / Cos(after) - Sin(before) / Cos(before));
  return {Vec3{1, 0, 0} + slide * rate.x,
          Vec3{0, 1, 0} + slide * rate.y,
          Vec3{0, 0, 1} + slide * rate.z,
          {}};
}

class NodeReader {
 public:
  NodeReader(ColladaDocument& document, Scene& scene) : document_(document), scene_(scene) {}

  absl::StatusOr<std::vector<ColladaNode>> Read() && {
    const pugi::xml_node root = document_.root();
    pugi::xml_node top =
        document_.Find("visual_scene",
                       root.child("scene").child("instance_visual_scene").attribute("url").value());
    if (top.empty()) top = root.child("library_visual_scenes").child("visual_scene");
    POSEWIRE_RETURN_IF_ERROR(AddChildren(top, kNoNode, 0));
    return std::move(nodes_);
  }

 private:
  absl::Status AddChildren(pugi::xml_node xml, int parent, int depth) {
    if (depth > kDeepestNode) {
      return BadAsset(
          "the file is damaged: a node holds an instance of itself, or nests too deeply");
    }
    for (const pugi::xml_node child : document_.Children(xml, "node")) {
      POSEWIRE_RETURN_IF_ERROR(AddNode(child, parent, depth));
    }
    for (const pugi::xml_node instance : document_.Children(xml, "instance_node")) {
      const std::string_view url = instance.attribute("url").value();
      if (const pugi::xml_node shown = document_.Find("node", url); !shown.empty()) {
        POSEWIRE_RETURN_IF_ERROR(AddNode(shown, parent, depth));
      } else {
        return BadAsset("it has an instance of the node " + Quoted(url) +
                        ", which is not in the file; export it with its references");
      }
    }
    return document_.budget().Require(0);
  }

  absl::Status AddNode(pugi::xml_node xml, int parent, int depth) {
    ColladaNode node{xml};
    std::string name = NameOrId(xml);
    for (const pugi::xml_node child : document_.Children(xml)) {
      const size_t size = TransformSize(child.name());
      if (size == 0) continue;
      const std::vector<double> numbers = document_.NumbersIn(child);
      POSEWIRE_RETURN_IF_ERROR(document_.budget().Require(kElementCost));
      if (numbers.size() != size ||
          std::ranges::any_of(numbers, [](double x) { return std::isnan(x); })) {
        return BadAsset(absl::StrCat("the ", child.name(), " of node ", Quoted(name), " must have ",
                                     size, " finite numbers"));
      }
      ColladaNode::Element& element = node.transforms.emplace_back(ColladaNode::Element{child});
      std::ranges::copy(numbers, element.numbers.begin());
      node.rest = node.rest * MatrixOfTransform(child.name(), element.numbers);
    }
    POSEWIRE_RETURN_IF_ERROR(document_.budget().Require(kElementCost + std::ssize(name)));
    scene_.nodes.push_back({.name = std::move(name),
                            .parent = parent,
                            .rest = Decompose(node.rest),
                            .joint = std::string_view(xml.attribute("type").value()) == "JOINT"});
    nodes_.push_back(std::move(node));
    return AddChildren(xml, static_cast<int>(nodes_.size()) - 1, depth + 1);
  }

  ColladaDocument& document_;
  Scene& scene_;
  std::vector<ColladaNode> nodes_;
};

}  // namespace

size_t TransformSize(std::string_view kind) {
  if (kind == "translate" || kind == "scale") return 3;
  if (kind == "rotate") return 4;
  if (kind == "skew") return 7;
  if (kind == "lookat") return 9;
  return kind == "matrix" ? 16 : 0;
}

Affine MatrixOfTransform(std::string_view kind, const TransformNumbers& numbers) {
  const auto vector = [&](size_t first, size_t step = 1) {
    return Vec3{numbers[first], numbers[first + step], numbers[first + 2 * step]};
  };
  if (kind == "matrix") return {vector(0, 4), vector(1, 4), vector(2, 4), vector(3, 4)};
  if (kind == "translate") return {.position = vector(0)};
  if (kind == "scale") return ToAffine({.scale = vector(0)});
  if (kind == "lookat") return LookAt(vector(0), vector(3), vector(6));
  if (kind == "skew") return Skew(numbers[0], vector(1), vector(4));
  const Vec3 axis = NormalizedOr(vector(0), {});
  if (axis == Vec3{}) return {};
  return ToAffine({.rotation = AboutAxis(axis, numbers[3] * kRadiansPerDegree)});
}

absl::StatusOr<std::vector<ColladaNode>> ReadColladaNodes(ColladaDocument& document, Scene& scene) {
  return NodeReader(document, scene).Read();
}

}  // namespace posewire
