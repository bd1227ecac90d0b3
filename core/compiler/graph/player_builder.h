// Builds the clocks that nodes play clips with.
#pragma once

#include <string>

#include "core/compiler/graph/clip_sets.h"
#include "core/compiler/graph/draft.h"
#include "core/compiler/graph/used_clips.h"

namespace posewire {

class PlayerBuilder {
 public:
  PlayerBuilder(CompiledGraph& graph, Draft& draft, UsedClips& clips, ClipSets& sets)
      : graph_(graph), draft_(draft), clips_(clips), sets_(sets) {}

  // Adds a player, and one for each clip that a set puts in its place. Returns the first. `fields`
  // is building the node, in which `field` names the clip.
  int Add(int node, const std::string& field, PlayerSpec spec, NodeBuilder& fields);

 private:
  int AddOne(int node, const std::string& field, const PlayerSpec& spec, NodeBuilder& fields);
  void JoinSyncGroup(const PlayerSpec& spec, const std::string& prefix, NodeBuilder& fields,
                     ClipPlayer& player);
  std::optional<InverseCurve> InvertCurve(const PlayerSpec& spec, NodeBuilder& fields);

  CompiledGraph& graph_;
  Draft& draft_;

  UsedClips& clips_;
  ClipSets& sets_;
  NameTable sync_groups_;
  size_t inverse_keys_ = 0;
};

// Named groups and each node's own share one table.
inline int GroupNumber(const std::string& name, const std::string& node_id, NameTable& groups) {
  return groups.Intern(name.empty() ? "node " + node_id : "group " + name);
}

}  // namespace posewire
