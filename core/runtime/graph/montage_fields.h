// The stored state of a playing montage.
#pragma once

#include <string>

#include "core/runtime/graph/compiled_graph.h"

namespace posewire {

// Calls `visit(name, value, least, most)` for each field that outlives a step, but for `montage`.
// `Playing` is PlayingMontage, const or not. Later ranges depend on earlier fields, so a visitor
// must store nothing that is out of range.
template <typename Playing, typename Visit>
void ForEachField(const CompiledGraph& graph, Playing& playing, Visit visit) {
  const Montage& montage = graph.montages[playing.montage];
  const auto last_section = static_cast<double>(montage.section_count() - 1);
  visit("variant", playing.variant, 0, static_cast<double>(montage.variants.size() - 1));
  visit("serial", playing.serial, 0, kLargestCount);
  visit("first_rate", playing.first_rate, 0, kFastestMontageRate);
  visit("rate", playing.rate, playing.first_rate > 0 ? 0 : kSlowestMontageRate,
        kFastestMontageRate);
  visit("section", playing.section, 0, last_section);
  for (size_t i = 0; i < montage.section_count(); ++i) {
    visit("next." + std::to_string(i), playing.next[i], kNoSection, last_section);
  }
  const GraphClip& clip = graph.clips[graph.ClipOf(playing)];
  const auto all_windows = static_cast<double>((uint64_t{1} << clip.notifies.window_count()) - 1);
  visit("time", playing.cursor.time, 0, clip.length);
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
