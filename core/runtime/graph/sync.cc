#include "core/runtime/graph/sync.h"

#include <algorithm>
#include <cstdlib>

#include "core/runtime/math/weight.h"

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
      : graph_(*character.graph),
        players_(graph_.players.data()),
        character_(character),
        group_(group),
        steps_(scratch.players.data()) {}

  [[gnu::always_inline]] void Run(Time dt, EventSink& events) {
    const Members members = Survey();
    if (members.running == 0) {
      if (members.some_change) NoteRoles(kNone);
      return;
    }
    const int leader = members.leader;
    const bool steady = !members.some_change && leader == members.last_leader;
    const int anchor = steady ? leader : ChooseAnchor(members.last_leader, leader);
    const Time anchor_time = players_[anchor].Position(character_);
    if (members.some_change) Join(anchor, anchor_time);

    // The group passes markers at the weighted mean of the pace that its members would keep alone.
    // With strides among the weights, its speed over the ground is the mean of theirs too.
    // The bound keeps every member's rate, and so its advance, in range.
    constexpr double kFastestPace = 100;
    const double pace = Clamped(members.pace / members.influence, -kFastestPace, kFastestPace);
    const ClipPlayer& lead = players_[leader];
    if (members.running > 1) character_.Set(lead.rate, pace * lead.sync.seconds_per_marker());
    steps_[leader].advance = Scaled(dt, character_.Get(lead.rate));
    if (anchor == members.last_leader && leader != anchor) {
      HandOver(anchor, anchor_time, leader, events);
    }
    if (members.running > 1) Follow(leader, pace);
    if (!steady) NoteRoles(leader);
  }

 private:
  struct Members {
    int running = 0;
    int leader = kNone;
    int last_leader = kNone;
    bool some_change = false;  // They have started or stopped running since the previous step.
    // Sums over those that run; each has its stride as a factor, and the pace its influence too.
    double influence = 0;
    double pace = 0;
  };

  // An idle that outweighs a slow walk must not silence its footsteps, so a player with notifies to
  // send outranks any influence, which is at most 1.
  static double ClaimToLead(const ClipPlayer& player, const PlayerStep& step) {
    constexpr double kHeard = 0x1p64;
    return player.has_notifies && step.sends_notifies ? step.influence * kHeard : step.influence;
  }

  // Also sets the running members' `start`. A tie for the lead goes to the last leader, and then to
  // the first.
  [[gnu::always_inline]] Members Survey() {
    Members members;
    double best_claim = -1;
    for (const int index : group_.players) {
      const ClipPlayer& player = players_[index];
      PlayerStep& step = steps_[index];
      const bool led = character_.Get(player.leads) && members.last_leader == kNone;
      if (led) members.last_leader = index;
      if (step.running != character_.Get(player.in_step)) members.some_change = true;
      if (!step.running) continue;
      step.start = player.Position(character_);
      ++members.running;
      const double influence = step.influence * player.stride;
      members.influence += influence;
      members.pace += influence * character_.Get(player.rate) * player.sync.pace();
      const double claim = ClaimToLead(player, step);
      if (led ? claim < best_claim : claim <= best_claim) continue;
      members.leader = index;
      best_claim = claim;
    }
    return members;
  }

  // Whose time holds the group's phase. A paused group resumes, unless its leader starts afresh.
  int ChooseAnchor(int last_leader, int leader) const {
    if (last_leader != kNone && (character_.Get(players_[last_leader].in_step) ||
                                 character_.Get(players_[leader].started))) {
      return last_leader;
    }
    for (const int index : group_.players) {
      if (character_.Get(players_[index].in_step)) return index;
    }
    return leader;
  }

  // Moves the members that did not run in the previous step to the anchor's phase, crossing
  // nothing.
  [[gnu::cold]] void Join(int anchor, Time anchor_time) {
    for (const int index : group_.players) {
      const ClipPlayer& player = players_[index];
      PlayerStep& step = steps_[index];
      if (!step.running || index == anchor || character_.Get(player.in_step)) continue;
      const double phase = NearestTo(player.sync.PhaseAt(step.start),
                                     players_[anchor].sync.PhaseAt(anchor_time), group_.period);
      step.start = Wrapped(player.sync.TimeAt(phase), player.length);
      character_.Set(player.started, true);
      if (graph_.clips[player.clip].notifies.window_count() > 0) {
        character_.Set(player.spent_windows, 0);
      }
    }
  }

  // Stores who runs and who leads.
  [[gnu::cold]] void NoteRoles(int leader) {
    for (const int index : group_.players) {
      const ClipPlayer& player = players_[index];
      character_.Set(player.in_step, steps_[index].running);
      if (leader == kNone) continue;
      character_.Set(player.leads, index == leader);
      if (index != leader) character_.Set(player.sent_early, 0);
    }
  }

  // Takes the others to the phase that the leader reaches.
  void Follow(int leader, double pace) {
    const PlayerStep& lead = steps_[leader];
    const SyncTrack::Place from = players_[leader].sync.PlaceAt(lead.start);
    const SyncTrack::Place to = players_[leader].sync.PlaceAt(lead.start + lead.advance);
    const double per_period = 1.0 / group_.period;
    for (const int index : group_.players) {
      PlayerStep& step = steps_[index];
      if (index == leader || !step.running) continue;
      const ClipPlayer& player = players_[index];
      step.sends_notifies = false;
      character_.Set(player.rate, pace * player.sync.seconds_per_marker());
      // It may stand whole periods from the leader.
      const SyncTrack::Place own = player.sync.PlaceAt(step.start);
      const double apart = static_cast<double>(own.marker - from.marker) + (own.share - from.share);
      const SyncTrack::Place goal{to.marker + RoundToTime(apart * per_period) * group_.period,
                                  to.share};
      step.advance = lead.advance == 0 ? 0 : player.sync.TimeAt(goal) - step.start;
    }
  }

  // Phase from `now` to a notify, exactly 0 when the player stands on it.
  static double PhaseUntil(const ClipPlayer& player, Time now, const Notify& notify) {
    return player.sync.PhaseAt(Wrapped(notify.time, player.length)) -
           player.sync.PhaseAt(Wrapped(now, player.length));
  }

  // Whether the old leader has sent its notify that is nearest to one `offset` of phase ahead.
  // Nothing if it has none of that name nearby.
  std::optional<bool> WasSent(const ClipPlayer& old, Time now, const std::string& name,
                              double offset, int direction) const {
    std::optional<bool> sent;
    double nearest = group_.period / 4.0;
    const std::span<const Notify> notifies = graph_.NotifiesOf(old).notifies();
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
  [[gnu::cold]] void HandOver(int old_leader, Time old_time, int leader, EventSink& events) {
    const ClipPlayer& player = players_[leader];
    const PlayerStep& step = steps_[leader];
    const int direction = character_.Get(player.rate) < 0 ? -1 : 1;
    const std::span<const Notify> notifies = graph_.NotifiesOf(player).notifies();
    int64_t sent_early = 0;
    for (size_t i = 0; i < notifies.size(); ++i) {
      const Notify& notify = notifies[i];
      if (notify.is_window()) continue;
      const double until = NearestTo(0, PhaseUntil(player, step.start, notify), player.sync.lap());
      const bool crossed = until * direction <= 0;
      const bool sent =
          WasSent(players_[old_leader], old_time, notify.name, until, direction).value_or(crossed);
      if (sent && !crossed) sent_early |= int64_t{1} << i;
      if (crossed && !sent && step.sends_notifies && step.weight >= notify.min_weight) {
        events.Send({player.node, &graph_.nodes[player.node].id, step.weight}, EventKind::kNotify,
                    notify.name);
      }
    }
    character_.Set(player.sent_early, sent_early * direction);
  }

  const CompiledGraph& graph_;
  const ClipPlayer* players_;
  Character& character_;
  const SyncGroup& group_;
  PlayerStep* steps_;
};

}  // namespace

void Synchronise(Character& character, const SyncGroup& group, Time dt, StepScratch& scratch,
                 EventSink& events) {
  GroupStep(character, group, scratch).Run(dt, events);
}

}  // namespace posewire
