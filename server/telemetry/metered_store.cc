#include "server/telemetry/metered_store.h"

#include <chrono>
#include <utility>

#include "common/mutex.h"
#include "core/base/outcome.h"
#include "server/store/failures.h"
#include "server/telemetry/families.h"
#include "server/telemetry/log.h"

namespace posewire {
namespace {

class MeteredStore final : public Store {
 public:
  MeteredStore(std::unique_ptr<Store> store, prometheus::Registry& registry)
      : store_(std::move(store)),
        durations_(Histograms(registry, "posewire_store_operation_duration_seconds",
                              "Time that a call to the store takes.")),
        errors_(Counters(registry, "posewire_store_errors_total",
                         "Calls that failed through the store's fault, by reason.")),
        up_(Gauges(registry, "posewire_store_up",
                   "Whether the store answered the last call. A full one still does.")
                .Add({}, 1)) {
    // Prometheus sees no rise in a series that first appears at 1.
    for (const Reason reason :
         {Reason::kStoreUnavailable, Reason::kStoreFull, Reason::kStoreRefused,
          Reason::kStoreTooNew, Reason::kStoreDamaged}) {
      errors_.Add({{"reason", ReasonText(reason)}});
    }
    for (const char* operation :
         {"read_library", "change_library", "read_content", "create_session", "claim_session",
          "write_sessions", "heartbeat", "find_session", "list_sessions", "delete_session",
          "expire_sessions"}) {
      DurationsOf(operation);
    }
  }

  std::string Describe() const override { return store_->Describe(); }
  std::string DurabilityRisk() const override { return store_->DurabilityRisk(); }
  bool IsShared() const override { return store_->IsShared(); }

  absl::StatusOr<std::optional<LibraryIndex>> ReadLibrary(uint64_t known_revision) override {
    return Meter("read_library", [&] { return store_->ReadLibrary(known_revision); });
  }
  absl::StatusOr<uint64_t> ChangeLibrary(const LibraryChange& change) override {
    return Meter("change_library", [&] { return store_->ChangeLibrary(change); });
  }
  absl::StatusOr<std::string> ReadContent(const std::string& id) override {
    return Meter("read_content", [&] { return store_->ReadContent(id); });
  }
  absl::StatusOr<Lease> CreateSession(const SessionWrite& first) override {
    return Meter("create_session", [&] { return store_->CreateSession(first); });
  }
  absl::StatusOr<StoredSession> ClaimSession(const SessionClaim& claim) override {
    return Meter("claim_session", [&] { return store_->ClaimSession(claim); });
  }
  absl::StatusOr<std::vector<absl::Status>> WriteSessions(
      std::span<const SessionWrite> writes) override {
    return Meter("write_sessions", [&] { return store_->WriteSessions(writes); });
  }
  absl::StatusOr<LeaseChanges> Heartbeat(const std::string& owner) override {
    return Meter("heartbeat", [&] { return store_->Heartbeat(owner); });
  }
  absl::StatusOr<StoredSession> FindSession(const std::string& name) override {
    return Meter("find_session", [&] { return store_->FindSession(name); });
  }
  absl::StatusOr<std::vector<StoredSession>> ListSessions(const std::string& after,
                                                          size_t limit) override {
    return Meter("list_sessions", [&] { return store_->ListSessions(after, limit); });
  }
  absl::Status DeleteSession(const std::string& name, uint64_t if_incarnation) override {
    return Meter("delete_session", [&] { return store_->DeleteSession(name, if_incarnation); });
  }
  absl::StatusOr<std::vector<std::string>> ExpireSessions(size_t limit) override {
    return Meter("expire_sessions", [&] { return store_->ExpireSessions(limit); });
  }

 private:
  using Clock = std::chrono::steady_clock;

  // An outage fails several calls a second.
  static constexpr std::chrono::seconds kBetweenLogEntries{10};

  template <typename Call>
  std::invoke_result_t<Call> Meter(const char* operation, const Call& call) {
    const Clock::time_point began = Clock::now();
    auto result = call();
    Record(operation, Clock::now() - began, StatusIn(result));
    return result;
  }

  prometheus::Histogram& DurationsOf(const char* operation) {
    const prometheus::Histogram::BucketBoundaries buckets = {
        1e-4, 2.5e-4, 1e-3, 2.5e-3, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10};
    return durations_.Add({{"operation", operation}}, buckets);
  }

  void Record(const char* operation, std::chrono::duration<double> time,
              const absl::Status& outcome) {
    DurationsOf(operation).Observe(time.count());

    const bool trouble = IsStoreTrouble(outcome);
    const bool up = !trouble || absl::IsResourceExhausted(outcome);
    const MutexLock lock(mutex_);
    up_.Set(up ? 1 : 0);
    if (up && std::exchange(outage_logged_, false)) {
      Log(LogLevel::kInfo, "store is back", {{"store", Describe()}});
    }
    if (!trouble) return;
    const std::string reason = ToError(outcome).reason();
    errors_.Add({{"reason", reason}}).Increment();
    if (Clock::now() < next_entry_) return;
    next_entry_ = Clock::now() + kBetweenLogEntries;
    outage_logged_ = !up;
    Log(LogLevel::kError, "store failed",
        {{"operation", operation}, {"reason", reason}, {"error", std::string(outcome.message())}});
  }

  std::unique_ptr<Store> store_;
  prometheus::Family<prometheus::Histogram>& durations_;
  prometheus::Family<prometheus::Counter>& errors_;
  prometheus::Gauge& up_;

  Mutex mutex_;
  Clock::time_point next_entry_ ABSL_GUARDED_BY(mutex_);
  bool outage_logged_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace

std::unique_ptr<Store> MeterStore(std::unique_ptr<Store> store, prometheus::Registry& registry) {
  if (store == nullptr) return nullptr;
  return std::make_unique<MeteredStore>(std::move(store), registry);
}

}  // namespace posewire
