// Seeded schedules of calls and faults on real engines, whose clock and maintenance the test runs.
#include <random>

#include "absl/strings/str_cat.h"
#include "server/recovery/checkpoints.h"
#include "tests/server/recovery/cluster.h"
#include "tests/server/recovery/session_model.h"

namespace posewire::test {
namespace {

template <typename Request>
Request For(const std::string& session) {
  Request request;
  request.set_session(session);
  return request;
}

class Schedule {
 public:
  explicit Schedule(unsigned seed) : random_(seed) {
    static const std::string kRig = WalkerRig().SerializeAsString();
    static const std::string kGraph = WalkerGraph().SerializeAsString();
    for (Server& server : servers_) Start(server);
    Replica& first = *servers_[0].replica;
    v1::UploadGraphRequest upload;
    upload.set_rig(Must(first->library().UploadRig({}, kRig)).id());
    v1::CreateSessionRequest create;
    create.set_graph(Must(first->library().UploadGraph(upload, kGraph)).id());
    saved_ = store_.Save();
    create.set_name(kName);
    create.set_tick_rate(clocked_ ? 1 : 0);
    Must(first->CreateSession(create));
    if (Below(4) > 0) saved_ = store_.Save();
  }

  // Returns the first broken promise, with what led to it; empty if there is none.
  std::string Run() {
    for (int i = 0; i < 30 && broken_.empty(); ++i) {
      Server& server = servers_.at(Below(2) == 0 ? last_server_ : Below(servers_.size()));
      last_server_ = &server - servers_.data();
      absl::StrAppend(&log_, "; ", last_server_, " ");
      if (Below(5) < 2) {
        Fault(server);
      } else if (!server.paused) {
        Call(server);
      }
    }
    store_.SetFull(full_ = false);
    for (Server& server : servers_) Heal(server);
    Pass(2 * kRenewalsPerLease + 2);
    if (broken_.empty()) broken_ = model_.Check(FindInTheEnd());
    return broken_.empty() ? "" : broken_ + log_;
  }

 private:
  static constexpr char kName[] = "match";

  struct Server {
    bool healthy() const { return !paused && !cut_off; }
    bool holds() const { return (*replica)->Measure().sessions > 0; }

    std::unique_ptr<Replica> replica;
    bool paused = false;
    bool cut_off = false;
    bool has_deleted = false;
  };

  size_t Below(size_t bound) { return random_() % bound; }
  std::string AddressOf(const Server& server) const {
    return absl::StrCat(&server - servers_.data());
  }

  void Start(Server& server) {
    server = {std::make_unique<Replica>(store_, AddressOf(server), "", options_, Limits())};
  }

  static void Heal(Server& server) {
    server.replica->FailStore(absl::OkStatus());
    server.replica->LoseRepliesTo("");
    server.paused = server.cut_off = false;
    // A server that wakes does this before it answers.
    server.replica->maintenance().RenewAndExpire();
  }

  void Pass(int periods) {
    for (int period = 0; period < periods; ++period) {
      now_ = now_.load() + options_.lease / kRenewalsPerLease;
      for (Server& server : servers_) {
        if (server.paused) continue;
        server.replica->maintenance().RenewAndExpire();
        server.replica->maintenance().WriteDueCheckpoints();
      }
    }
    const auto owns = [](const Server& server) { return server.healthy() && server.holds(); };
    if (!full_ && periods > 1 && std::ranges::count_if(servers_, owns) > 1) broken_ = "two owners";
  }

  std::optional<uint64_t> StoredSetbacks() {
    const absl::StatusOr<StoredSession> stored = store_.FindSession(kName);
    if (!stored.ok()) return std::nullopt;
    return Must(DecodeSummary(*stored)).info().setbacks();
  }

  void Fault(Server& server) {
    const size_t kind = Below(14);
    absl::StrAppend(&log_, "fault ", kind);
    if (kind <= 1) {
      if (kind == 0 && !server.paused) (*server.replica)->Drain();
      server.replica->Crash();
      Start(server);
    } else if (kind == 2) {
      server.paused = true;
    } else if (kind == 3) {
      server.replica->CutOff();
      server.cut_off = true;
    } else if (kind == 4) {
      server.replica->LoseRepliesTo(Below(2) == 0 ? "WriteSessions" : "ClaimSession");
      server.cut_off = true;
    } else if (kind == 5) {
      for (Server& each : servers_) each.replica->CutOff();
      for (Server& each : servers_) each.cut_off = true;
    } else if (kind == 6) {
      store_.SetFull(full_ = !full_);
    } else if (kind == 7) {
      saved_ = store_.Save();
    } else if (kind == 8) {
      Rewind();
    } else if (kind <= 11) {
      for (Server& each : servers_) {
        if (&each == &server || kind == 11) Heal(each);
      }
    } else {
      Pass(kind == 12 ? 1 : kRenewalsPerLease + 1);
    }
  }

