// A playing montage's way through its sections.
#pragma once

#include <algorithm>
#include <optional>

#include "core/runtime/graph/montage.h"

namespace posewire {

// Whether the clip simply plays on from one section into the other.
inline bool PlaysOn(Montage::Sections sections, int section, int next) {
  return next == section + 1 && sections[next].start > 0;
}

// The clip time that a section takes when it follows `previous`.
inline Time SectionTime(Montage::Sections sections, int previous, int section) {
  const Montage::Section& entered = sections[section];
  return entered.end - entered.start - (PlaysOn(sections, previous, section) ? 0 : entered.lead_in);
}

// The clip time until the montage ends by itself; nothing if it loops or holds.
inline std::optional<Time> ClipTimeLeft(const Montage& montage, const PlayingMontage& playing) {
  const Montage::Sections sections = SectionsOf(montage, playing);
  Time left = std::max<Time>(sections[playing.section].end - playing.cursor.time, 0);
  int section = playing.section;
  for (size_t i = 0; i < sections.size() && playing.next[section] != kNoSection; ++i) {
    left += SectionTime(sections, section, playing.next[section]);
    section = playing.next[section];
  }
  if (montage.hold || playing.next[section] != kNoSection) return std::nullopt;
  return left;
}

// Calls `visit(section, next)` for one lap of a montage whose present section is part of a loop.
template <typename Visit>
void ForEachSectionOfLap(const PlayingMontage& playing, Visit visit) {
  int section = playing.section;
  do {
    visit(section, playing.next[section]);
    section = playing.next[section];
  } while (section != playing.section);
}

// A run of a clip that a montage plays without a jump.
struct Stretch {
  Time length = 0;
  Time before = 0;      // Clip time played earlier in the step, less any lead-in that this skips.
  bool leaves = false;  // It ends its section, and the clip does not simply play on.
};

// Moves the montage through its sections, and calls `visit(stretch)` before each move. A huge step
// through a short loop calls `skip(laps)` once, at the start of a section, in place of most of
// them.
template <typename Visit, typename Skip>
void WalkSections(const Montage& montage, PlayingMontage& playing, Time distance, Visit visit,
                  Skip skip) {
  constexpr int kSectionsBeforeSkipping = 4096;
  const Montage::Sections sections = SectionsOf(montage, playing);
  Time played = 0;
  for (int walked = 1;; ++walked) {
    const Time start = playing.cursor.time;
    const Time room = std::max<Time>(sections[playing.section].end - start, 0);
    const Time length = std::min(distance - played, room);
    const int next = playing.next[playing.section];
    const bool leaves = length == room && !PlaysOn(sections, playing.section, next);
    visit(Stretch{length, played, leaves});
    playing.cursor.time = start + length;
    played += length;
    if (length < room) return;

    if (next == kNoSection) {
      if (!montage.hold) playing.over = true;
      return;
    }
    playing.section = next;
    if (leaves) playing.cursor = {sections[next].start, false, playing.cursor.open};
    if (walked == kSectionsBeforeSkipping) {
      Time lap = 0;
      ForEachSectionOfLap(playing,
                          [&](int from, int to) { lap += SectionTime(sections, from, to); });
      const int64_t laps = (distance - played) / lap;
      skip(laps);
      played += laps * lap;
    }
    // The lead-in is crossed in no time, so that its notifies are still sent.
    if (leaves) played -= sections[next].lead_in;
  }
}

}  // namespace posewire
