// The clips that a graph can play: the rig's, with the graph's notes on them.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/clip/animation.h"
#include "core/clip/bone_activity.h"
#include "core/compile/problems.h"
#include "core/graph/node_builder.h"
#include "posewire/v1/graph.pb.h"

namespace posewire {

struct Marker {
  std::string name;
  Time time = 0;
};

// The clip without tracks or length that every graph has, unless it has another of this name.
inline constexpr std::string_view kRestPoseClip = "rest_pose";

// Fills the graph's clips with those that are used, and at last packs them.
class ClipLibrary {
 public:
  ClipLibrary(const v1::Graph& message, CompiledGraph& graph, Problems& problems);

  // The clip's index in the graph.
  std::optional<int> Use(std::string_view field, const std::string& name);

  // `path` is that of a message with the fields `clip` and `time`.
  std::optional<StillFrame> FindFrame(const std::string& path, const std::string& clip,
                                      double seconds);
  std::vector<Transform> PoseAt(StillFrame frame) const;
  int AddModelSpaceDifference(const std::string& name, StillFrame pose, StillFrame reference);

  // Of a used clip, in order of time.
  const std::vector<Marker>& markers(int clip) const { return notes_[used_[clip].notes].markers; }

  // Once every clip is in use: numbers their curves.
  void CollectCurves();

  void WarnOfUnusedNotes();

  // Of the clips in use.
  BoneActivity Activity() const;

  // Once the bone layout is known.
  void Pack();

 private:
  // The whole or a part of one of the rig's clips, or of the rest pose, which is numbered next.
  struct Stretch {
    int clip = kNone;
    Time start = 0;
    Time length = 0;

    bool operator==(const Stretch&) const = default;
  };

  struct Notes {
    std::string field;  // Where they stand in the graph, if they do.
    Stretch source;
    std::vector<Notify> notifies;
    std::vector<Marker> markers;
    std::vector<SourceCurve> curves;
    std::optional<int> motion_bone;
    bool turn = true;
    std::optional<bool> align;         // Settled once the clip is in use.
    std::optional<Stretch> reference;  // What it is the difference from.
    std::optional<Time> reference_frame;
  };

  struct Used {
    int notes = kNone;  // Unless it is a still difference.
    std::function<Animation()> make;
  };

  // The notes' index, unless there is no such clip or it is at fault.
  std::optional<int> FindNotes(std::string_view field, const std::string& name);
  const SourceClip& SourceOf(int clip) const;
  // Returns the notes' index, unless there is no clip for them.
  std::optional<int> ReadNotes(const std::string& path, const v1::ClipNotes& message);
  Stretch ReadStretch(const std::string& path, const v1::ClipNotes& message, int clip);
  void ReadNotifies(const v1::ClipNotes& message, Notes& notes);
  void ReadMarkers(const v1::ClipNotes& message, Notes& notes);
  void ReadCurves(const v1::ClipNotes& message, Notes& notes);
  void ReadAdditive(const v1::AdditiveReference& message, Notes& notes);
  Time LoopStart(const Stretch& stretch) const {
    return SourceOf(stretch.clip).LoopStart(stretch.start, stretch.length);
  }
  // Whether a clip with root motion is aligned by default. It warns if so.
  bool NeedsAligning(const Notes& notes);
  Animation AnimationOf(const Stretch& stretch) const;
  Animation Derive(const Notes& notes) const;
  ClipCurve BindCurve(const Notes& notes, const SourceCurve& source) const;

  const Rig& rig_;
  CompiledGraph& graph_;
  Problems& problems_;
  NameTable names_;          // The rig's clips, then the derived ones.
  std::deque<Notes> notes_;  // They never move.
  std::vector<Used> used_;   // As the graph's clips.
  std::vector<int> motion_bones_;
};

}  // namespace posewire
