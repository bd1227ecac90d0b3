// A snapshot file. What restores is stepped, queried, saved again and compared with a sound one.

#include "engine/archive/diff.h"
#include "engine/archive/snapshot.h"
#include "tests/fuzz/archives/seed_records.h"
#include "tests/fuzz/support/message_target.h"
#include "tests/fuzz/support/scratch_folder.h"

namespace posewire::fuzz {
namespace {

using storage::v1::Snapshot;

class SnapshotTarget final : public MessageTarget<Snapshot> {
 public:
  SnapshotTarget() {
    bool rollback = false;
    for (const SeedMatch& match : SeedMatches(RigSize::kSmall)) {
      rollback = !rollback;
      const Records recording = RecordMatch(match, rollback ? 3 : 5, rollback, library_, held_);
      AddSeed(recording.records(0).snapshot());
      sound_[recording.records(0).snapshot().hash()] = recording.records(0).snapshot();
      // It gives the mutator commands to queue.
      Snapshot clocked;
      *clocked.mutable_queued_commands() = match.steps[1].commands();
      Learn(clocked);
    }
  }

  bool Run(const std::string& input) override {
    absl::StatusOr<Snapshot> snapshot = DecodeSnapshot(input);
    if (!Accepted(snapshot.status())) return false;
    UnpackedSources sources(library_);
    if (!Accepted(sources.Unpack(snapshot->sources()))) return false;
    // A hash guards against accidents, and anyone can make a new one.
    Graphs graphs;
    const auto find = [&](const std::string& id) {
      absl::StatusOr<GraphHandle> graph = sources.Find(id);
      if (graph.ok()) graphs[id] = *graph;
      return graph;
    };
    const auto restored = MessageSession::Restore(snapshot->state(), find, kTrialLimits);
    const auto sound = sound_.find(snapshot->hash());
    if (restored.ok()) snapshot->set_hash((*restored)->Hash());
    if (sound != sound_.end() && input.size() % 4 == 0) Compare(sound->second, *snapshot);

    auto session = OpenSnapshot(*snapshot, sources, kTrialLimits);
    if (!Accepted(session.status())) return false;
    Continue(*std::move(session), graphs, *snapshot);
    return true;
  }

  int quick_runs() const override { return 800; }

 private:
  std::string Encode(const Snapshot& snapshot) const override {
    return EncodeSnapshot(snapshot).value();
  }

  std::optional<Snapshot> Decode(const std::string& input) const override {
    absl::StatusOr<Snapshot> snapshot = DecodeSnapshot(input);
    return snapshot.ok() ? std::optional(*std::move(snapshot)) : std::nullopt;
  }

  void Compare(const Snapshot& left, const Snapshot& right) const {
    const auto found =
        DiffFiles(folder_.Save("left", Encode(left)), folder_.Save("right", Encode(right)));
    if (Accepted(found.status()) && *found) Require(!Describe(**found).empty(), "a diff has words");
  }

  static void Continue(std::unique_ptr<MessageSession> session, const Graphs& graphs,
                       const Snapshot& snapshot) {
    v1::StepRequest rollback;
    rollback.set_rollback_to(session->oldest_tick());
    rollback.set_dt(0.1);
    v1::StepRequest queued;
    *queued.mutable_commands() = snapshot.queued_commands();
    queued.set_dt(0.03);
    v1::StepRequest long_step;
    long_step.set_dt(1.5);

    Trial trial(std::move(session), graphs);
    trial.MakeTwin();
    trial.Examine();
    trial.Step(queued);
    trial.Examine();
    trial.Step(rollback);
    trial.Step(long_step);
    trial.MakeTwin();
  }

  Library library_;
  Graphs held_;
  // The seeds, by their hashes.
  std::map<std::string, Snapshot> sound_;
  ScratchFolder folder_;
};

}  // namespace

std::unique_ptr<Target> MakeTarget() { return std::make_unique<SnapshotTarget>(); }

}  // namespace posewire::fuzz
