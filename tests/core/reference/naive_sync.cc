#include "tests/core/reference/naive_sync.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace posewire::naive {

void SyncGroup::Declare(const Clip& clip) {
  if (!cycle_.empty()) return;
  for (const v1::Marker& marker : clip.notes().markers()) cycle_.push_back(marker.name());
}

void SyncGroup::Advance(const std::vector<Member>& members, Time dt) {
  // What a member played before its restart does not count.
  const bool ran =
      std::ranges::any_of(previous_, [](const Member& member) { return !member.clock->restarted; });
  previous_ = members;
  if (members.empty()) return;

  // A paused group's place is its last leader's, so a restart of that forgets it.
  if (leader_ != nullptr && leader_->restarted) leader_ = nullptr;
  const Member& lead = Leader(members);
  if (!ran && leader_ == nullptr) phase_ = PhaseAt(*lead.clock->clip, lead.clock->time);
  in_doubt_ |= std::ranges::any_of(members, [&](const Member& other) {
    return &other != &lead && std::abs(other.weight - lead.weight) < 1e-9 && lead.weight > 0 &&
           (other.weight_is_rounded || lead.weight_is_rounded);
  });
  Clock& leader = *lead.clock;
  leader_ = &leader;
  if (ran || !leader.restarted) leader.time = TimeAt(*leader.clip, phase_);
  const double pace = LapsPerSecond(members);
  leader.Advance(dt, pace * ToSeconds(leader.clip->lap()));
  phase_ = PhaseAt(*leader.clip, leader.time);
  for (const Member& member : members) {
    Clock& clock = *member.clock;
    clock.time = TimeAt(*clock.clip, phase_);
    clock.Advance(0, pace * ToSeconds(clock.clip->lap()));
  }
}

// In the cycle's order and rising, so some may be a lap late. The first is repeated at the end.
std::vector<Time> SyncGroup::MarkerTimes(const Clip& clip) const {
  std::vector<Time> times;
  for (int i = 0; i < marker_count(); ++i) {
    Time time = clip.loop_start() + clip.lap() * i / marker_count();
    for (const v1::Marker& marker : clip.notes().markers()) {
      if (marker.name() == cycle_[i])
        time = std::max(FromSeconds(marker.time()), clip.loop_start());
    }
    times.push_back(i > 0 && time < times[0] ? time + clip.lap() : time);
  }
  times.push_back(times[0] + clip.lap());
  return times;
}

double SyncGroup::PhaseAt(const Clip& clip, Time time) const {
  const std::vector<Time> times = MarkerTimes(clip);
  if (time < times[0]) time += clip.lap();
  int marker = 0;
  while (time >= times[marker + 1]) ++marker;
  return marker + Ratio(time - times[marker], times[marker + 1] - times[marker]);
}

Time SyncGroup::TimeAt(const Clip& clip, double phase) const {
  const std::vector<Time> times = MarkerTimes(clip);
  const int marker = static_cast<int>(phase);
  return clip.Wrap(times[marker] + Scaled(times[marker + 1] - times[marker], phase - marker));
}

const SyncGroup::Member& SyncGroup::Leader(const std::vector<Member>& members) const {
  return *std::ranges::max_element(members, {}, [&](const Member& member) {
    const bool notifies = member.weight > 0 && !member.clock->clip->notes().notifies().empty();
    return std::tuple(notifies, member.weight, member.weight > 0 ? 0 : member.share,
                      member.clock == leader_);
  });
}

// Every member has as many markers, so this is the pace divided by their number.
double SyncGroup::LapsPerSecond(const std::vector<Member>& members) {
  const bool silent = std::ranges::max(members, {}, &Member::weight).weight == 0;
  enum class Measure { kDistance, kAngle, kNone };
  for (const Measure measure : {Measure::kDistance, Measure::kAngle, Measure::kNone}) {
    double sum = 0;
    double total = 0;
    for (const Member& member : members) {
      const Clip& clip = *member.clock->clip;
      double counts = silent ? member.share : member.weight;
      if (measure == Measure::kDistance) counts *= clip.distance() < 1e-3 ? 0 : clip.distance();
      if (measure == Measure::kAngle) counts *= clip.angle() < 1e-3 ? 0 : clip.angle();
      sum += counts * member.rate / ToSeconds(clip.lap());
      total += counts;
    }
    if (total > 0) return sum / total;
  }
  return 0;
}

}  // namespace posewire::naive
