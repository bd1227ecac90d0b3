#include "server/store/redis_store.h"

#include <algorithm>
#include <atomic>
#include <string>
#include <utility>
#include <vector>

#include "core/base/names.h"
#include "core/base/status.h"
#include "server/store/failures.h"
#include "server/store/redis_durability.h"
#include "server/store/redis_script.h"
#include "server/store/stamp.h"

namespace posewire {
namespace {

// Orders the checkpoints of a lease, which never leaves the process that it was given to.
uint64_t NextSerial() {
  static std::atomic<uint64_t> serial = 0;
  return ++serial;
}

absl::Status SessionOutcome(const std::string& outcome, const std::string& name, uint64_t epoch) {
  if (outcome == "absent") return SessionNotStored(name);
  if (outcome == "exists") return SessionAlreadyStored(name);
  if (outcome == "stale") return EpochIsStale(name, epoch);
  if (outcome == "lost") return CheckpointNeeded(name);
  return absl::OkStatus();
}

class RedisStore final : public Store {
 public:
  RedisStore(const RedisSettings& settings, std::string risk)
      : risk_(std::move(risk)), script_(settings, !risk_.empty()) {}

  std::string Describe() const override { return script_.place(); }
  std::string DurabilityRisk() const override { return risk_; }
  bool IsShared() const override { return true; }

  absl::StatusOr<std::optional<LibraryIndex>> ReadLibrary(uint64_t known_revision) override {
    POSEWIRE_ASSIGN_OR_RETURN(auto reply,
                              script_.Run(ScriptCall::Read("read_library").Number(known_revision)));
    LibraryIndex index{.revision = reply.Number(), .partial = reply.Number() != 0};
    if (index.revision == known_revision) return std::nullopt;
    index.rewind = reply.rewind();
    index.removed_records.resize(reply.Number());
    for (std::string& key : index.removed_records) key = reply.Text();
    while (reply.HasMore()) {
      std::string key = reply.Text();
      index.records.emplace(std::move(key), reply.Text());
    }
    return index;
  }

  absl::StatusOr<uint64_t> ChangeLibrary(const LibraryChange& change) override {
    const uint64_t revision = RandomStamp();
    ScriptCall call = ScriptCall::Write("change_library");
    call.Number(change.base_revision).Number(revision).Count(change.set_records.size());
    for (const auto& [key, value] : change.set_records) call.Text(key).Text(value);
    call.List(change.removed_records).Offer(change.listed).List(change.unlisted);
    POSEWIRE_ASSIGN_OR_RETURN(const ScriptReply reply, script_.Run(call));
    if (reply.outcome() == "changed") return LibraryChanged();
    return revision;
  }

  absl::StatusOr<std::string> ReadContent(const std::string& id) override {
    POSEWIRE_ASSIGN_OR_RETURN(ScriptReply reply,
                              script_.Run(ScriptCall::Read("read_content").Text(id)));
    if (reply.outcome() == "absent") return ContentNotStored(id);
    return reply.Text();
  }

  absl::StatusOr<Lease> CreateSession(const SessionWrite& first) override {
    POSEWIRE_ASSIGN_OR_RETURN(ScriptReply reply, Write({&first, 1}, /*creating=*/true));
    const std::string outcome = reply.Text();
    POSEWIRE_RETURN_IF_ERROR(SessionOutcome(outcome, first.lease.session, reply.Number()));
    return first.lease;
  }

  absl::StatusOr<StoredSession> ClaimSession(const SessionClaim& claim) override {
    ScriptCall call = ScriptCall::Write("claim_session");
    call.Text(claim.session).Text(claim.owner).Number(claim.epoch);
    call.Number(claim.if_incarnation).Number(claim.if_epoch).Count(claim.lifetime.count());
    call.Flag(claim.loads);
    POSEWIRE_ASSIGN_OR_RETURN(ScriptReply reply, RunOnSession(call, claim.session));
    StoredSession session = reply.Session();
    session.loads = reply.Number();
    session.state = reply.Text();
    while (reply.HasMore()) {
      const uint64_t serial = reply.Number();
      session.journal.emplace(serial, reply.Text());
    }
    return session;
  }

