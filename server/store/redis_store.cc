#include "server/store/redis_store.h"

#include <atomic>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "redis_store_script.h"
#include "server/store/failures.h"
#include "server/store/redis_pool.h"
#include "server/store/stamp.h"

namespace posewire {
namespace {

// The arguments of one operation of redis_store.lua.
class ScriptCall {
 public:
  explicit ScriptCall(const char* operation) {
    Count(kStoreLayoutVersion).Number(RandomStamp()).Text(operation);
  }

  ScriptCall& Text(std::string text) {
    words_.push_back(std::move(text));
    return *this;
  }
  ScriptCall& Count(uint64_t count) { return Text(std::to_string(count)); }
  ScriptCall& Number(uint64_t number) { return Text(absl::StrFormat("%020u", number)); }
  ScriptCall& Flag(bool flag) { return Text(flag ? "1" : "0"); }
  ScriptCall& List(const std::vector<std::string>& texts) {
    Count(texts.size());
    words_.insert(words_.end(), texts.begin(), texts.end());
    return *this;
  }

  // Sends the ids alone. `contents` must outlive this.
  ScriptCall& Offer(const std::vector<Content>& contents) {
    Count(contents.size());
    for (const Content& content : contents) {
      Text(content.id);
      offered_[content.id] = &content;
    }
    return *this;
  }

  // Adds the bytes of a content that was offered, once.
  bool Attach(const std::string& id) {
    const auto content = offered_.extract(id);
    if (content) Text(id).Text(content.mapped()->bytes());
    return !content.empty();
  }

  const std::vector<std::string>& words() const { return words_; }

 private:
  std::vector<std::string> words_;
  std::map<std::string, const Content*> offered_;
};

// Reads a reply's words in order. Past the end they are empty.
class ScriptReply {
 public:
  explicit ScriptReply(RedisReply words) : words_(std::move(words)) { outcome_ = Text(); }

  const std::string& outcome() const { return outcome_; }
  bool HasMore() const { return next_ < words_.size(); }

  std::string Text() { return HasMore() ? std::move(words_[next_++]) : ""; }
  uint64_t Number() {
    uint64_t number = 0;
    return absl::SimpleAtoi(Text(), &number) ? number : 0;
  }
  StoredSession Session() {
    return {.lease = {.session = Text(),
                      .incarnation = Number(),
                      .epoch = Number(),
                      .owner = Text(),
                      .generation = Number()},
            .summary = Text(),
            .silence = std::chrono::milliseconds(Number())};
  }

 private:
  RedisReply words_;
  size_t next_ = 0;
  std::string outcome_;
};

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
  explicit RedisStore(const RedisSettings& settings)
      : place_(settings.url.Describe()), pool_(settings, kRedisStoreScript) {}

  std::string Describe() const override { return place_; }
  bool IsShared() const override { return true; }

  absl::StatusOr<std::optional<LibraryIndex>> ReadLibrary(uint64_t known_revision) override {
    POSEWIRE_ASSIGN_OR_RETURN(auto reply, Run(ScriptCall("read_library").Number(known_revision)));
    LibraryIndex index{.revision = reply.Number()};
    if (index.revision == known_revision) return std::nullopt;
    while (reply.HasMore()) {
      std::string key = reply.Text();
      index.records.emplace(std::move(key), reply.Text());
    }
    return index;
  }

  absl::StatusOr<uint64_t> ChangeLibrary(const LibraryChange& change) override {
    const uint64_t revision = RandomStamp();
    ScriptCall call("change_library");
    call.Number(change.base_revision).Number(revision).Count(change.set_records.size());
    for (const auto& [key, value] : change.set_records) call.Text(key).Text(value);
    call.List(change.removed_records).Offer(change.listed).List(change.unlisted);
    POSEWIRE_ASSIGN_OR_RETURN(const ScriptReply reply, Run(call));
    if (reply.outcome() == "changed") return LibraryChanged();
    return revision;
  }

  absl::StatusOr<std::string> ReadContent(const std::string& id) override {
    POSEWIRE_ASSIGN_OR_RETURN(ScriptReply reply, Run(ScriptCall("read_content").Text(id)));
    if (reply.outcome() == "absent") return ContentNotStored(id);
    return reply.Text();
  }

  absl::StatusOr<Lease> CreateSession(const SessionWrite& first) override {
    POSEWIRE_ASSIGN_OR_RETURN(ScriptReply reply, Write({&first, 1}, /*creating=*/true));
    Lease lease = first.lease;
    lease.generation = reply.Number();
    const std::string outcome = reply.Text();
    POSEWIRE_RETURN_IF_ERROR(SessionOutcome(outcome, lease.session, reply.Number()));
    return lease;
  }

