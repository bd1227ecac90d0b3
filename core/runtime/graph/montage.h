// Montages: clips that the game plays by command, outside the graph.
#pragma once

#include <array>
#include <string>
#include <vector>

#include <span>
#include "core/runtime/base/name_table.h"
#include "core/runtime/expression/expression.h"
#include "core/runtime/fields.h"
#include "core/runtime/graph/easing.h"
#include "core/runtime/graph/notifies.h"
#include "core/runtime/graph/state_layout.h"
#include "core/runtime/math/root_motion.h"

namespace posewire {

inline constexpr int kMaxSections = 16;
inline constexpr int kNoSection = -1;
inline constexpr double kSlowestMontageRate = 1 / kLargestCount;  // That a play starts at.
inline constexpr double kFastestMontageRate = 100;
// The most that one character plays at once, fading ones included.
inline constexpr size_t kMaxPlayingMontages = 32;

struct Montage {
  struct Section {
    int clip = 0;
    Time start = 0;  // 0 unless it plays on in the clip of the section before.
    Time end = 0;
    int next = kNoSection;
    Time lead_in = 0;  // Before the clip's first key. A link to the section skips it.

    POSEWIRE_FIELDS(clip, start, end, next, lead_in)
  };
  using Sections = std::span<const Section>;

  // The montage with the clips of one clip set. All have as many sections, at least one.
  struct Variant {
    int clip_set = 0;
    std::vector<Section> sections;

    POSEWIRE_FIELDS(clip_set, sections)
  };

  size_t section_count() const { return variants.front().sections.size(); }

  std::string name;
  int slot = 0;   // The node.
  int group = 0;  // Of that slot.
  Time blend_in = 0;
  Time blend_out = 0;
  Easing easing = Easing::kDefault;
  double rate = 1;
  bool hold = false;
  bool inertial = false;
  bool full_root_motion = false;
  Expression when;
  // Of all its clips. The bone is as in GraphClip.
  bool additive = false;
  int motion_bone = -1;
  std::vector<Variant> variants;  // The first has its own clips, and no set.
  NameTable section_names;        // Empty if the file gives no sections.

  POSEWIRE_FIELDS(name, slot, group, blend_in, blend_out, easing, rate, hold, inertial,
                  full_root_motion, when, additive, motion_bone, variants, section_names)
};

// One play of a montage.
struct PlayingMontage {
  // Between steps.
  void NoteLastTick() {
    last_section = section;
    last_time = cursor.time;
    last_weight = weight;
  }

  int montage = 0;
  int variant = 0;
  int64_t serial = 0;  // Rises with each play.
  double rate = 1;
  // Once `rate` has changed: the one that it was played at, by which it fades out. Otherwise 0.
  double first_rate = 0;
  int section = 0;
  std::array<int, kMaxSections> next{};  // By section.
  NotifyCursor cursor;
  Time elapsed = 0;  // Since it was played, up to `blend_in`.
  double weight = 0;
  bool blending_out = false;

  bool stopped = false;
  double stop_weight = 0;
  Time stop_left = 0;
  Time stop_duration = 0;

  // The rest lives for one step.
  bool over = false;  // It is removed when the step ends.
                      // As of the last tick.
  int last_section = 0;
  Time last_time = 0;
  double last_weight = 0;
  RootMotion travel;
};

inline Montage::Sections SectionsOf(const Montage& montage, const PlayingMontage& playing) {
  return montage.variants[playing.variant].sections;
}

}  // namespace posewire
