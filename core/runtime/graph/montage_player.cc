#include "core/runtime/graph/montage_player.h"

#include <algorithm>
#include <limits>

#include <ranges>
#include "core/runtime/graph/montage_sections.h"
#include "core/runtime/graph/update_context.h"

namespace posewire {
namespace {

// Seconds until the montage ends by itself, at the rate that it was played at; infinite if it loops
// or holds.
double SecondsLeft(const Montage& montage, const PlayingMontage& playing) {
  const std::optional<Time> left = ClipTimeLeft(montage, playing);
  if (!left) return std::numeric_limits<double>::infinity();
  return ToSeconds(*left) / (playing.first_rate > 0 ? playing.first_rate : playing.rate);
}

// What its fades leave of it.
double EnvelopeOf(const Montage& montage, const PlayingMontage& playing) {
  // A fade out is a fade in of what lies below.
  const auto falling = [&](double left) {
    return montage.easing <= Easing::kLinear ? left
                                             : 1 - Eased(montage.easing, 1 - std::min(left, 1.0));
  };
  double weight = 1;
  if (montage.blend_in > 0 && !montage.inertial) {
    weight = Eased(montage.easing, std::min(Ratio(playing.elapsed, montage.blend_in), 1.0));
  }
  if (montage.blend_out > 0) {
    weight =
        std::min(weight, falling(SecondsLeft(montage, playing) / ToSeconds(montage.blend_out)));
  }
  if (playing.stopped && playing.stop_duration > 0) {
    weight = std::min(
        weight, playing.stop_weight * falling(Ratio(playing.stop_left, playing.stop_duration)));
  }
  return ClampWeight(weight);
}

double WeightOf(const Montage& montage, const PlayingMontage& playing) {
  return playing.over ? 0 : EnvelopeOf(montage, playing);
}

void RunStopFade(PlayingMontage& playing, Time dt) {
  if (!playing.stopped) return;
  playing.stop_left = std::max<Time>(playing.stop_left - dt, 0);
  if (playing.stop_left == 0) playing.over = true;
}

std::optional<WarpStep> Completed(std::optional<WarpStep> warp, const Montage& montage,
                                  const RootMotion& travel) {
  if (!warp) return warp;
  warp->whole = travel;
  if (montage.full_root_motion) {
    warp->weight = 1;
  } else {
    warp->node = montage.slot;
  }
  return warp;
}

// Those that playing from `start` to just before `end` would send.
uint64_t CountEvents(const NotifyTrack& track, Time start, Time end) {
  uint64_t count = 0;
  for (const Notify& notify : track.notifies()) {
    if (notify.time >= start && notify.time < end) count += notify.is_window() ? 2 : 1;
  }
  return count;
}

int VariantToPlay(const Montage& montage, const Character& character, const Probes& probes) {
  auto variant = static_cast<int>(montage.variants.size()) - 1;
  const std::vector<ClipSet>& sets = character.graph->clip_sets;
  while (variant > 0 && !sets[montage.variants[variant].clip_set].Holds(character, probes))
    --variant;
  return variant;
}

// Puts a new play `skip` into its section, and on into any later ones of the clip. False if that is
// over 1 ms past the clip's end.
bool StartAfter(Montage::Sections sections, Time skip, PlayingMontage& playing) {
  for (size_t i = 0; i < sections.size(); ++i) playing.next[i] = sections[i].next;
  int& section = playing.section;
  const Time time = sections[section].start + skip;
  while (time >= sections[section].end && section + 1 < std::ssize(sections) &&
         PlaysOn(sections, section, section + 1)) {
    ++section;
  }
  playing.cursor.time = std::min(time, sections[section].end);
  return time - playing.cursor.time <= kSecond / 1000;
}

}  // namespace

bool MontagePlayer::Play(int index, double rate, int section, Time skip, UpdateContext& context) {
  const Montage& montage = graph_.montages[index];
  std::vector<PlayingMontage>& all = character_.montages;
  PlayingMontage playing{
      .montage = index,
      .variant = VariantToPlay(montage, character_, context),
      .serial = all.empty() ? 0 : all.back().serial + 1,
      .rate = std::clamp(montage.rate * rate, kSlowestMontageRate, kFastestMontageRate),
      .section = section};
  if (!StartAfter(SectionsOf(montage, playing), skip, playing)) return false;
  playing.NoteLastTick();
  playing.weight = WeightOf(montage, playing);

  if (montage.inertial) {
    context.SetNode(montage.slot);
    graph_.inertias[graph_.nodes[montage.slot].inertia].Start(context, montage.blend_in);
  }
  for (PlayingMontage& other : all) {
    const Montage& replaced = graph_.montages[other.montage];
    if (replaced.group != montage.group) continue;
    StopOne(other, montage.inertial && replaced.slot == montage.slot ? 0 : montage.blend_in);
  }
  if (montage.blend_in == 0) character_.this_step.jumps.at_start = true;

  if (all.size() >= kMaxPlayingMontages) {
    const auto least_missed = std::min_element(all.begin(), all.end(), [](auto& a, auto& b) {
      return std::pair(!a.stopped, a.weight) < std::pair(!b.stopped, b.weight);
    });
    Abandon(*least_missed);
    all.erase(least_missed);
  }
  all.push_back(playing);
  return true;
}

void MontagePlayer::Stop(int montage, Time blend_out) {
  for (PlayingMontage& playing : character_.montages) {
    if (playing.montage == montage) StopOne(playing, blend_out);
  }
}

bool MontagePlayer::Jump(int montage, int section) {
  PlayingMontage* playing = FindRunning(montage);
  if (playing == nullptr) return false;
  CloseWindows(*playing);
  playing->section = section;
  playing->cursor = {SectionsOf(graph_.montages[montage], *playing)[section].start};
  character_.this_step.jumps.at_start = true;
  return true;
}

bool MontagePlayer::SetNext(int montage, int section, int next) {
  PlayingMontage* playing = FindRunning(montage);
  if (playing != nullptr) playing->next[section] = next;
  return playing != nullptr;
}

bool MontagePlayer::SetRate(int montage, double rate) {
  PlayingMontage* playing = FindRunning(montage);
  if (playing == nullptr) return false;
  if (playing->first_rate == 0) playing->first_rate = playing->rate;
  playing->rate = std::min(graph_.montages[montage].rate * rate + 0.0, kFastestMontageRate);
  return true;
}

void MontagePlayer::StopDisallowed(const Probes& probes) {
  for (PlayingMontage& playing : character_.montages) {
    const Montage& montage = graph_.montages[playing.montage];
    if (!playing.stopped && montage.when.Evaluate(character_.values.data(), probes) == 0) {
      StopOne(playing, montage.blend_out);
    }
  }
}

std::optional<WarpStep> MontagePlayer::Advance(Time dt) {
  std::optional<WarpStep> latest;
  for (PlayingMontage& playing : character_.montages) {
    if (playing.over) continue;
    if (const std::optional<WarpStep> warp = AdvanceOne(playing, dt)) latest = warp;
  }
  return latest;
}

bool MontagePlayer::StopAll(Time blend_out, Time dt) {
  bool any = false;
  for (PlayingMontage& playing : character_.montages) {
    if (playing.over) continue;
    any = true;
    // An earlier stop's fade has run for this step already.
    if (playing.stopped && blend_out - dt >= playing.stop_left) continue;
    StartStopFade(playing, blend_out, 1);
    RunStopFade(playing, dt);
    playing.weight = WeightOf(graph_.montages[playing.montage], playing);
  }
  return any;
}

void MontagePlayer::Abandon(PlayingMontage& playing) { StopOne(playing, 0); }

void MontagePlayer::CloseWindows(PlayingMontage& playing, double fraction) {
  graph_.clips[graph_.ClipOf(playing)].notifies.CloseWindows(playing.cursor, TargetOf(playing),
                                                             fraction);
}

void MontagePlayer::EndStep() {
  std::erase_if(character_.montages, [](const PlayingMontage& playing) { return playing.over; });
  for (PlayingMontage& playing : character_.montages) playing.NoteLastTick();
}

PlayingMontage* MontagePlayer::FindRunning(int montage) {
  for (PlayingMontage& playing : character_.montages) {
    if (playing.montage == montage && !playing.stopped && !playing.over) return &playing;
  }
  return nullptr;
}

void MontagePlayer::StopOne(PlayingMontage& playing, Time blend_out) {
  if (playing.over || (playing.stopped && blend_out > playing.stop_left)) return;
  StartStopFade(playing, blend_out, 0);
}

void MontagePlayer::StartStopFade(PlayingMontage& playing, Time blend_out, double fraction) {
  if (!playing.stopped) {
    CloseWindows(playing, fraction);
    const EventSource source = TargetOf(playing).source;
    events_.Send(source, EventKind::kMontageInterrupted, *source.name, fraction);
  }
  playing.stopped = true;
  playing.stop_weight = playing.weight;
  playing.stop_left = playing.stop_duration = blend_out;
  if (blend_out == 0) {
    playing.over = true;
    playing.weight = 0;
    character_.this_step.jumps.at_start = true;
  }
}

std::optional<WarpStep> MontagePlayer::AdvanceOne(PlayingMontage& playing, Time dt) {
  const Montage& montage = graph_.montages[playing.montage];
  const Montage::Sections sections = SectionsOf(montage, playing);
  const Time distance = Scaled(dt, playing.rate);
  playing.elapsed = std::min(playing.elapsed + dt, montage.blend_in);
  RunStopFade(playing, dt);

  // Events carry the weight after the step, so that comes first.
  PlayingMontage after = playing;
  WalkSections(montage, after, distance, [](const Stretch&) {}, [](int64_t) {});
  playing.weight = WeightOf(montage, after);

  NotifyTarget target = TargetOf(playing);
  target.to = 0;
  // One that ends without fading out was heard in full until then.
  if (!playing.stopped) target.source.weight = EnvelopeOf(montage, after);
  playing.travel = {};
  std::optional<WarpStep> warp;
  const auto play = [&](const Stretch& stretch) {
    const int index = sections[playing.section].clip;
    const PackedClip& clip = graph_.poses.clips[index];
    const NotifyTrack& notifies = graph_.clips[index].notifies;
    const Time start = playing.cursor.time;
    if (!clip.ground.empty()) {
      if (!playing.stopped) {
        NoteWarp(character_, index, start, stretch.length, target.source.weight, playing.travel,
                 warp);
      }
      playing.travel = playing.travel * clip.RootMotionOver(start, stretch.length, false);
    }
    target.from = target.to;
    target.to = distance > 0 ? Ratio(stretch.before + stretch.length, distance) : 1;
    if (!playing.stopped && stretch.before > clip.length && events_.over_budget()) {
      target.hears = target.opens_windows = false;
      events_.Drop(CountEvents(notifies, start, start + stretch.length));
    }
    // What lies exactly on a section's end belongs to the section after it in the clip.
    const bool stops_short = stretch.leaves && start + stretch.length < clip.length;
    if (!stops_short || stretch.length > 0) {
      notifies.Cross(playing.cursor, stretch.length - (stops_short ? 1 : 0), false, target);
    }
    if (stops_short) playing.cursor.started = false;  // In case it holds there and then plays on.
    if (stretch.leaves) notifies.CloseWindows(playing.cursor, target, target.to);
  };
  const auto skip = [&](int64_t laps) {
    RootMotion lap;
    ForEachSectionOfLap(playing, [&](int index, int /*next*/) {
      const Montage::Section& section = sections[index];
      const PackedClip& clip = graph_.poses.clips[section.clip];
      const NotifyTrack& notifies = graph_.clips[section.clip].notifies;
      if (!clip.ground.empty())
        lap = lap * clip.RootMotionOver(section.start, section.end - section.start, false);
      if (!playing.stopped) events_.Drop(laps * CountEvents(notifies, section.start, section.end));
    });
    playing.travel = playing.travel * Repeated(lap, laps);
  };
  WalkSections(montage, playing, distance, play, skip);
  if (!playing.stopped) ReportEnding(playing, target.to);
  return Completed(warp, montage, playing.travel);
}

void MontagePlayer::ReportEnding(PlayingMontage& playing, double finished_at) {
  const Montage& montage = graph_.montages[playing.montage];
  const EventSource source = TargetOf(playing).source;
  const bool blending_out = SecondsLeft(montage, playing) <= ToSeconds(montage.blend_out);
  if (blending_out && !playing.blending_out) {
    events_.Send(source, EventKind::kMontageBlendingOut, montage.name, finished_at);
  }
  playing.blending_out = blending_out;
  if (playing.over) {
    events_.Send(source, EventKind::kMontageFinished, montage.name, finished_at);
    if (montage.blend_out == 0) character_.this_step.jumps.at_end = true;
  }
}

NotifyTarget MontagePlayer::TargetOf(const PlayingMontage& playing) const {
  const int64_t order = playing.serial + std::numeric_limits<int64_t>::min();
  return {events_,
          {order, &graph_.montages[playing.montage].name, playing.weight},
          order,
          !playing.stopped,
          !playing.stopped};
}

std::optional<Time> TimeBeforeAbruptEnd(const Character& character, Time dt) {
  std::optional<Time> first;
  const auto consider = [&](double time, Time fade) {
    if (fade < dt && time >= 1 && time < static_cast<double>(first.value_or(dt))) {
      first = static_cast<Time>(time);
    }
  };
  for (const PlayingMontage& playing : character.montages) {
    if (playing.over) continue;
    if (playing.stopped)
      consider(static_cast<double>(playing.stop_left - 1), playing.stop_duration);
    const Montage& montage = character.graph->montages[playing.montage];
    // A mask that its end switches off must not cut a warp short.
    const bool warps = !character.graph->clips[character.graph->ClipOf(playing)].warps.empty();
    const bool fades = !(montage.full_root_motion || warps) || playing.stopped;
    if (const std::optional<Time> left = ClipTimeLeft(montage, playing); left && playing.rate > 0) {
      consider(static_cast<double>(*left - 1) / playing.rate, fades ? montage.blend_out : 0);
    }
  }
  return first;
}

std::optional<RootMotion> FullRootMotion(const Character& character) {
  for (const PlayingMontage& playing : std::views::reverse(character.montages)) {
    if (!playing.over && !playing.stopped &&
        character.graph->montages[playing.montage].full_root_motion) {
      return playing.travel;
    }
  }
  return std::nullopt;
}

bool IsMontagePlaying(const Character& character, int montage) {
  return std::any_of(
      character.montages.begin(), character.montages.end(),
      [&](const auto& playing) { return !playing.over && playing.montage == montage; });
}

bool IsSlotPlaying(const Character& character, int slot) {
  return std::any_of(
      character.montages.begin(), character.montages.end(), [&](const auto& playing) {
        return !playing.over && character.graph->montages[playing.montage].slot == slot;
      });
}

double SlotCover(const Character& character, int slot) {
  double cover = 0;
  for (const PlayingMontage& playing : character.montages) {
    const Montage& montage = character.graph->montages[playing.montage];
    if (montage.slot == slot && !montage.additive) cover += playing.weight;
  }
  return std::min(cover, 1.0);
}

}  // namespace posewire
