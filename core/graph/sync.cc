#include "core/graph/sync.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace posewire {
namespace {

// `value` plus the whole number of periods that brings it nearest to `goal`.
double NearestTo(double goal, double value, double period) {
  return value + period * std::floor((goal - value) / period + 0.5);
}

// One group of one character, during one step.
class GroupStep {
 public:
  GroupStep(Character& character, const SyncGroup& group, StepScratch& scratch)
      : graph_(*character.graph), character_(character), group_(group), steps_(scratch.players) {}

  void Run(Time dt, EventSink& events) {
    const int last_leader = FindFlagged(&Player::leads);
    const int leader = ChooseLeader(last_leader);
    if (leader != kNone) {
      const int anchor = ChooseAnchor(last_leader, leader);
      const Time anchor_time = character_.Get(graph_.players[anchor].time);
      Join(anchor, anchor_time);
      Pace(leader, dt);
      if (anchor == last_leader && leader != last_leader) {
        HandOver(last_leader, anchor_time, leader, events);
      }
    }
    for (const int index : group_.players) {
      const Player& player = graph_.players[index];
      character_.Set(player.in_step, steps_[index].running);
      if (leader == kNone) continue;
      character_.Set(player.leads, index == leader);
      if (index == leader) continue;
      steps_[index].sends_notifies = false;
      character_.Set(player.sent_early, 0);
    }
  }

 private:
  Time LengthOf(const Player& player) const { return graph_.clips[player.clip].length; }

  int FindFlagged(Field<bool> Player::* flag) const {
    for (const int index : group_.players) {
      if (character_.Get(graph_.players[index].*flag)) return index;
    }
    return kNone;
  }

  // An idle that outweighs a slow walk must not silence its footsteps.
  std::pair<bool, double> ClaimToLead(int index) const {
    const bool has_notifies = !graph_.clips[graph_.players[index].clip].notifies.notifies().empty();
    return {has_notifies && steps_[index].sends_notifies, steps_[index].influence};
  }

  // A tie goes to the last leader, and then to the first.
  int ChooseLeader(int last_leader) const {
    int leader = last_leader != kNone && steps_[last_leader].running ? last_leader : kNone;
    for (const int index : group_.players) {
      if (!steps_[index].running) continue;
      if (leader == kNone || ClaimToLead(index) > ClaimToLead(leader)) leader = index;
    }
    return leader;
  }

  // Whose time holds the group's phase. A paused group resumes, unless its leader starts afresh.
  int ChooseAnchor(int last_leader, int leader) const {
    if (last_leader != kNone && (character_.Get(graph_.players[last_leader].in_step) ||
                                 character_.Get(graph_.players[leader].started))) {
      return last_leader;
    }
    const int follower = FindFlagged(&Player::in_step);
    return follower != kNone ? follower : leader;
  }

  // Moves the members that did not run in the previous step to the anchor's phase, crossing
  // nothing.
  void Join(int anchor, Time anchor_time) {
    for (const int index : group_.players) {
      const Player& player = graph_.players[index];
      PlayerStep& step = steps_[index];
      if (!step.running || index == anchor || character_.Get(player.in_step)) continue;
      const double phase =
          NearestTo(player.sync.PhaseAt(step.start),
                    graph_.players[anchor].sync.PhaseAt(anchor_time), group_.period);
      step.start = Wrapped(player.sync.TimeAt(phase), LengthOf(player));
      character_.Set(player.started, true);
      if (graph_.clips[player.clip].notifies.window_count() > 0) {
        character_.Set(player.spent_windows, 0);
      }
    }
  }

