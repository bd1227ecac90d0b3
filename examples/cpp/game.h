// The rules of a small authoritative game. Players send what they want to do; the game decides
// where they are and what they hit. It neither knows nor cares where the engine behind its client
// runs.
#pragma once

#include <posewire/client.h>

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace game {

using PlayerId = uint64_t;
using Vector = std::array<float, 3>;

inline constexpr int kTickRate = 30;
inline constexpr float kEyeHeight = 1.6F;

struct Blow {
  PlayerId attacker;
  PlayerId victim;
  std::string weapon;
  std::string hitbox;
  int health_left;
};

// What the game sends to every player after a tick.
struct Update {
  uint64_t tick = 0;
  // Everyone's bones in world space, at 12 bytes each.
  posewire::v1::PoseBatch poses;
  std::vector<Blow> blows;
  // Equal for equal inputs, on any machine.
  std::string hash;
};

class Game {
 public:
  struct Player {
    Vector position;
    // Radians about Y. At 0 the player faces +Z.
    float yaw;
    int health = 100;
    bool swinging = false;
    // How far behind the game the player's view was when the swing began.
    uint64_t swing_lag = 0;
    // A blade that stays in a body touches it at every tick, but a swing hurts once.
    std::set<PlayerId> struck{};
  };

  // `session` is new, and its graph is the demo swordsman's.
  Game(posewire::Client& client, const std::string& session);

  // These take effect at the next tick. `seen_tick` is the update that the player was looking at.
  void Join(PlayerId id, const Vector& position, float yaw);
  void Run(PlayerId id, double metres_per_second);
  void Shoot(PlayerId id, const Vector& direction, uint64_t seen_tick);
  void Swing(PlayerId id, uint64_t seen_tick);

  // One call to the engine carries all the inputs out, and brings all the answers back.
  absl::StatusOr<Update> Tick();

  const Player& player(PlayerId id) const { return players_.at(id); }

 private:
  posewire::v1::Command& Order(PlayerId id);
  void Place(PlayerId id);
  uint64_t TrustedLag(uint64_t seen_tick) const;
  void AskForSweeps();
  void Travel(const posewire::v1::CharacterMotion& motion);
  void Hurt(PlayerId attacker, const std::string& weapon, const posewire::v1::Hit& hit,
            Update* update);

  posewire::Client& client_;
  std::map<PlayerId, Player> players_;
  uint64_t tick_ = 0;
  // Fills up between ticks. `attackers_` has whoever is behind each of its hit queries.
  posewire::v1::StepRequest next_step_;
  std::vector<PlayerId> attackers_;
  posewire::v1::StepResponse reply_;
};

}  // namespace game
