#include "tests/soak/bout.h"

#include <random>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "client/load/script.h"
#include "engine/archive/replay.h"
#include "tests/soak/audience.h"
#include "tests/support_server/match.h"

namespace posewire::soak {
namespace {

using test::Must;
using test::Yaml;

void Require(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error(what);
}

class Bout {
 public:
  Bout(Venue& venue, uint64_t number, const Cast& cast)
      : venue_(venue), number_(number), cast_(cast), random_(number) {}

  void Play() {
    const std::string first_graph = UploadGraph();
    Must(client_->CreateSession(
        Yaml(absl::Substitute("{name: $0, graph: $1, recording: $0, options: {rollback: $2}}",
                              name_, first_graph, rolls_back() ? "true" : "false"))));
    ++venue_.tally.sessions;
    StepEveryone("spawn: {apply_root_motion: true}");
    Audience audience(*client_, venue_.address, name_, /*with_vanisher=*/number_ % 3 == 0);
    venue_.tally.watches += audience.size();
    PlayAct();

    const std::string second_graph = UploadGraph();
    StepEveryone("swap_graph: {graph: " + second_graph + "}");
    Must(client_->DeleteGraph(Yaml("{graph: " + first_graph + "}")));
    const std::string snapshot = match_.Snapshot();
    const std::string saved_hash = hashes_.back();
    PlayAct();

    audience.LoseVanisher();
    Restore("session: " + name_ + ", replace: true", snapshot, saved_hash);
    PlayAct();
    PlayActOnTheClock();
    Must(client_->DeleteGraph(Yaml("{graph: " + second_graph + "}")));
    PlayAct();

    if (number_ % 4 == 0) {
      Restore("session: copy-of-" + name_, snapshot, saved_hash);
      ++venue_.tally.sessions;
      ++venue_.tally.abandoned;
    }
    const ScratchDirectory scratch;
    const std::filesystem::path recording = match_.FinishRecording(scratch.path() / "recording");
    Must(client_->DeleteRecording(Yaml("{recording: " + name_ + "}")));
    if (number_ % 4 == 1) {
      ++venue_.tally.abandoned;
    } else {
      Must(client_->DeleteSession(match_.With()));
    }
    audience.Leave();
    Require(!interrupted_, "a call was interrupted");
    CompareWithReplay(recording);
  }

 private:
  using Clock = std::chrono::steady_clock;

  static constexpr int kActs = 5;
  // Of a crowd, only these are given orders.
  static constexpr int kPlayers = 10;

  bool rolls_back() const { return number_ % 2 == 0; }
  int Below(int count) { return static_cast<int>(random_() % count); }
  int StepsPerAct() const {
    return std::max(3, static_cast<int>(venue_.bout_length.count() * cast_.rate / kActs));
  }

  void AwaitTick() {
    // A machine that has fallen behind does not make up for it.
    const std::chrono::duration<double> period(1 / cast_.rate);
    due_ = std::max(due_ + std::chrono::round<Clock::duration>(period), Clock::now());
    std::this_thread::sleep_until(due_);
  }

  // One that the server has never had, whose outer transitions are inertial. Gives its name.
  std::string UploadGraph() {
    const uint64_t serial = ++venue_.tally.graphs;
    v1::CreateGraphRequest request;
    request.set_name(absl::StrCat("graph-", serial));
    request.set_rig(venue_.rig);
    *request.mutable_graph() = venue_.graph;
    request.mutable_graph()->add_parameters()->MergeFrom(
        v1::Parameter(Yaml(absl::StrCat("{name: unused_", serial, ", float: 0}"))));
    for (v1::Node& node : *request.mutable_graph()->mutable_nodes()) {
      if (!node.has_state_machine()) continue;
      for (auto& transition : *node.mutable_state_machine()->mutable_transitions()) {
        transition.set_inertial(true);
      }
    }
    Must(client_->UploadGraph(request));
    return request.name();
  }

