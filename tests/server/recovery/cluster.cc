#include "tests/server/recovery/cluster.h"

#include <mutex>

#include "absl/strings/str_cat.h"

namespace posewire::test {

class StoreLine final : public Store {
 public:
  explicit StoreLine(Store& store) : store_(store) {}

  void Fail(const absl::Status& failure) {
    const std::lock_guard lock(mutex_);
    outage_ = failure;
  }

  void LoseRepliesTo(const std::string& method) {
    const std::lock_guard lock(mutex_);
    unanswered_ = method;
  }

  void BeforeCalls(std::function<void(std::string_view)> hook) {
    const std::lock_guard lock(mutex_);
    hook_ = std::move(hook);
  }

  std::string Describe() const override { return store_.Describe(); }
  bool IsShared() const override { return true; }
  absl::StatusOr<std::optional<LibraryIndex>> ReadLibrary(uint64_t known_revision) override {
    return Pass(__func__, &Store::ReadLibrary, known_revision);
  }
  absl::StatusOr<uint64_t> ChangeLibrary(const LibraryChange& change) override {
    return Pass(__func__, &Store::ChangeLibrary, change);
  }
  absl::StatusOr<std::string> ReadContent(const std::string& id) override {
    return Pass(__func__, &Store::ReadContent, id);
  }
  absl::StatusOr<Lease> CreateSession(const SessionWrite& first) override {
    return Pass(__func__, &Store::CreateSession, first);
  }
  absl::StatusOr<StoredSession> ClaimSession(const SessionClaim& claim) override {
    return Pass(__func__, &Store::ClaimSession, claim);
  }
  absl::StatusOr<std::vector<absl::Status>> WriteSessions(
      std::span<const SessionWrite> writes) override {
    return Pass(__func__, &Store::WriteSessions, writes);
  }
  absl::StatusOr<LeaseChanges> Heartbeat(const std::string& owner) override {
    return Pass(__func__, &Store::Heartbeat, owner);
  }
  absl::StatusOr<StoredSession> FindSession(const std::string& name) override {
    return Pass(__func__, &Store::FindSession, name);
  }
  absl::StatusOr<std::vector<StoredSession>> ListSessions(const std::string& after,
                                                          size_t limit) override {
    return Pass(__func__, &Store::ListSessions, after, limit);
  }
  absl::Status DeleteSession(const std::string& name, uint64_t if_incarnation) override {
    return Pass(__func__, &Store::DeleteSession, name, if_incarnation);
  }
  absl::StatusOr<std::vector<std::string>> ExpireSessions(size_t limit) override {
    return Pass(__func__, &Store::ExpireSessions, limit);
  }

 private:
  // The lock lasts for the call, so nothing lands once Fail() has returned.
  template <typename Result, typename... Parameters, typename... Arguments>
  Result Pass(std::string_view name, Result (Store::*method)(Parameters...),
              const Arguments&... arguments) {
    const std::lock_guard lock(mutex_);
    POSEWIRE_RETURN_IF_ERROR(outage_);
    if (hook_) hook_(name);
    Result result = (store_.*method)(arguments...);
    if (name == unanswered_) return Failure(Reason::kStoreUnavailable, "", "no answer");
    return result;
  }

  Store& store_;
  std::mutex mutex_;
  absl::Status outage_;
  std::string unanswered_;
  std::function<void(std::string_view)> hook_;
};

Replica::Replica(Store& store, const std::string& address, const std::filesystem::path& data_dir,
                 const RecoveryOptions& options, const Limits& limits)
    : line_(std::make_unique<StoreLine>(store)),
      engine_(std::make_unique<StoredEngine>(
          EngineOptions{.data_dir = data_dir, .quota = Quota(limits)}, *line_, options,
          static_cast<RecoveryObserver&>(*this))) {
  engine_->Advertise(address);
}

Replica::~Replica() = default;

void Replica::FailStore(const absl::Status& failure) { line_->Fail(failure); }

void Replica::CutOff() { FailStore(Failure(Reason::kStoreUnavailable, "", "cut off")); }

void Replica::LoseRepliesTo(const std::string& method) { line_->LoseRepliesTo(method); }

void Replica::BeforeStoreCalls(std::function<void(std::string_view)> hook) {
  line_->BeforeCalls(std::move(hook));
}

void Replica::Crash() {
  CutOff();
  engine_.reset();
}

absl::StatusOr<v1::StepResponse> Replica::Step(const std::string& fields) {
  v1::StepResponse reply;
  POSEWIRE_RETURN_IF_ERROR(
      (*this)->Step(Yaml("{session: match, dt: 0.1, want_hash: true, " + fields + "}"), &reply));
  return reply;
}

absl::StatusOr<v1::StepResponse> Replica::Attach(uint64_t epoch, const std::string& fields) {
  v1::StepResponse reply;
  POSEWIRE_RETURN_IF_ERROR((*this)->Step(
      Yaml(absl::StrCat("{session: match, epoch: ", epoch, ", attach: {", fields, "}}")), &reply));
  return reply;
}

absl::StatusOr<v1::SessionInfo> Replica::Info() {
  return (*this)->GetSession(Yaml("{session: match}"));
}

v1::CheckpointSessionResponse Replica::Checkpoint() {
  return Must((*this)->CheckpointSession(Yaml("{session: match}")));
}

Replica& Cluster::Start(const std::string& address, const std::string& disk) {
  Replica& replica = StartWithoutThreads(address, disk);
  replica.StartMaintenance();
  return replica;
}

Replica& Cluster::StartWithoutThreads(const std::string& address, const std::string& disk) {
  return *replicas_.emplace_back(
      std::make_unique<Replica>(store_, address, scratch_.path() / disk, options_, limits_));
}

Replica& Cluster::StartMatch(const std::string& more) {
  Replica& replica = Start("a");
  UploadWalkerTo(replica, "walker", "1");
  Must(replica->CreateSession(Yaml("{name: match, graph: walker, " + more + "}")));
  Must(replica.Step("commands: [" + Walkers(1, 2) + "]"));
  Settle(replica);
  return replica;
}

void Cluster::UploadWalkerTo(Replica& replica, const std::string& name, const std::string& rate) {
  v1::CreateRigRequest rig;
  *rig.mutable_rig() = WalkerRig();
  v1::CreateGraphRequest graph;
  graph.set_name(name);
  graph.set_rig(Must(replica->library().CreateRig(rig)).id());
  *graph.mutable_graph() = WalkerGraph(rate);
  Must(replica->library().CreateGraph(graph));
}

std::filesystem::path Cluster::RecordingOn(const std::string& disk) const {
  return scratch_.path() / disk / "recordings" / "take.pwrec";
}

void Cluster::Settle(Replica& replica) {
  ASSERT_TRUE(Eventually([&] { return replica->Measure().checkpoint_age.count() == 0; }));
}

}  // namespace posewire::test
