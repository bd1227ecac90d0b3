#include "game.h"

#include <posewire/error.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace game {
namespace {

namespace v1 = posewire::v1;

constexpr double kTopSpeed = 4;
constexpr uint64_t kMostLagTicks = kTickRate / 2;
// Players' centres come no closer than this many metres.
constexpr float kBodyGap = 1;
constexpr int kHeadDamage = 60;
constexpr int kBodyDamage = 25;

void Write(const Vector& vector, v1::Vec3* out) {
  out->set_x(vector[0]);
  out->set_y(vector[1]);
  out->set_z(vector[2]);
}

bool EndsSwing(const v1::Event& event) {
  return event.name() == "attack" && (event.kind() == v1::EVENT_KIND_MONTAGE_FINISHED ||
                                      event.kind() == v1::EVENT_KIND_MONTAGE_INTERRUPTED);
}

}  // namespace

Game::Game(posewire::Client& client, const std::string& session) : client_(client) {
  next_step_.set_session(session);
  next_step_.set_dt(1.0 / kTickRate);
  next_step_.set_want_hash(true);
}

void Game::Join(PlayerId id, const Vector& position, float yaw) {
  players_[id] = {.position = position, .yaw = yaw};
  Order(id).mutable_spawn()->set_apply_root_motion(true);
  Place(id);
}

// One bad number would have the whole step refused, so what players send is checked first.
void Game::Run(PlayerId id, double metres_per_second) {
  if (std::isnan(metres_per_second)) return;
  v1::ParameterValue& speed = *Order(id).mutable_set()->add_parameters();
  speed.set_name("speed");
  speed.set_number(std::clamp(metres_per_second, 0.0, kTopSpeed));
}

// The ray meets the others as the shooter saw them, but starts where the game has the shooter.
void Game::Shoot(PlayerId id, const Vector& direction, uint64_t seen_tick) {
  const auto [dx, dy, dz] = direction;
  const float length = std::hypot(dx, dy, dz);
  if (!std::isnormal(length)) return;
  const auto [x, y, z] = players_.at(id).position;
  v1::RaycastQuery& ray = *next_step_.add_queries()->mutable_raycast();
  Write({x, y + kEyeHeight, z}, ray.mutable_origin());
  Write({dx / length, dy / length, dz / length}, ray.mutable_direction());
  ray.mutable_ignore()->add_characters(id);
  ray.set_tick(static_cast<double>(tick_ - TrustedLag(seen_tick)));
  attackers_.push_back(id);
}

void Game::Swing(PlayerId id, uint64_t seen_tick) {
  Player& player = players_.at(id);
  if (player.swinging) return;
  player.swinging = true;
  player.swing_lag = TrustedLag(seen_tick);
  player.struck.clear();
  Order(id).mutable_play_montage()->set_name("attack");
}

absl::StatusOr<Update> Game::Tick() {
  AskForSweeps();
  v1::PackedPosesQuery& poses = *next_step_.add_queries()->mutable_packed_poses();
  poses.set_space(v1::SPACE_WORLD);
  poses.set_encoding(v1::ENCODING_QUANTIZED);
  // With its number, a step that is sent twice is applied once.
  next_step_.set_sequence(tick_ + 1);

  absl::Status status = client_.Step(next_step_, &reply_);
  next_step_.clear_commands();
  next_step_.clear_queries();
  const std::vector<PlayerId> attackers = std::exchange(attackers_, {});
  if (!status.ok()) return status;
  tick_ = reply_.tick();

  // A command or a query can fail alone. In this game only a bug would make one.
  if (!reply_.command_errors().empty()) return posewire::StatusOf(reply_.command_errors(0));
  Update update{.tick = tick_, .poses = {}, .blows = {}, .hash = reply_.hash()};
  for (int i = 0; i < reply_.results_size(); ++i) {
    const v1::QueryResult& result = reply_.results(i);
    if (result.has_error()) return posewire::StatusOf(result.error());
    // Hits come nearest first, and a bullet stops at the first.
    if (!result.raycast().hits().empty()) {
      Hurt(attackers[i], "shot", result.raycast().hits(0), &update);
    }
    for (const v1::Hit& hit : result.melee_sweep().hits()) {
      if (players_.at(attackers[i]).struck.insert(hit.character()).second) {
        Hurt(attackers[i], "cut", hit, &update);
      }
    }
    // Everyone has the same graph, so there is one batch at most.
    for (const v1::PoseBatch& batch : result.packed_poses().batches()) update.poses = batch;
  }
  for (const v1::CharacterMotion& motion : reply_.root_motion()) Travel(motion);
  for (const v1::Event& event : reply_.events()) {
    if (EndsSwing(event)) players_.at(event.character()).swinging = false;
  }
  return update;
}

v1::Command& Game::Order(PlayerId id) {
  v1::Command& command = *next_step_.add_commands();
  command.set_character(id);
  return command;
}

void Game::Place(PlayerId id) {
  const Player& player = players_.at(id);
  v1::Move& move = *Order(id).mutable_move();
  Write(player.position, move.mutable_position());
  move.mutable_rotation()->set_y(std::sin(player.yaw / 2));
  move.mutable_rotation()->set_w(std::cos(player.yaw / 2));
}

// A player cannot claim to have seen the future, or a past so old that the victim would feel
// cheated.
uint64_t Game::TrustedLag(uint64_t seen_tick) const {
  return std::min(tick_ - std::min(seen_tick, tick_), kMostLagTicks);
}

// Each sweep follows a blade through the coming tick, while its clip's `damage` window is open.
void Game::AskForSweeps() {
  for (const auto& [id, player] : players_) {
    if (!player.swinging) continue;
    v1::MeleeSweepQuery& sweep = *next_step_.add_queries()->mutable_melee_sweep();
    sweep.set_character(id);
    sweep.set_socket("blade");
    sweep.set_window("damage");
    sweep.set_rewind_ticks(static_cast<double>(player.swing_lag));
    attackers_.push_back(id);
  }
}

// The animation says how far the feet went, and the engine has moved the character that far. The
// game follows, and overrules it when a body is in the way.
void Game::Travel(const v1::CharacterMotion& motion) {
  Player& player = players_.at(motion.character());
  const v1::Vec3& step = motion.translation();
  if (step.x() == 0 && step.z() == 0) return;
  auto& [x, y, z] = player.position;
  x += step.x() * std::cos(player.yaw) + step.z() * std::sin(player.yaw);
  z += step.z() * std::cos(player.yaw) - step.x() * std::sin(player.yaw);

  for (const auto& [id, other] : players_) {
    const float dx = x - other.position[0];
    const float dz = z - other.position[2];
    const float distance = std::hypot(dx, dz);
    if (distance == 0 || distance >= kBodyGap) continue;
    x = other.position[0] + dx * kBodyGap / distance;
    z = other.position[2] + dz * kBodyGap / distance;
    Place(motion.character());
  }
}

void Game::Hurt(PlayerId attacker, const std::string& weapon, const v1::Hit& hit, Update* update) {
  const bool on_head = std::count(hit.tags().begin(), hit.tags().end(), "head") > 0;
  Player& victim = players_.at(hit.character());
  victim.health = std::max(victim.health - (on_head ? kHeadDamage : kBodyDamage), 0);
  Order(hit.character()).mutable_play_montage()->set_name("flinch");
  update->blows.push_back({attacker, hit.character(), weapon, hit.hitbox(), victim.health});
}

}  // namespace game