  // The items of a YAML list.
  std::string Orders() {
    const int player = 1 + Below(kPlayers);
    const std::string to = absl::StrCat("{character: ", player, ", ");
    const std::vector<std::string> orders = {
        absl::StrCat("set: {speed: ", Below(5), "}}"),
        "set: {jump: true}}",
        "play_montage: {name: attack}}",
        "play_montage: {name: flinch}}",
        absl::StrCat("move: {position: [", player, ", 0, 0], teleport: true}}"),
        "despawn: {}}, " + to + "spawn: {}}"};
    return to + orders[Below(static_cast<int>(orders.size()))];
  }

  std::string Questions() {
    const std::string ray =
        absl::Substitute("{raycast: {origin: [$0, 1.2, -5], direction: [0, 0, 1], tick: $1}}",
                         Below(kPlayers), static_cast<double>(tick_) + 0.5);
    return "queries: [" + ray + (cast_.characters > kPlayers ? ", {packed_poses: {}}]" : "]");
  }

  void Step(const std::string& commands, const std::string& more = "") {
    Must(client_->Step(match_.With(absl::Substitute("dt: $0, want_hash: true, commands: [$1], $2",
                                                    1 / cast_.rate, commands, more)),
                       &reply_));
    Must(load::CheckOutcome(reply_));
    tick_ = reply_.tick();
    hashes_.push_back(reply_.hash());
    ++venue_.tally.steps;
    venue_.tally.events += reply_.events_size();
    venue_.tally.hits += load::CountHits(reply_);
  }

  void StepEveryone(const std::string& order) {
    std::string commands;
    for (int character = 1; character <= cast_.characters; ++character) {
      absl::StrAppend(&commands, "{character: ", character, ", ", order, "}, ");
    }
    Step(commands);
  }

  void PlayAct() {
    for (int step = StepsPerAct(); step > 0; --step) {
      AwaitTick();
      Step(Orders(), Questions());
    }
    if (rolls_back()) Step("", absl::StrCat("rollback_to: ", tick_ - 2));
    Must(client_->Query(match_.With("queries: [{pose: {character: 1}}, {hitboxes: {}}]")));
    Must(client_->Inspect(match_.With("character: 1")));
  }

  void PlayActOnTheClock() {
    Must(client_->SetClock(match_.With(absl::StrCat("tick_rate: ", cast_.rate))));
    for (int step = 0; step < StepsPerAct(); ++step) {
      if (step % 4 == 0) Must(client_->QueueCommands(match_.With("commands: [" + Orders() + "]")));
      AwaitTick();
    }
    const uint64_t stopped_at = Must(client_->SetClock(match_.With())).tick();
    venue_.tally.clock_ticks += stopped_at - std::exchange(tick_, stopped_at);
  }

  void Restore(const std::string& fields, const std::string& snapshot, const std::string& hash) {
    const v1::SessionInfo info = Must(client_->RestoreSnapshot(Yaml("{" + fields + "}"), snapshot));
    Require(info.hash() == hash, "a restored snapshot has another hash");
    tick_ = info.tick();
  }

  // The replay also checks the hash that the server recorded for each of its clock's ticks.
  void CompareWithReplay(const std::filesystem::path& recording) const {
    std::vector<std::string> replayed;
    const auto keep = [&](const v1::StepRequest& request, const v1::StepResponse& reply) {
      if (request.want_hash()) replayed.push_back(reply.hash());
    };
    Require(Must(Replay(recording, {.on_step = keep})).finished, "the recording has no end");
    Require(replayed == hashes_, "the replay's hashes are not those that the server gave");
  }

  Venue& venue_;
  const uint64_t number_;
  const Cast cast_;
  std::mt19937_64 random_;
  const std::string name_ = absl::StrCat("bout-", number_);
  std::atomic<bool> interrupted_ = false;
  const std::unique_ptr<Client> client_ = NewRemoteClient(
      venue_.address, {.on_recovery = [this](const Recovery&) { interrupted_ = true; }});
  test::Match match_{*client_, name_};
  Clock::time_point due_;
  v1::StepResponse reply_;
  uint64_t tick_ = 0;
  // Of each step that the client made.
  std::vector<std::string> hashes_;
};

}  // namespace

void PlayBout(Venue& venue, uint64_t number, const Cast& cast) { Bout(venue, number, cast).Play(); }

}  // namespace posewire::soak
