#include "client/load/script.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "client/hitboxes/fit.h"
#include "client/hitboxes/rest_skeleton.h"
#include "core/base/hash.h"
#include "core/base/messages.h"
#include "core/base/status.h"

namespace posewire::load {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;
constexpr double kShortestLag = 0.02;
constexpr double kLongestLag = 0.15;
// In body sizes. With these the players' circles never meet, and about half of the rays hit.
constexpr double kCircleRadius = 1.5;
constexpr double kAimError = 0.2;

// In [0, 1), the same for the same two numbers.
double Draw(uint64_t a, uint64_t b) {
  return static_cast<double>(HashInteger(a, b) >> 11) * 0x1p-53;
}

Vec3 OnCircle(double radius, double angle) {
  return {radius * std::cos(angle), 0, -radius * std::sin(angle)};
}

}  // namespace

absl::StatusOr<Script> Script::Layered(const v1::Rig& rig, int characters, double rate) {
  POSEWIRE_ASSIGN_OR_RETURN(const bench::Workload workload,
                            bench::MakeWorkload(rig, bench::WorkloadKind::kUpdate));
  Script script;
  script.rig_ = rig;
  script.graph_ = workload.graph;
  script.tick_ = workload.Tick(characters);
  script.tick_.set_dt(1 / rate);
  script.characters_ = characters;
  script.rate_ = rate;
  return script;
}

absl::StatusOr<Script> Script::Match(const ImportedRig& asset, int players, double rate) {
  if (players < 2) return InvalidField("", "a match needs at least 2 characters");
  POSEWIRE_ASSIGN_OR_RETURN(Script script, Layered(asset.rig, players, rate));
  const std::vector<v1::Hitbox> hitboxes = FitHitboxes(asset.rig, asset.meshes).hitboxes;
  if (hitboxes.empty()) {
    return InvalidField("", "a match needs a mesh, or a bone with a length, to fit hitboxes to");
  }
  script.graph_.mutable_hitboxes()->Add(hitboxes.begin(), hitboxes.end());
  script.MeasureBody();
  script.match_ = true;
  for (int id = 1; id <= players; ++id) {
    script.tick_.add_commands()->set_character(id);
    script.tick_.add_queries()->mutable_raycast()->mutable_ignore()->add_characters(id);
  }
  script.Vary(2, script.tick_);
  return script;
}

absl::StatusOr<Script> Script::Crowd(const v1::Rig& rig, int characters, double rate,
                                     v1::Encoding encoding) {
  POSEWIRE_ASSIGN_OR_RETURN(Script script, Layered(rig, characters, rate));
  script.tick_.add_queries()->mutable_packed_poses()->set_encoding(encoding);
  return script;
}

v1::StepRequest Script::Opening() const {
  v1::StepRequest request = bench::Workload::Opening(characters_);
  request.set_sequence(1);
  return request;
}

void Script::Vary(uint64_t tick, v1::StepRequest& request) const {
  request.set_sequence(tick);
  if (!match_) return;
  const int first_move = request.commands_size() - characters_;
  for (int player = 0; player < characters_; ++player) {
    v1::Move& move = *request.mutable_commands(first_move + player)->mutable_move();
    const double half_turn = Bearing(player, static_cast<double>(tick)) / 2;
    Write(Place(player, static_cast<double>(tick)), move.mutable_position());
    Write(Quat{0, std::sin(half_turn), 0, std::cos(half_turn)}, move.mutable_rotation());
    Aim(player, tick, *request.mutable_queries(player)->mutable_raycast());
  }
}

void Script::MeasureBody() {
  Vec3 low = Vec3{1, 1, 1} * kLargestCoordinate;
  Vec3 high = -low;
  for (const RestBone& bone : AtRest(rig_)) {
    const auto rides_it = [&](const v1::Hitbox& hitbox) { return hitbox.bone() == bone.name; };
    if (std::ranges::none_of(graph_.hitboxes(), rides_it)) continue;
    low = Min(low, bone.to_model.position);
    high = Max(high, bone.to_model.position);
  }
  body_centre_ = Lerp(low, high, 0.5);
  body_size_ = std::max(LargestMagnitude(high - low), 0.1);
}

double Script::Bearing(int player, double tick) const {
  return kTurn * Draw(player, 0) + (1 + Draw(player, 1)) * tick / rate_;
}

Vec3 Script::Place(int player, double tick) const {
  const Vec3 home = OnCircle(characters_, kTurn * player / characters_);
  return (home + OnCircle(kCircleRadius, Bearing(player, tick))) * body_size_;
}

void Script::Aim(int player, uint64_t tick, v1::RaycastQuery& ray) const {
  const uint64_t shot = HashInteger(tick, player);
  const int target = static_cast<int>((player + 1 + shot % (characters_ - 1)) % characters_);
  const double lag = Lerp(kShortestLag, kLongestLag, Draw(player, 2));
  // Nobody is placed before tick 2.
  const double seen = std::max(static_cast<double>(tick) - lag * rate_, 2.0);
  const Vec3 error{Draw(shot, 0) * 2 - 1, Draw(shot, 1) * 2 - 1, Draw(shot, 2) * 2 - 1};
  const Vec3 origin = Place(player, static_cast<double>(tick)) + body_centre_;
  const Vec3 mark = Place(target, seen) + body_centre_ + error * (kAimError * body_size_);
  Write(origin, ray.mutable_origin());
  Write(mark - origin, ray.mutable_direction());
  ray.set_tick(seen);
}

absl::Status CheckOutcome(const v1::StepResponse& reply) {
  if (!reply.command_errors().empty()) return FromError(reply.command_errors(0));
  for (const v1::QueryResult& result : reply.results()) {
    if (result.has_error()) return FromError(result.error());
  }
  return absl::OkStatus();
}

int CountHits(const v1::StepResponse& reply) {
  return static_cast<int>(std::ranges::count_if(reply.results(), [](const v1::QueryResult& result) {
    return result.has_raycast() && !result.raycast().hits().empty();
  }));
}

}  // namespace posewire::load
