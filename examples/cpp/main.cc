// Plays a short match between scripted players, who see the game 200 ms late.
//
//   game_server              with the engine in this process
//   game_server HOST:PORT    with the engine on that server
#include <posewire/client.h>
#include <posewire/error.h>
#include <posewire/poses.h>
#include <posewire/preload.h>

#include <algorithm>
#include <cstdio>
#include <deque>
#include <numbers>

#include "game.h"

namespace game {
namespace {

constexpr PlayerId kKnight = 1;
constexpr PlayerId kGuard = 2;
constexpr PlayerId kSniper = 3;
constexpr size_t kLagTicks = kTickRate / 5;
constexpr float kHalfTurn = std::numbers::pi_v<float>;

const char* NameOf(PlayerId id) { return std::array{"knight", "guard", "sniper"}.at(id - kKnight); }

// What a player's own program does with an update: it decodes the poses, and finds a head in them.
absl::StatusOr<Vector> FindHead(const Update& update, const posewire::v1::RigInfo& rig,
                                PlayerId id) {
  std::vector<posewire::BoneTransform> bones;
  if (absl::Status status = posewire::DecodeTransforms(update.poses, &bones); !status.ok()) {
    return status;
  }
  const auto& ids = update.poses.characters();
  const auto character = std::find(ids.begin(), ids.end(), id);
  const auto head = std::find_if(rig.bones().begin(), rig.bones().end(),
                                 [](const auto& bone) { return bone.name() == "head"; });
  if (character == ids.end() || head == rig.bones().end()) return absl::NotFoundError("no head");
  return bones[(character - ids.begin()) * update.poses.bone_count() + (head - rig.bones().begin())]
      .position;
}

absl::Status AimAtKnight(Game& game, const Update& seen, const posewire::v1::RigInfo& rig) {
  const absl::StatusOr<Vector> neck = FindHead(seen, rig, kKnight);
  if (!neck.ok()) return neck.status();
  const auto [x, y, z] = *neck;
  const Vector& from = game.player(kSniper).position;
  game.Shoot(kSniper, {x - from[0], y + 0.1F - kEyeHeight, z - from[2]}, seen.tick);
  std::printf("the sniper aims at z = %.1f, but the knight has run on to z = %.1f\n", z,
              game.player(kKnight).position[2]);
  return absl::OkStatus();
}

absl::Status PlayMatch(Game& game, const posewire::v1::RigInfo& rig) {
  game.Join(kKnight, {0, 0, 0}, 0);
  game.Join(kGuard, {0, 0, 7}, kHalfTurn);
  game.Join(kSniper, {10, 0, 3}, -kHalfTurn / 2);

  // The updates on their way to the players, oldest first. A real server would also wait here for
  // each tick's time to come.
  std::deque<Update> in_flight(1);
  for (int tick = 1; tick <= 100; ++tick) {
    const Update& seen = in_flight.front();
    if (tick == 1) game.Run(kKnight, 4);
    if (tick == 30) {
      if (absl::Status status = AimAtKnight(game, seen, rig); !status.ok()) return status;
    }
    if (tick == 55) game.Run(kKnight, 0);
    if (tick == 70) {
      std::printf("the knight is stopped at z = %.1f, and swings\n",
                  game.player(kKnight).position[2]);
      game.Swing(kKnight, seen.tick);
    }

    absl::StatusOr<Update> update = game.Tick();
    if (!update.ok()) return update.status();
    for (const Blow& blow : update->blows) {
      std::printf("tick %d: the %s's %s hits the %s's %s, and leaves %d health\n", tick,
                  NameOf(blow.attacker), blow.weapon.c_str(), NameOf(blow.victim),
                  blow.hitbox.c_str(), blow.health_left);
    }
    in_flight.push_back(*std::move(update));
    if (in_flight.size() > kLagTicks + 1) in_flight.pop_front();
  }
  std::printf("the match ends with the hash %s\n", in_flight.back().hash.c_str());
  return absl::OkStatus();
}

absl::Status HostMatch(posewire::Client& client) {
  const auto graphs = posewire::Preload(client, CONTENT_DIR);
  if (!graphs.ok()) return graphs.status();

  posewire::v1::CreateSessionRequest create;
  create.set_graph(graphs->at(0).id());
  const auto session = client.CreateSession(create);
  if (!session.ok()) return session.status();

  Game game(client, session->name());
  absl::Status status = PlayMatch(game, graphs->at(0).rig());

  posewire::v1::DeleteSessionRequest remove;
  remove.set_session(session->name());
  status.Update(client.DeleteSession(remove));
  return status;
}

}  // namespace
}  // namespace game

int main(int argc, char** argv) {
  // This is the only line that knows where the engine is.
  const auto client =
      argc > 1 ? posewire::NewRemoteClient(argv[1]) : posewire::NewInProcessClient();

  const absl::Status status = game::HostMatch(*client);
  if (status.ok()) return 0;
  const posewire::v1::Error error = posewire::ErrorOf(status);
  std::fprintf(stderr, "%s: %s\n", error.reason().c_str(), error.message().c_str());
  return 1;
}