  // The group passes markers at the weighted mean of the pace that its members would keep alone.
  void Pace(int leader, Time dt) {
    const auto pace_at_rate_1 = [&](const Player& player) {
      return player.sync.lap() / ToSeconds(LengthOf(player));
    };
    double influence = 0;
    double pace = 0;
    int members = 0;
    for (const int index : group_.players) {
      if (!steps_[index].running) continue;
      const Player& player = graph_.players[index];
      influence += steps_[index].influence;
      pace += steps_[index].influence * character_.Get(player.rate) * pace_at_rate_1(player);
      ++members;
    }
    if (members == 1) return;

    // The bound keeps every member's rate, and so its advance, in range.
    constexpr double kFastestPace = 100;
    pace = std::clamp(pace / influence, -kFastestPace, kFastestPace);
    const Player& lead = graph_.players[leader];
    PlayerStep& lead_step = steps_[leader];
    lead_step.advance = Scaled(dt, pace / pace_at_rate_1(lead));
    const double from = lead.sync.PhaseAt(lead_step.start);
    const double passed = lead.sync.PhaseAt(lead_step.start + lead_step.advance) - from;
    for (const int index : group_.players) {
      PlayerStep& step = steps_[index];
      if (!step.running) continue;
      const Player& player = graph_.players[index];
      character_.Set(player.rate, pace / pace_at_rate_1(player));
      if (index == leader) continue;
      const double phase = NearestTo(player.sync.PhaseAt(step.start), from, group_.period);
      step.advance = passed == 0 ? 0 : player.sync.TimeAt(phase + passed) - step.start;
    }
  }

  // Phase from `now` to a notify, exactly 0 when the player stands on it.
  double PhaseUntil(const Player& player, Time now, const Notify& notify) const {
    return player.sync.PhaseAt(Wrapped(notify.time, LengthOf(player))) -
           player.sync.PhaseAt(Wrapped(now, LengthOf(player)));
  }

  // Whether the old leader has sent its notify that is nearest to one `offset` of phase ahead.
  // Nothing if it has none of that name nearby.
  std::optional<bool> WasSent(const Player& old, Time now, const std::string& name, double offset,
                              int direction) const {
    std::optional<bool> sent;
    double nearest = group_.period / 4.0;
    const std::span<const Notify> notifies = graph_.clips[old.clip].notifies.notifies();
    const int64_t sent_early = std::max<int64_t>(character_.Get(old.sent_early) * direction, 0);
    for (size_t i = 0; i < notifies.size(); ++i) {
      if (notifies[i].is_window() || notifies[i].name != name) continue;
      const double until = NearestTo(offset, PhaseUntil(old, now, notifies[i]), old.sync.lap());
      if (std::abs(until - offset) >= nearest) continue;
      nearest = std::abs(until - offset);
      sent = until * direction <= 0 || (sent_early >> i & 1) != 0;
    }
    return sent;
  }

  // The same footstep falls at slightly different phases in different clips. When the lead changes
  // between the two, the new leader sends one that was missed, or holds back one that was sent.
  void HandOver(int old_leader, Time old_time, int leader, EventSink& events) {
    const Player& player = graph_.players[leader];
    const PlayerStep& step = steps_[leader];
    const int direction = character_.Get(player.rate) < 0 ? -1 : 1;
    const std::span<const Notify> notifies = graph_.clips[player.clip].notifies.notifies();
    int64_t sent_early = 0;
    for (size_t i = 0; i < notifies.size(); ++i) {
      const Notify& notify = notifies[i];
      if (notify.is_window()) continue;
      const double until = NearestTo(0, PhaseUntil(player, step.start, notify), player.sync.lap());
      const bool crossed = until * direction <= 0;
      const bool sent = WasSent(graph_.players[old_leader], old_time, notify.name, until, direction)
                            .value_or(crossed);
      if (sent && !crossed) sent_early |= int64_t{1} << i;
      if (crossed && !sent && step.sends_notifies && step.weight >= notify.min_weight) {
        events.Send({player.node, &graph_.nodes[player.node].id, step.weight},
                    v1::EVENT_KIND_NOTIFY, notify.name);
      }
    }
    character_.Set(player.sent_early, sent_early * direction);
  }

  const CompiledGraph& graph_;
  Character& character_;
  const SyncGroup& group_;
  std::vector<PlayerStep>& steps_;
};

}  // namespace

void Synchronise(Character& character, const SyncGroup& group, Time dt, StepScratch& scratch,
                 EventSink& events) {
  GroupStep(character, group, scratch).Run(dt, events);
}

}  // namespace posewire
