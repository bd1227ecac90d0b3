// Builds the node `blend_space`.
#include "core/base/messages.h"
#include "core/compiler/nodes/nodes.h"
#include "core/compiler/nodes/sample_points.h"

namespace posewire {
namespace {

using Coordinate = double Point2::*;

// The first place on an axis whose samples span the whole of the other one. The space is cut open
// there, so that both sides of the cut give the same weights.
std::optional<double> FindSeam(const std::vector<Point2>& points, Coordinate axis,
                               Coordinate other) {
  const auto [low, high] = std::ranges::minmax(points, {}, other);
  for (const Point2& point : points) {
    const auto opposite = [&, top = high.*other](const Point2& p) {
      return p.*axis == point.*axis && p.*other == top;
    };
    if (point.*other == low.*other && std::ranges::any_of(points, opposite)) return point.*axis;
  }
  return std::nullopt;
}

// Lays an angle's points out over one turn, and repeats those at its start at its end. Returns
// where it starts.
double Unroll(const char* field, Coordinate axis, Coordinate other, std::vector<Point2>& points,
              NodeBuilder& builder, BlendSpaceNode& node) {
  const auto [low, high] = std::ranges::minmax(points, {}, axis);
  if (high.*axis - low.*axis > 360) {
    builder.Fail(field, "is an angle, so its samples may span at most 360 degrees");
  }
  if (high.*axis - low.*axis >= 360) return low.*axis;
  const std::optional<double> seam = FindSeam(points, axis, other);
  if (!seam) {
    builder.Fail(
        field, "is an angle, so at one angle there must be samples at both ends of the other axis");
    return 0;
  }
  for (size_t i = 0, given = points.size(); i < given; ++i) {
    if (points[i].*axis < *seam) points[i].*axis += 360;
    if (points[i].*axis != *seam) continue;
    Point2 turned = points[i];
    turned.*axis += 360;
    points.push_back(turned);
    node.samples.push_back(int{node.samples[i]});
  }
  return *seam;
}

}  // namespace

void BuildNode(const v1::BlendSpaceNode& message, NodeBuilder& builder, BlendSpaceNode& node) {
  node.x.value = builder.Number("x", message.x(), std::nullopt);
  node.y.value = builder.Number("y", message.y(), 0);
  node.rate = builder.Number("rate", message.rate(), 1);
  std::vector<Point2> points;
  for (const v1::BlendSpaceNode::Sample& sample : message.samples()) {
    const std::string path = ItemPath("samples", points.size());
    node.samples.push_back(static_cast<int>(points.size()));
    points.push_back({sample.x(), sample.y()});
    if (sample.y() != 0 && !message.has_y()) {
      builder.Fail(path + ".y", "needs the blend space to have a `y` value too");
    }
    node.rates.push_back(sample.has_rate() ? sample.rate() : 1);
    builder.Check(CheckPositive("rate", node.rates.back(), kFastestRate), path);
    if (const std::optional<int> clip = builder.Clip(path + ".clip", sample.clip())) {
      builder.AddPlayer(
          path + ".clip",
          {.clip = *clip, .sync_group = message.sync_group(), .synced_within_node = true});
    }
  }

  std::optional<BlendField> field = BuildBlendField(points, "x", "y", builder);
  if (field && builder.IsAngle(message.x())) {
    node.x.seam = Unroll("x", &Point2::x, &Point2::y, points, builder, node);
  }
  if (field && builder.IsAngle(message.y())) {
    node.y.seam = Unroll("y", &Point2::y, &Point2::x, points, builder, node);
  }
  if (node.x.seam || node.y.seam) field = BuildBlendField(points, "x", "y", builder);
  node.field = field.value_or(BlendField());
}

}  // namespace posewire