  absl::StatusOr<std::vector<absl::Status>> WriteSessions(
      std::span<const SessionWrite> writes) override {
    POSEWIRE_ASSIGN_OR_RETURN(ScriptReply reply, Write(writes, /*creating=*/false));
    std::vector<absl::Status> outcomes;
    for (const SessionWrite& write : writes) {
      const std::string outcome = reply.Text();
      outcomes.push_back(SessionOutcome(outcome, write.lease.session, reply.Number()));
    }
    return outcomes;
  }

  absl::StatusOr<LeaseChanges> Heartbeat(const std::string& owner) override {
    ScriptCall call = ScriptCall::Write("heartbeat");
    POSEWIRE_ASSIGN_OR_RETURN(ScriptReply reply,
                              script_.Run(call.Text(owner).Count(kTombstoneLifetime.count())));
    return LeaseChanges{.rewind = reply.rewind(), .taken = reply.Number()};
  }

  absl::StatusOr<StoredSession> FindSession(const std::string& name) override {
    POSEWIRE_ASSIGN_OR_RETURN(ScriptReply reply,
                              RunOnSession(ScriptCall::Read("find_session").Text(name), name));
    return reply.Session();
  }

  absl::StatusOr<std::vector<StoredSession>> ListSessions(const std::string& after,
                                                          size_t limit) override {
    POSEWIRE_ASSIGN_OR_RETURN(
        ScriptReply reply,
        script_.Run(ScriptCall::Read("list_sessions").Text(after).Count(Capped(limit))));
    std::vector<StoredSession> sessions;
    while (reply.HasMore()) sessions.push_back(reply.Session());
    return sessions;
  }

  absl::Status DeleteSession(const std::string& name, uint64_t if_incarnation) override {
    return RunOnSession(ScriptCall::Write("delete_session").Text(name).Number(if_incarnation), name)
        .status();
  }

  absl::StatusOr<std::vector<std::string>> ExpireSessions(size_t limit) override {
    // Losing this write does no harm.
    ScriptCall call = ScriptCall::Read("expire_sessions");
    call.Count(Capped(limit)).Count(kExpiryPauseAfterRewind.count());
    POSEWIRE_ASSIGN_OR_RETURN(ScriptReply reply, script_.Run(call));
    std::vector<std::string> names;
    while (reply.HasMore()) names.push_back(reply.Text());
    return names;
  }

 private:
  static size_t Capped(size_t limit) { return std::min<size_t>(limit, INT64_MAX); }

  absl::StatusOr<ScriptReply> RunOnSession(ScriptCall& call, const std::string& name) {
    POSEWIRE_ASSIGN_OR_RETURN(ScriptReply reply, script_.Run(call));
    if (reply.outcome() == "ok") return reply;
    POSEWIRE_RETURN_IF_ERROR(SessionOutcome(reply.outcome(), name, reply.Number()));
    return StoreDamaged(Describe(), "it answers " + Quoted(reply.outcome()));
  }

  absl::StatusOr<ScriptReply> Write(std::span<const SessionWrite> writes, bool creating) {
    ScriptCall call = ScriptCall::Write("write_sessions");
    call.Flag(creating).Count(writes.size());
    for (const SessionWrite& write : writes) {
      const Lease& lease = write.lease;
      call.Text(lease.session).Number(lease.incarnation).Number(lease.epoch).Text(lease.owner);
      call.Count(write.lifetime.count()).Flag(write.release).Count(write.journal.size());
      for (const auto& [serial, entry] : write.journal) call.Number(serial).Text(entry);
      call.Flag(write.checkpoint.has_value());
      if (!write.checkpoint) continue;
      call.Number(NextSerial()).Text(write.checkpoint->state).Text(write.checkpoint->summary);
      call.Number(write.checkpoint->journal_serial).Offer(write.checkpoint->needs);
    }
    return script_.Run(call);
  }

  const std::string risk_;
  RedisScript script_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenRedisStore(const RedisSettings& settings) {
  POSEWIRE_ASSIGN_OR_RETURN(std::string risk, CheckRedisDurability(settings));
  std::unique_ptr<Store> store = std::make_unique<RedisStore>(settings, std::move(risk));
  POSEWIRE_RETURN_IF_ERROR(store->ListSessions("", 0).status());
  return store;
}

}  // namespace posewire
