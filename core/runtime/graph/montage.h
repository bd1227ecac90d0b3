// Montages: clips that the game plays by command, outside the graph.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/runtime/base/name_table.h"
#include "core/runtime/expression/expression.h"
#include "core/runtime/fields.h"
#include "core/runtime/graph/notifies.h"
#include "core/runtime/graph/state_layout.h"
#include "core/runtime/math/root_motion.h"

namespace posewire {

inline constexpr int kMaxSections = 16;
inline constexpr int kNoSection = -1;
inline constexpr double kFastestMontageRate = 100;
// The most that one character plays at once, fading ones included.
inline constexpr size_t kMaxPlayingMontages = 32;

struct Montage {
  struct Section {
    Time start = 0;
    Time end = 0;
    int next = kNoSection;
    Time lead_in = 0;  // Before the clip's first key. A link to the section skips it.

    POSEWIRE_FIELDS(start, end, next, lead_in)
  };

  std::string name;
  int slot = 0;   // The node.
  int group = 0;  // Of that slot.
  int clip = 0;
  Time blend_in = 0;
  Time blend_out = 0;
  double rate = 1;
  bool hold = false;
  Expression when;
  std::vector<Section> sections;  // At least one; together they cover the clip.
  NameTable section_names;        // Empty if the file gives no sections.

  POSEWIRE_FIELDS(name, slot, group, clip, blend_in, blend_out, rate, hold, when, sections,
                  section_names)
};

// One play of a montage.
struct PlayingMontage {
  int montage = 0;
  int64_t serial = 0;  // Rises with each play.
  double rate = 1;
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
  bool over = false;   // It is removed when the step ends.
  Time last_time = 0;  // As of the last tick.
  double last_weight = 0;
  RootMotion travel;
};

// Calls `visit(name, value, least, most)` for each field that outlives a step, but for `montage`.
// `Playing` is PlayingMontage, const or not.
template <typename Playing, typename Visit>
void ForEachField(const Montage& montage, int window_count, Playing& playing, Visit visit) {
  const auto last_section = static_cast<double>(montage.sections.size() - 1);
  const auto all_windows = static_cast<double>((uint64_t{1} << window_count) - 1);
  visit("serial", playing.serial, 0, kLargestCount);
  visit("rate", playing.rate, 1 / kLargestCount, kFastestMontageRate);
  visit("section", playing.section, 0, last_section);
  for (size_t i = 0; i < montage.sections.size(); ++i) {
    visit("next." + std::to_string(i), playing.next[i], kNoSection, last_section);
  }
  visit("time", playing.cursor.time, 0, montage.sections.back().end);
  visit("started", playing.cursor.started, 0, 1);
  visit("open_windows", playing.cursor.open, 0, all_windows);
  visit("spent_windows", playing.cursor.spent, 0, all_windows);
  visit("elapsed", playing.elapsed, 0, kLongestTime);
  visit("weight", playing.weight, 0, 1);
  visit("blending_out", playing.blending_out, 0, 1);
  visit("stopped", playing.stopped, 0, 1);
  visit("stop_weight", playing.stop_weight, 0, 1);
  visit("stop_left", playing.stop_left, 0, kLongestTime);
  visit("stop_duration", playing.stop_duration, 0, kLongestTime);
}

}  // namespace posewire