  absl::StatusOr<StoredSession> ClaimSession(const SessionClaim& claim) override {
    ScriptCall call("claim_session");
    call.Text(claim.session).Text(claim.owner).Number(claim.epoch);
    call.Number(claim.if_incarnation).Number(claim.if_epoch).Count(claim.lifetime.count());
    POSEWIRE_ASSIGN_OR_RETURN(ScriptReply reply, RunOnSession(call, claim.session));
    StoredSession session = reply.Session();
    session.state = reply.Text();
    return session;
  }

  absl::StatusOr<std::vector<absl::Status>> WriteSessions(
      std::span<const SessionWrite> writes) override {
    POSEWIRE_ASSIGN_OR_RETURN(ScriptReply reply, Write(writes, /*creating=*/false));
    reply.Number();  // The generation.
    std::vector<absl::Status> outcomes;
    for (const SessionWrite& write : writes) {
      const std::string outcome = reply.Text();
      outcomes.push_back(SessionOutcome(outcome, write.lease.session, reply.Number()));
    }
    return outcomes;
  }

  absl::StatusOr<StoredSession> FindSession(const std::string& name) override {
    POSEWIRE_ASSIGN_OR_RETURN(ScriptReply reply,
                              RunOnSession(ScriptCall("find_session").Text(name), name));
    return reply.Session();
  }

  absl::StatusOr<std::vector<StoredSession>> ListSessions(const std::string& after,
                                                          size_t limit) override {
    POSEWIRE_ASSIGN_OR_RETURN(ScriptReply reply,
                              Run(ScriptCall("list_sessions").Text(after).Count(Capped(limit))));
    std::vector<StoredSession> sessions;
    while (reply.HasMore()) sessions.push_back(reply.Session());
    return sessions;
  }

  absl::Status DeleteSession(const std::string& name, uint64_t if_incarnation) override {
    return RunOnSession(ScriptCall("delete_session").Text(name).Number(if_incarnation), name)
        .status();
  }

  absl::StatusOr<std::vector<std::string>> ExpireSessions(size_t limit) override {
    POSEWIRE_ASSIGN_OR_RETURN(auto reply, Run(ScriptCall("expire_sessions").Count(Capped(limit))));
    std::vector<std::string> names;
    while (reply.HasMore()) names.push_back(reply.Text());
    return names;
  }

 private:
  static size_t Capped(size_t limit) { return std::min<size_t>(limit, INT64_MAX); }

  // Repeats the call with the contents that the script asks for.
  absl::StatusOr<ScriptReply> Run(ScriptCall& call) {
    while (true) {
      POSEWIRE_ASSIGN_OR_RETURN(RedisReply words, pool_.Evaluate(call.words()));
      ScriptReply reply(std::move(words));
      if (reply.outcome() == "layout") return RefuseLayout(reply.Text());
      if (reply.outcome() != "missing") return reply;
      while (reply.HasMore()) {
        if (!call.Attach(reply.Text())) return StoreDamaged(place_, "it asks for unknown content");
      }
    }
  }

  absl::StatusOr<ScriptReply> RunOnSession(ScriptCall& call, const std::string& name) {
    POSEWIRE_ASSIGN_OR_RETURN(ScriptReply reply, Run(call));
    if (reply.outcome() == "ok") return reply;
    POSEWIRE_RETURN_IF_ERROR(SessionOutcome(reply.outcome(), name, reply.Number()));
    return StoreDamaged(place_, "it answers " + Quoted(reply.outcome()));
  }

  absl::StatusOr<ScriptReply> Write(std::span<const SessionWrite> writes, bool creating) {
    ScriptCall call("write_sessions");
    call.Flag(creating).Count(writes.size());
    for (const SessionWrite& write : writes) {
      const Lease& lease = write.lease;
      call.Text(lease.session).Number(lease.incarnation).Number(lease.epoch).Text(lease.owner);
      call.Number(lease.generation).Count(write.lifetime.count()).Flag(write.release);
      call.Flag(write.checkpoint.has_value());
      if (!write.checkpoint) continue;
      call.Number(NextSerial()).Text(write.checkpoint->state).Text(write.checkpoint->summary);
      call.Offer(write.checkpoint->needs);
    }
    return Run(call);
  }

  absl::Status RefuseLayout(const std::string& version) const {
    int number = 0;
    if (absl::SimpleAtoi(version, &number) && number > kStoreLayoutVersion) {
      return StoreTooNew(place_, version);
    }
    return StoreDamaged(place_, "its layout's version is " + Quoted(version));
  }

  const std::string place_;
  RedisPool pool_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenRedisStore(const RedisSettings& settings) {
  std::unique_ptr<Store> store = std::make_unique<RedisStore>(settings);
  POSEWIRE_RETURN_IF_ERROR(store->ListSessions("", 0).status());
  return store;
}

}  // namespace posewire
