// Fills a graph's clips with those that it plays, and at last packs them.
#pragma once

#include <functional>
#include <vector>

#include <map>
#include "core/compiler/clip/bone_activity.h"
#include "core/compiler/graph/clip_catalog.h"
#include "core/compiler/graph/compile.h"

namespace posewire {

class UsedClips {
 public:
  UsedClips(ClipCatalog& catalog, CompiledGraph& graph, Problems& problems)
      : catalog_(catalog), rig_(catalog.rig()), graph_(graph), problems_(problems) {}

  ClipCatalog& catalog() const { return catalog_; }

  // Each returns the clip's index in the graph.
  std::optional<int> Use(std::string_view field, const std::string& name);
  // The same for what a set plays in place of a clip from Use().
  int UseInPlaceOf(int original, const ClipReplacement& replacement);
  int AddModelSpaceDifference(const std::string& name, StillFrame pose, StillFrame reference);

  // Of a clip from Use(), in order of time.
  const std::vector<Marker>& markers(int clip) const { return used_[clip].notes->markers; }

  // Of such a clip, counted from its own start.
  std::optional<Curve> CurveOf(int clip, const std::string& name) const;

  // Once every clip is in use: numbers their curves.
  void CollectCurves();
  void WarnOfUnusedNotes();
  BoneActivity Activity() const;

  // Once the bone layout is known. It fails only with the monitor's failure.
  absl::Status Pack(const CompileMonitor& monitor);

 private:
  struct Used {
    const ClipNotes* notes = nullptr;  // Unless it is a still difference.
    std::function<Animation()> make;
    std::vector<SourceCurve> motion_curves;
  };

  // The clip's own, then those of its root motion, then the graph's, each replacing the earlier.
  std::map<std::string, const SourceCurve*> CurvesOf(const Used& used) const;

  // Whether a clip with root motion is aligned. It warns if that is only the default.
  bool IsAligned(const ClipNotes& notes);
  Animation Derive(const ClipNotes& notes, bool aligned) const;
  Curve FromCut(const ClipNotes& notes, const SourceCurve& source) const;
  ClipCurve BindCurve(const ClipNotes& notes, const SourceCurve& source) const;

  ClipCatalog& catalog_;
  const Rig& rig_;
  CompiledGraph& graph_;
  Problems& problems_;
  std::vector<Used> used_;  // As the graph's clips.
  std::vector<int> motion_bones_;
  size_t measured_bone_keys_ = 0;
};

}  // namespace posewire
