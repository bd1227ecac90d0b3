#include "client/load/script.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "client/hitboxes/fit.h"
#include "core/base/messages.h"
#include "core/base/status.h"
#include "core/compiler/graph/compile.h"
#include "core/messages/session/message_session.h"
#include "core/runtime/base/hash.h"

namespace posewire::load {
namespace {

using bench::Scatter;

constexpr double kTurn = 2 * std::numbers::pi;
constexpr double kShortestLag = 0.02;
constexpr double kLongestLag = 0.15;
// In body sizes. With these the players' circles never meet, and about half of the rays hit.
constexpr double kCircleRadius = 1.5;
constexpr double kAimError = 0.2;

Vec3 OnCircle(double radius, double angle) {
  return {radius * std::cos(angle), 0, -radius * std::sin(angle)};
}

// From a position track's first key to its last.
double Travel(const v1::Keys& keys) {
  const int tangent = keys.interpolation() == v1::INTERPOLATION_CUBIC ? 3 : 0;
  if (keys.values_size() < 3 + 2 * tangent) return 0;
  const auto key = [&](int i) {
    return Vec3{keys.values(i), keys.values(i + 1), keys.values(i + 2)};
  };
  return Length(key(keys.values_size() - 3 - tangent) - key(tangent));
}

// The topmost bone that one of the graph's clips carries away, if any does.
std::optional<uint32_t> TravellingBone(const v1::Rig& rig, const v1::Graph& graph) {
  constexpr double kLeastTravel = 0.1;
  std::optional<uint32_t> bone;
  for (const v1::Clip& clip : rig.clips()) {
    const auto uses_it = [&](const v1::ClipNotes& notes) { return notes.source() == clip.name(); };
    if (std::ranges::none_of(graph.clips(), uses_it)) continue;
    for (const v1::Track& track : clip.tracks()) {
      if (track.property() == v1::PROPERTY_POSITION && Travel(track.keys()) > kLeastTravel) {
        bone = std::min(bone.value_or(track.bone()), track.bone());
      }
    }
  }
  return bone;
}

// Adds a copy of a clip in which the bone stays at its rest position, and returns its name.
std::string AddClipInPlace(const std::string& source, uint32_t bone, v1::Rig& rig) {
  v1::Clip clip = *std::find_if(rig.clips().begin(), rig.clips().end(),
                                [&](const v1::Clip& other) { return other.name() == source; });
  clip.set_name(source + " (in place)");
  const auto moves_it = [bone](const v1::Track& track) {
    return track.bone() == bone && track.property() == v1::PROPERTY_POSITION;
  };
  auto& tracks = *clip.mutable_tracks();
  tracks.erase(std::remove_if(tracks.begin(), tracks.end(), moves_it), tracks.end());
  *rig.add_clips() = clip;
  return clip.name();
}

// Bodies then stay where the game places them, and replies carry their root motion.
void TakeOutTravel(v1::Rig& rig, v1::Graph& graph) {
  for (const v1::Node& node : graph.nodes()) {
    const std::string& name = node.clip().name();
    const auto is_it = [&](const v1::ClipNotes& notes) { return notes.name() == name; };
    if (name.empty() || std::ranges::any_of(graph.clips(), is_it)) continue;
    v1::ClipNotes& notes = *graph.add_clips();
    notes.set_name(name);
    notes.set_source(name);
  }
  const std::optional<uint32_t> bone = TravellingBone(rig, graph);
  if (!bone) return;
  for (v1::ClipNotes& notes : *graph.mutable_clips()) {
    if (notes.has_additive()) {
      notes.set_source(AddClipInPlace(notes.source(), *bone, rig));
    } else {
      notes.mutable_root_motion()->set_bone(rig.bones(static_cast<int>(*bone)).name());
      notes.mutable_root_motion()->set_turn(false);
    }
  }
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
  TakeOutTravel(script.rig_, script.graph_);
  POSEWIRE_RETURN_IF_ERROR(script.MeasureBody());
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

// By playing the graph, since some files' rest poses stand far from where their clips do.
absl::Status Script::MeasureBody() {
  constexpr int kPhases = 8;
  POSEWIRE_ASSIGN_OR_RETURN(const std::shared_ptr<const Rig> rig, Rig::Load(rig_, "rig"));
  POSEWIRE_ASSIGN_OR_RETURN(const GraphHandle graph, CompileGraph(graph_, *rig, "graph"));
  POSEWIRE_ASSIGN_OR_RETURN(const std::unique_ptr<MessageSession> session,
                            MessageSession::Create(graph, {}));
  v1::StepRequest request = bench::Workload::Opening(kPhases);
  request.add_queries()->mutable_hitboxes();
  v1::StepResponse reply;
  const auto own_graph = [&](const std::string&) -> absl::StatusOr<GraphHandle> { return graph; };
  POSEWIRE_RETURN_IF_ERROR(session->Step(request, own_graph, &reply));
  POSEWIRE_RETURN_IF_ERROR(CheckOutcome(reply));

  Vec3 low = Vec3{1, 1, 1} * kLargestCoordinate;
  Vec3 high = -low;
  for (const v1::HitboxShape& shape : reply.results(0).hitboxes().shapes()) {
    low = Min(low, ToVec3(shape.position()));
    high = Max(high, ToVec3(shape.position()));
  }
  body_centre_ = Lerp(low, high, 0.5);
  body_size_ = std::max(LargestMagnitude(high - low), 0.1);
  return absl::OkStatus();
}

double Script::Bearing(int player, double tick) const {
  return kTurn * Scatter(player, 0) + (1 + Scatter(player, 1)) * tick / rate_;
}

Vec3 Script::Place(int player, double tick) const {
  const Vec3 home = OnCircle(characters_, kTurn * player / characters_);
  return (home + OnCircle(kCircleRadius, Bearing(player, tick))) * body_size_;
}

void Script::Aim(int player, uint64_t tick, v1::RaycastQuery& ray) const {
  const uint64_t shot = HashInteger(tick, player);
  const int target = static_cast<int>((player + 1 + shot % (characters_ - 1)) % characters_);
  const double lag = Lerp(kShortestLag, kLongestLag, Scatter(player, 2));
  // Nobody is placed before tick 2.
  const double seen = std::max(static_cast<double>(tick) - lag * rate_, 2.0);
  const Vec3 error{Scatter(shot, 0) * 2 - 1, Scatter(shot, 1) * 2 - 1, Scatter(shot, 2) * 2 - 1};
  const Vec3 origin = Place(player, static_cast<double>(tick)) + body_centre_;
  const Vec3 mark = Place(target, seen) + body_centre_ + error * (kAimError * body_size_);
  Write(origin, ray.mutable_origin());
  Write(mark - origin, ray.mutable_direction());
  ray.set_tick(seen);
}

absl::Status CheckOutcome(const v1::StepResponse& reply) {
  if (reply.has_error()) return FromError(reply.error());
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
