#include "core/compiler/graph/player_builder.h"

#include <algorithm>

#include "core/base/names.h"
#include "core/compiler/clip/motion_curves.h"

namespace posewire {
namespace {

// A shorter clip is a pose, which has no phase to keep.
constexpr Time kShortestSyncedClip = kSecond / 1000;
// Over all of a graph's matched clips.
constexpr size_t kMostInverseKeys = size_t{1} << 21;

// Where the curve turns back, the result stays level.
InverseCurve Inverted(const Curve& curve, Time length) {
  constexpr int kPartsOfCubic = 8;
  InverseCurve inverse{.sign = curve.At(ToSeconds(length)) < curve.At(0) ? -1.0 : 1.0};
  const auto add = [&](Time time) {
    time = std::clamp<Time>(time, 0, length);
    double value = curve.At(ToSeconds(time)) * inverse.sign;
    if (!inverse.keys.empty()) value = std::max(value, inverse.keys.back().value);
    inverse.keys.push_back({value, time});
  };
  add(0);
  for (size_t i = 0; i + 1 < curve.keys.size(); ++i) {
    const Time from = FromSeconds(curve.keys[i].time);
    const Time span = FromSeconds(curve.keys[i + 1].time) - from;
    const int parts = curve.keys[i].interpolation == Interpolation::kCubic ? kPartsOfCubic : 1;
    for (int part = 0; part < parts; ++part) add(from + span * part / parts);
    if (curve.keys[i].interpolation == Interpolation::kConstant && span > 0) add(from + span - 1);
  }
  add(FromSeconds(curve.keys.back().time));
  add(length);
  return inverse;
}

}  // namespace

int PlayerBuilder::Add(int node, const std::string& field, PlayerSpec spec, NodeBuilder& fields) {
  // A loop keeps in step with its variants, so that a fade between them doubles no footstep.
  if (spec.loop && !spec.synced_within_node && spec.sync_group.empty() &&
      !sets_.Of(graph_.clip_names[spec.clip]).empty()) {
    spec.sync_group =
        graph_.nodes[node].id + ": " + graph_.clip_names[spec.clip] + " and its replacements";
  }
  const int original = AddOne(node, field, spec, fields);
  for (const ClipReplacement& replacement : sets_.Of(graph_.clip_names[spec.clip])) {
    PlayerSpec variant = spec;
    variant.clip = clips_.UseInPlaceOf(spec.clip, replacement);
    const int index = AddOne(node, replacement.field, variant, fields);
    graph_.players[original].variants.push_back({index, replacement.set_weight});
  }
  if (!graph_.players[original].variants.empty()) graph_.varied_players.push_back(original);
  return original;
}

int PlayerBuilder::AddOne(int node, const std::string& field, const PlayerSpec& spec,
                          NodeBuilder& fields) {
  const GraphClip& clip = graph_.clips[spec.clip];
  const int index = static_cast<int>(graph_.players.size());
  const std::string prefix = graph_.clip_names[spec.clip] + ".";
  const Time origin = spec.loop ? clip.loop_start : 0;
  ClipPlayer player{.node = node,
                    .clip = spec.clip,
                    .loop = spec.loop,
                    .has_notifies = !clip.notifies.notifies().empty(),
                    .travels = clip.motion_bone != kNone,
                    .origin = origin,
                    .length = clip.length - origin};
  player.time = fields.AddField<Time>(
      prefix + "time", {.initial = static_cast<double>(origin + player.PositionAt(spec.start)),
                        .most = static_cast<double>(clip.length),
                        .restarts = true});
  player.rate = fields.AddField<double>(
      prefix + "rate", {.initial = 1, .least = -kFastestRate, .most = kFastestRate});
  player.started = fields.AddField<bool>(prefix + "started", {.restarts = true});
  if (player.loop && player.has_notifies) {
    player.only_stood = fields.AddField<bool>(prefix + "only_stood", {.restarts = true});
  }
  if (const int windows = clip.notifies.window_count(); windows > 0) {
    const FieldSpec bits{.most = static_cast<double>((uint64_t{1} << windows) - 1),
                         .restarts = true,
                         .signature = clip.notifies.signature()};
    player.open_windows = fields.AddField<uint64_t>(prefix + "open_windows", bits);
    player.spent_windows = fields.AddField<uint64_t>(prefix + "spent_windows", bits);
    graph_.windowed_players.push_back(index);
  }

  if (spec.driver) {
    player.runs_freely = false;
    graph_.clock_drivers.push_back({index, *spec.driver, InvertCurve(spec, fields),
                                    fields.AddField<bool>(prefix + "ran", {.restarts = true})});
  } else if ((spec.synced_within_node || !spec.sync_group.empty()) &&
             clip.length >= kShortestSyncedClip) {
    JoinSyncGroup(spec, prefix, fields, player);
  }
  draft_.player_fields.push_back(field);
  graph_.players.push_back(std::move(player));
  return index;
}

void PlayerBuilder::JoinSyncGroup(const PlayerSpec& spec, const std::string& prefix,
                                  NodeBuilder& fields, ClipPlayer& player) {
  player.runs_freely = false;
  player.group = GroupNumber(spec.sync_group, graph_.nodes[player.node].id, sync_groups_);
  graph_.sync_groups.resize(sync_groups_.size());
  graph_.sync_groups[player.group].players.push_back(static_cast<int>(graph_.players.size()));
  player.in_step = fields.AddField<bool>(prefix + "in_step", {.restarts = true});
  player.leads = fields.AddField<bool>(prefix + "leads", {.restarts = true});
  player.sent_early = fields.AddField<int64_t>(
      prefix + "sent_early", {.least = -kLargestCount,
                              .most = kLargestCount,
                              .restarts = true,
                              .signature = graph_.clips[spec.clip].notifies.signature()});
}

std::optional<InverseCurve> PlayerBuilder::InvertCurve(const PlayerSpec& spec,
                                                       NodeBuilder& fields) {
  if (!spec.matched_curve || inverse_keys_ > kMostInverseKeys) return std::nullopt;
  const std::string& name = *spec.matched_curve;
  const std::string clip = Quoted(graph_.clip_names[spec.clip]);
  const std::optional<Curve> curve = clips_.CurveOf(spec.clip, name);
  if (!curve) {
    fields.Fail("match.curve", "clip " + clip + " has no curve " + Quoted(name) +
                                   "; `root_motion: {curves: true}` gives it distance, "
                                   "distance_left, heading and heading_left");
    return std::nullopt;
  }
  InverseCurve inverse = Inverted(*curve, graph_.clips[spec.clip].length);
  inverse.is_distance = IsDistanceCurve(name);
  if (inverse.keys.front().value == inverse.keys.back().value) {
    fields.Fail("match.curve", "curve " + Quoted(name) + " of clip " + clip + " never changes");
  }
  if (inverse_keys_ += inverse.keys.size(); inverse_keys_ > kMostInverseKeys) {
    fields.Fail("match", "takes the graph's matched curves past " +
                             std::to_string(kMostInverseKeys) + " keys in all");
  }
  return inverse;
}

}  // namespace posewire
