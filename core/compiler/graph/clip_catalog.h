// The clips that a graph can play: the rig's, with the graph's notes on them.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/compiler/clip/animation.h"
#include "core/compiler/graph/problems.h"
#include "core/compiler/nodes/node_builder.h"
#include "core/compiler/rig/mirror.h"
#include "posewire/v1/graph.pb.h"

namespace posewire {

struct Marker {
  std::string name;
  Time time = 0;
};

// The clip without tracks or length that every graph has, unless it has another of this name.
inline constexpr std::string_view kRestPoseClip = "rest_pose";

inline constexpr size_t kMostClips = 16'384;

// The whole or a part of one of the rig's clips, of the rest pose, which is numbered next, or of a
// mirror image, which come after that.
struct ClipSpan {
  int clip = kNone;
  Time start = 0;
  Time length = 0;

  bool operator==(const ClipSpan&) const = default;
};

struct WarpNote {
  std::string target;
  Time from = 0;
  Time to = 0;
  double min_weight = 0;
};

struct ClipNotes {
  std::string field;  // Where they stand in the graph, if they do.
  ClipSpan source;
  std::vector<Notify> notifies;
  std::vector<WarpNote> warps;  // In order of time.
  std::vector<Marker> markers;
  std::vector<SourceCurve> curves;
  std::optional<int> motion_bone;
  bool turn = true;
  bool vertical = false;
  bool motion_curves = false;
  std::optional<bool> align;
  std::optional<ClipSpan> reference;  // What it is the difference from.
  std::optional<Time> reference_frame;
  std::optional<int> mirror_of;  // The clip whose notes these were made from.
};

class ClipCatalog {
 public:
  // Reads the graph's `clips`, and adds the names of their windows to `window_names`.
  ClipCatalog(const v1::Graph& message, const Rig& rig, NameTable& window_names,
              Problems& problems);

  // The clip's index here, unless there is no such clip or its notes are at fault.
  std::optional<int> Find(std::string_view field, const std::string& name);

  // `path` is that of a message with the fields `clip` and `time`.
  std::optional<StillFrame> FindFrame(const std::string& path, const std::string& clip,
                                      double seconds);
  std::vector<Transform> PoseAt(StillFrame frame) const;

  const Rig& rig() const { return rig_; }
  // The rig's clips, then the derived ones.
  const NameTable& names() const { return names_; }
  // They never move.
  const ClipNotes& notes(int index) const { return notes_[index]; }

  const SourceClip& SourceOf(int clip) const;
  Time LoopStart(const ClipSpan& cut) const {
    return SourceOf(cut.clip).LoopStart(cut.start, cut.length);
  }
  Animation AnimationOf(const ClipSpan& cut) const;

 private:
  // Returns the notes' index, unless there is no clip for them.
  std::optional<int> ReadNotes(const std::string& path, const v1::ClipNotes& message);
  ClipSpan ReadCut(const std::string& path, const v1::ClipNotes& message, int clip);
  void ReadNotifies(const v1::ClipNotes& message, ClipNotes& notes);
  void AddWarp(const std::string& field, WarpNote warp, ClipNotes& notes);
  void ReadMarkers(const v1::ClipNotes& message, ClipNotes& notes);
  void ReadCurves(const v1::ClipNotes& message, ClipNotes& notes);
  void ReadAdditive(const v1::AdditiveReference& message, ClipNotes& notes);
  void ReadMirror(const std::string& path, const v1::ClipNotes& message);
  ClipSpan Mirrored(ClipSpan cut);

  const Rig& rig_;
  NameTable& window_names_;
  Problems& problems_;
  NameTable names_;
  std::deque<ClipNotes> notes_;
  std::optional<absl::StatusOr<Mirror>> mirror_;  // Made when first needed.
  std::map<int, SourceClip> mirror_images_;       // By the numbers that cuts give them.
};

}  // namespace posewire
