#include "core/runtime/graph/compiled_graph.h"

namespace posewire {

const ClipPlayer& CompiledGraph::MainVariant(const Character& character, int player) const {
  int main = player;
  double most = 0;
  ForEachVariant(character, players[player].variants, player, [&](int variant, double weight) {
    if (weight > most) main = variant;
    most = std::max(most, weight);
  });
  return players[main];
}

size_t CompiledGraph::MemoryBytes() const {
  size_t bytes = sizeof(*this) + nodes.capacity() * (sizeof(GraphNode) + sizeof(NodeOutline)) +
                 bone_names.size() * 3 * sizeof(std::string) +
                 layout.values.size() * 2 * sizeof(FieldInfo) +
                 poses.rest.size() * (sizeof(PoseBlock) + poses.masks.size() * sizeof(BlockFloats));
  bytes += poses.clip_constants.capacity() * sizeof(BlockFloats);
  for (const PackedClip& clip : poses.clips) bytes += sizeof(clip) + clip.MemoryBytes();
  for (const std::vector<ClipCurve>& curves : poses.clip_curves) {
    for (const ClipCurve& curve : curves) bytes += curve.curve.keys.size() * sizeof(Curve::Key);
  }
  for (const GraphClip& clip : clips) {
    for (const WarpWindow& warp : clip.warps) {
      bytes += 2 * warp.ground_progress.keys.size() * sizeof(Curve::Key);
    }
  }
  for (const ClockDriver& driver : clock_drivers) {
    if (driver.curve) bytes += driver.curve->keys.size() * sizeof(InverseCurve::Key);
  }
  return bytes;
}

}  // namespace posewire
