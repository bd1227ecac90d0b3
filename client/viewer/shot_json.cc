#include "client/viewer/shot_json.h"

#include <algorithm>
#include <cmath>

#include "client/viewer/encode.h"
#include "core/base/messages.h"

namespace posewire::viewer {
namespace {

using text::Json;

// Metres.
constexpr double kFarthestMiss = 2;
constexpr int kHalvings = 22;
// As often as the engine samples a blade, unless a sweep is long.
constexpr double kBladesPerSecond = 480;
constexpr double kMostBlades = 500;

// A ray, a ball, or a blade at one instant, as the sweep that covers the same space.
using Probe = v1::SphereSweepQuery;

// The move that sets the blade back with its platform, `fraction` through the tick of `frame`.
Affine RewindOfPlatform(const v1::MeleeSweepQuery& sweep, const History& history,
                        const Frame& frame, double fraction) {
  const CharacterFrame* now = sweep.has_platform() ? frame.Find(sweep.platform()) : nullptr;
  const Result<Instant> instant =
      history.Locate(static_cast<double>(frame.tick) - 1 + fraction - sweep.rewind_ticks());
  if (now == nullptr || !instant.ok()) return {};
  const Result<CharacterInstant> then = FindCharacter(*instant, sweep.platform());
  if (!then.ok()) return {};
  const Transform place = PlaceInsideTick(history.Find(frame.tick - 1), *now, fraction);
  return ToAffine(then->Place()) * Inverse(ToAffine(place)).value_or(Affine{});
}

// Where the blade was while its window was open.
std::vector<Probe> BladeProbes(const v1::MeleeSweepQuery& sweep, const HistoryView& view) {
  const History& history = view.history();
  const double seconds =
      view.Nearest(sweep.to_tick()).seconds - view.Nearest(sweep.from_tick()).seconds;
  const int steps =
      static_cast<int>(std::clamp(std::ceil(seconds * kBladesPerSecond), 1.0, kMostBlades));
  BonePoser poser;
  std::vector<Probe> probes;
  for (int step = 0; step <= steps; ++step) {
    const double tick =
        std::lerp(sweep.from_tick(), sweep.to_tick(), static_cast<double>(step) / steps);
    // A whole tick is the end of its own step, but where the sweep starts it is the next one's
    // start.
    const auto whole = static_cast<uint64_t>(
        step == 0 ? std::min(std::floor(tick) + 1, std::ceil(sweep.to_tick())) : std::ceil(tick));
    const Frame* frame = history.Find(whole);
    const CharacterFrame* attacker = frame != nullptr ? frame->Find(sweep.character()) : nullptr;
    if (attacker == nullptr) continue;
    const CompiledGraph& graph = frame->GraphOf(*attacker);
    const double fraction = tick + 1 - static_cast<double>(whole);
    const auto is_open = [&](const WindowSpan& span) {
      return graph.window_names[span.name] == sweep.window() && span.from <= fraction &&
             fraction <= span.to;
    };
    const std::optional<int> index = graph.socket_names.Find(sweep.socket());
    if (!index || (!sweep.window().empty() &&
                   std::ranges::none_of(frame->WindowsOf(attacker->id), is_open))) {
      continue;
    }
    const Socket& socket = graph.sockets[*index];
    const Affine bone =
        RewindOfPlatform(sweep, history, *frame, fraction) *
        poser.BoneInsideTick(history.Find(whole - 1), *frame, *attacker, socket.bone, fraction);
    const Vec3 base = TransformPoint(bone, socket.placement.position);
    const Vec3 edge = TransformPoint(bone, socket.tip) - base;
    Probe& probe = probes.emplace_back();
    Write(base, probe.mutable_origin());
    Write(NormalizedOr(edge, {0, 1, 0}), probe.mutable_direction());
    probe.set_max_distance(Length(edge));
    probe.set_radius(socket.radius * frame->RecipeOf(*attacker).scale());
    probe.set_tick(tick - sweep.rewind_ticks());
    *probe.mutable_ignore() = sweep.ignore();
    probe.mutable_ignore()->add_characters(sweep.character());
  }
  return probes;
}

std::vector<Probe> ProbesOf(const v1::Query& query, const HistoryView& history) {
  if (query.has_melee_sweep()) return BladeProbes(query.melee_sweep(), history);
  Probe probe = query.sphere_sweep();
  if (const v1::RaycastQuery& ray = query.raycast(); query.has_raycast()) {
    *probe.mutable_origin() = ray.origin();
    *probe.mutable_direction() = ray.direction();
    if (ray.has_max_distance()) probe.set_max_distance(ray.max_distance());
    *probe.mutable_ignore() = ray.ignore();
    probe.set_tick(ray.tick());
  } else if (const v1::OverlapQuery& ball = query.overlap(); query.has_overlap()) {
    *probe.mutable_origin() = ball.center();
    probe.mutable_direction()->set_y(1);
    probe.set_max_distance(0);
    probe.set_radius(ball.radius());
    *probe.mutable_ignore() = ball.ignore();
    probe.set_tick(ball.tick());
  }
  return {probe};
}

Vec3 PointAlong(const Probe& probe, double distance) {
  return ToVec3(probe.origin()) + NormalizedOr(ToVec3(probe.direction()), {}) * distance;
}

struct NearMiss {
  // Metres between the shot and the hitbox.
  double gap = kFarthestMiss;
  double tick = 0;
  Vec3 from;
  v1::Hit nearest;
};

// Finds, by halving, how much thicker the shot would have had to be for the engine to give a hit.
std::optional<NearMiss> FindNearMiss(std::span<const Probe> probes, HistoryView& history) {
  std::optional<NearMiss> best;
  for (const Probe& probe : probes) {
    const auto touch = [&](double more) -> std::optional<double> {
      v1::Query thicker;
      *thicker.mutable_sphere_sweep() = probe;
      thicker.mutable_sphere_sweep()->set_radius(probe.radius() + more);
      const v1::QueryResult result = history.Ask(thicker);
      return HitsOf(result).empty() ? std::nullopt : std::optional(HitsOf(result)[0].distance());
    };
    double enough = best ? best->gap : kFarthestMiss;
    std::optional<double> distance = touch(enough);
    if (!distance) continue;
    double too_little = 0;
    for (int i = 0; i < kHalvings; ++i) {
      const double middle = (too_little + enough) / 2;
      const std::optional<double> touched = touch(middle);
      (touched ? enough : too_little) = middle;
      if (touched) distance = touched;
    }
    v1::Query query;
    v1::OverlapQuery& ball = *query.mutable_overlap();
    Write(PointAlong(probe, *distance), ball.mutable_center());
    ball.set_radius(probe.radius() + enough + kFarthestMiss);
    *ball.mutable_ignore() = probe.ignore();
    ball.set_tick(probe.tick());
    const v1::QueryResult result = history.Ask(query);
    if (!HitsOf(result).empty())
      best = {enough, probe.tick(), ToVec3(ball.center()), HitsOf(result)[0]};
  }
  return best;
}

// The same query without rewinding. Nothing if it did not rewind.
std::optional<v1::Query> Unrewound(const Shot& shot) {
  v1::Query query = shot.query;
  const double latest = shot.header.asked.tick;
  if (query.has_melee_sweep() ? query.melee_sweep().rewind_ticks() == 0
                              : shot.header.at.tick > latest - 1) {
    return std::nullopt;
  }
  if (query.has_raycast()) query.mutable_raycast()->set_tick(latest);
  if (query.has_sphere_sweep()) query.mutable_sphere_sweep()->set_tick(latest);
  if (query.has_overlap()) query.mutable_overlap()->set_tick(latest);
  if (query.has_melee_sweep()) query.mutable_melee_sweep()->clear_rewind_ticks();
  return query;
}

// Adds the shot's path, and the hitboxes of whoever it hit or came nearest to.
void AddScene(const Shot& shot, HistoryView& history, Json& json) {
  const std::vector<Probe> probes = ProbesOf(shot.query, history);
  json["path"] = ListJson(probes);
  // A window may shut and open again within one sweep.
  double stride = INFINITY;
  for (size_t i = 1; i < probes.size(); ++i)
    stride = std::min(stride, probes[i].tick() - probes[i - 1].tick());
  for (size_t i = 1; i < probes.size(); ++i) {
    if (probes[i].tick() - probes[i - 1].tick() > 1.5 * stride) json["path"][i]["after_gap"] = true;
  }
  v1::Query body;
  body.mutable_hitboxes()->set_tick(shot.header.at.tick);
  if (!HitsOf(shot.result).empty()) {
    body.mutable_hitboxes()->add_characters(HitsOf(shot.result)[0].character());
  } else if (const std::optional<NearMiss> miss = FindNearMiss(probes, history)) {
    json["at"] = TimeJson(history.Nearest(miss->tick));
    json["near"] = {{"gap", miss->gap},
                    {"from", {{"x", miss->from.x}, {"y", miss->from.y}, {"z", miss->from.z}}},
                    {"nearest", MessageJson(miss->nearest)}};
    body.mutable_hitboxes()->set_tick(miss->tick);
    body.mutable_hitboxes()->add_characters(miss->nearest.character());
  } else {
    return;
  }
  json["hitboxes"] = ListJson(history.Ask(body).hitboxes().shapes());
}

}  // namespace

Json ShotJson(size_t number, const Shot& shot, HistoryView& history) {
  const Shot::Header& header = shot.header;
  Json json = {{"number", number},
               {"query", MessageJson(shot.query)},
               {"clicked", header.clicked},
               {"at", TimeJson(header.at)},
               {"asked", TimeJson(header.asked)},
               {"hits", ListJson(HitsOf(shot.result))},
               {"path", Json::array()},
               {"hitboxes", Json::array()}};
  if (shot.result.has_error()) {
    json["error"] = shot.result.error().message();
    return json;
  }
  const v1::QueryResult again = history.Ask(shot.query);
  const auto same = [](const v1::Hit& a, const v1::Hit& b) {
    return a.character() == b.character() && a.hitbox() == b.hitbox() &&
           ToVec3(a.point()) == ToVec3(b.point());
  };
  if (again.has_error() || !std::ranges::equal(HitsOf(again), HitsOf(shot.result), same)) {
    json["note"] = again.has_error() ? "Its ticks are no longer in history."
                                     : "A rollback or a restore has replaced its ticks since.";
    if (!shot.query.has_melee_sweep()) json["path"] = ListJson(ProbesOf(shot.query, history));
    return json;
  }
  AddScene(shot, history, json);
  if (const std::optional<v1::Query> query = Unrewound(shot)) {
    const v1::QueryResult result = history.Ask(*query);
    if (!result.has_error()) json["unrewound"] = ListJson(HitsOf(result));
  }
  return json;
}

}  // namespace posewire::viewer
