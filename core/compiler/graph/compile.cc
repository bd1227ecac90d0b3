#include "core/compiler/graph/compile.h"

#include <algorithm>
#include <utility>

#include "core/base/messages.h"
#include "core/compiler/graph/body.h"
#include "core/compiler/graph/character_fields.h"
#include "core/compiler/graph/graph_builder.h"
#include "core/compiler/graph/hitbox_measures.h"
#include "core/compiler/graph/link.h"
#include "core/compiler/graph/list_sizes.h"
#include "core/compiler/graph/montages.h"
#include "core/compiler/graph/motion_measures.h"
#include "core/compiler/graph/sync_groups.h"

namespace posewire {
namespace {

// Bones that coarse LODs keep come first, among them those that hits and controls need, and
// among those the most animated.
BoneLayout LayOutBones(const Skeleton& skeleton, const CompiledGraph& graph, const Draft& draft,
                       const UsedClips& clips) {
  std::vector<bool> needed(skeleton.size());
  for (const Hitbox& hitbox : graph.hitboxes) needed[hitbox.bone] = true;
  for (const Socket& socket : graph.sockets) needed[socket.bone] = true;
  for (const int bone : draft.control_bones) needed[bone] = true;
  MarkAncestors(skeleton, needed);

  std::vector<int> ranks = clips.Activity().Ranks();
  for (int bone = 0; bone < skeleton.size(); ++bone) {
    if (!needed[bone]) ranks[bone] += BoneActivity::kRanks;
  }
  for (const std::vector<int>& kept : graph.lod_bones) {
    for (const int bone : kept) ranks[bone] -= 2 * BoneActivity::kRanks;
  }
  return {skeleton, ranks};
}

// Everything in the pose assets that depends on the bone layout, but for the clips.
void LayOutPoses(const Skeleton& skeleton, const Draft& draft, const UsedClips& clips,
                 CompiledGraph& graph) {
  PoseAssets& poses = graph.poses;
  poses.layout = LayOutBones(skeleton, graph, draft, clips);
  poses.SetRest(skeleton.rest);
  const std::vector<bool> leaves = FindLeaves(skeleton);
  for (int bone = 0; bone < skeleton.size(); ++bone) {
    poses.scale_kind =
        std::max(poses.scale_kind, ScaleKindOf(skeleton.rest[bone].scale, leaves[bone]));
  }
  for (const std::vector<int>& kept : graph.lod_bones) {
    poses.lod_slots.push_back(static_cast<int>(kept.size()));
  }
  for (const int bone : draft.control_bones) {
    poses.control_slots = std::max(poses.control_slots, poses.layout.slots[bone] + 1);
  }
  for (const int bone : draft.moved_bones) {
    poses.control_moved_slots = std::max(poses.control_moved_slots, poses.layout.slots[bone] + 1);
  }
  for (const PendingMask& mask : draft.masks) {
    poses.masks.emplace_back(poses.layout, mask.weights, mask.in_model_space);
  }
}

}  // namespace

absl::StatusOr<GraphHandle> CompileGraph(const v1::Graph& graph, const Rig& rig, std::string id,
                                         const CompileMonitor& monitor) {
  Problems problems;
  if (!problems.Check(CheckKnownFieldsDeeply(graph)) || !problems.Check(CheckListSizes(graph))) {
    return problems.ToStatus();
  }

  auto compiled = std::make_shared<CompiledGraph>(std::move(id));
  compiled->rig_id = rig.id();
  compiled->bone_names = rig.bone_names();
  AddCharacterFields(*compiled);

  Draft draft;
  ProbeLinker probes(*compiled, problems);
  Symbols symbols(graph, probes, *compiled, problems);
  ClipCatalog catalog(graph, rig, compiled->window_names, problems);
  UsedClips clips(catalog, *compiled, problems);
  ClipSets sets(graph, catalog, symbols, *compiled, problems);
  CompileBody(graph, rig.skeleton(), symbols, *compiled, problems);
  GraphBuilder(rig, *compiled, draft, problems, clips, sets, symbols).Build(graph);
  CompileMontages(graph, draft, clips, sets, symbols, *compiled, problems);
  clips.CollectCurves();
  probes.Link();
  AlignSyncGroups(draft, clips, *compiled, problems);
  LinkNodes(draft, *compiled, problems);
  if (problems.any()) return problems.ToStatus();

  clips.WarnOfUnusedNotes();
  sets.WarnOfUnused();
  LayOutPoses(rig.skeleton(), draft, clips, *compiled);
  POSEWIRE_RETURN_IF_ERROR(clips.Pack(monitor));
  if (problems.any()) return problems.ToStatus();
  MeasureHitboxes(*compiled);
  MeasureRootMotion(*compiled);
  compiled->warnings = problems.warnings();
  return compiled;
}

}  // namespace posewire