  void Rewind() {
    const absl::StatusOr<StoredSession> stored = store_.FindSession(kName);
    const bool at_once = !full_ && Below(2) == 0;
    bool written_back = false;
    bool deletion_repeated = false;
    for (const Server& server : servers_) {
      deletion_repeated |= at_once && server.healthy() && server.has_deleted;
      if (!server.holds()) continue;
      const bool owner =
          stored.ok() && posewire::AddressOf(stored->lease.owner) == AddressOf(server);
      written_back |= at_once && owner && server.healthy();
      if (!owner && stored.ok() && !stored->since_rewind) model_.NoteForgottenTakeover();
    }
    store_.Rewind(saved_);
    model_.NoteRewind(StoredSetbacks(), written_back, deletion_repeated);
    last_commit_ = {};
    if (at_once) Pass(2);
  }

  void Call(Server& server) {
    Replica& replica = *server.replica;
    const size_t kind = Below(40);
    absl::Status status;
    if (kind < 20) {
      status = clocked_ ? Queue(server) : Step(replica, kind < 3);
    } else if (kind < 26) {
      status = replica->GetSession(For<v1::GetSessionRequest>(kName)).status();
    } else if (kind < 33) {
      status = replica->ReleaseSession(For<v1::ReleaseSessionRequest>(kName)).status();
    } else if (kind < 39) {
      status = replica->CheckpointSession(For<v1::CheckpointSessionRequest>(kName)).status();
      if (status.ok()) NoteCommit(server);
    } else if (Below(4) == 0) {
      status = replica->DeleteSession(For<v1::DeleteSessionRequest>(kName)).status();
      model_.NoteDeletion(status.ok());
      server.has_deleted |= status.ok();
    }
    absl::StrAppend(&log_, "call ", kind, " ", status.ok() ? "OK" : ToError(status).reason());
  }

  void AddSpawn(Commands& commands) {
    v1::Command& command = *commands.Add();
    command.set_character(++last_character_);
    command.mutable_spawn();
  }

  // As a plain client that accepts any loss, or as a writer that takes the session and then leaves.
  absl::Status Step(Replica& replica, bool as_writer) {
    auto request = For<v1::StepRequest>(kName);
    v1::StepResponse reply;
    if (as_writer) {
      request.set_epoch(last_epoch_ += 100);
      request.mutable_attach()->set_force(true);
      POSEWIRE_RETURN_IF_ERROR(replica->Step(request, &reply));
      request.clear_attach();
    }
    POSEWIRE_ASSIGN_OR_RETURN(const auto info,
                              replica->GetSession(For<v1::GetSessionRequest>(kName)));
    request.set_dt(0.5);
    request.set_sequence(info.sequence() + 1);
    AddSpawn(*request.mutable_commands());
    POSEWIRE_RETURN_IF_ERROR(replica->Step(request, &reply));
    model_.NoteAdded(last_character_, info.setbacks());
    if (!as_writer) return absl::OkStatus();
    auto leave = For<v1::CheckpointSessionRequest>(kName);
    leave.set_detach_epoch(request.epoch());
    return replica->CheckpointSession(leave).status();
  }

  absl::Status Queue(Server& server) {
    auto request = For<v1::QueueCommandsRequest>(kName);
    AddSpawn(*request.mutable_commands());
    POSEWIRE_ASSIGN_OR_RETURN(const auto reply, (*server.replica)->QueueCommands(request));
    model_.NoteAdded(last_character_, reply.setbacks());
    model_.NoteDurable({last_character_});
    NoteCommit(server);
    return absl::OkStatus();
  }

  void NoteCommit(const Server& server) {
    const auto info = Must((*server.replica)->GetSession(For<v1::GetSessionRequest>(kName)));
    model_.NoteDurable({info.characters().begin(), info.characters().end()});
    const Lease lease = Must(store_.FindSession(kName)).lease;
    if (posewire::AddressOf(lease.owner) != AddressOf(server) ||
        (lease.owner != last_commit_.owner && lease.epoch <= last_commit_.epoch)) {
      broken_ = "two owners have committed";
    }
    last_commit_ = lease;
  }

  std::optional<SessionModel::Found> FindInTheEnd() {
    for (Server& server : servers_) {
      if (!(*server.replica)->OwnerOf(kName).empty()) continue;
      // Stopping the clock applies what is queued.
      const auto info = (*server.replica)->SetClock(For<v1::SetClockRequest>(kName));
      if (absl::IsNotFound(info.status())) return std::nullopt;
      if (!info.ok()) throw std::runtime_error(Outcome(info) + log_);
      const auto& characters = info->characters();
      return SessionModel::Found{{characters.begin(), characters.end()}, info->setbacks()};
    }
    throw std::runtime_error("every server relays" + log_);
  }

  std::mt19937 random_;
  const bool clocked_ = Below(3) == 0;
  // Atomic, since a clock's own thread reads it.
  std::atomic<TimePoint> now_{};
  const RecoveryOptions options_ = {.now = [this] { return now_.load(); }};
  MemoryStore store_{options_.now};
  MemoryStore::State saved_;
  bool full_ = false;
  std::array<Server, 3> servers_;
  size_t last_server_ = 0;

  SessionModel model_;
  uint64_t last_character_ = 0;
  uint64_t last_epoch_ = 0;
  Lease last_commit_;
  std::string log_;
  std::string broken_;
};

TEST(Schedules, LoseNothingUntoldAndNeverHaveTwoOwners) {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    ASSERT_EQ(Schedule(seed).Run(), "") << "seed " << seed;
  }
}

}  // namespace
}  // namespace posewire::test
