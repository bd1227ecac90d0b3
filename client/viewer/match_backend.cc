#include "client/viewer/match_backend.h"

#include <chrono>
#include <mutex>
#include <thread>

#include "client/viewer/encode.h"
#include "client/viewer/match_watcher.h"
#include "core/base/status.h"

namespace posewire::viewer {
namespace {

// The least time between calls to the server, however many pages are open.
constexpr std::chrono::milliseconds kBetweenCalls(10);
constexpr std::chrono::seconds kBetweenCopies(1);
// Characters times ticks of history: enough for 64 players and a second at 60 Hz. A match waits
// while it is saved, for a time in proportion to this.
constexpr uint64_t kMostCopiedPoses = 4096;

// Spaces out its callers.
class Pacer {
 public:
  explicit Pacer(std::chrono::milliseconds interval) : interval_(interval) {}

  void Wait() {
    const std::lock_guard lock(mutex_);
    std::this_thread::sleep_until(next_);
    next_ = std::chrono::steady_clock::now() + interval_;
  }

 private:
  const std::chrono::milliseconds interval_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point next_;
};

absl::Status OnlyWatching() {
  return Failure(Reason::kViewerOnlyWatches, "", "the viewer never changes a live match");
}

class MatchBackend final : public Backend {
 public:
  MatchBackend(std::unique_ptr<Client> server, const std::string& session, Overview overview)
      : server_(std::move(server)),
        session_(session),
        overview_(std::move(overview)),
        watcher_(server_.get(), session) {}

  void Poll() override { watcher_.Poll(); }

  Overview Describe() override { return overview_; }

  Moment Now(uint64_t first_update) override {
    const std::shared_ptr<const Pause> pause = Paused();
    if (pause == nullptr) return watcher_.Now(first_update);
    Moment moment = pause->moment;
    moment.journal = watcher_.UpdatesJson(first_update);
    return moment;
  }

  absl::StatusOr<v1::QueryResponse> Query(v1::QueryRequest request) override {
    request.set_session(session_);
    return Engine()->Query(request);
  }

  std::optional<v1::Inspection> Inspect(uint64_t character, uint64_t tick) override {
    const std::shared_ptr<const Pause> pause = Paused();
    if (pause != nullptr && (pause->copy == nullptr || tick < pause->moment.latest_tick)) {
      return watcher_.InspectionAt(character, tick);
    }
    v1::InspectRequest request;
    request.set_session(session_);
    request.set_character(character);
    absl::StatusOr<v1::Inspection> inspection = Engine()->Inspect(request);
    if (!inspection.ok()) return std::nullopt;
    if (pause == nullptr) watcher_.Remember(*inspection);
    return *std::move(inspection);
  }

  absl::StatusOr<v1::GraphInfo> GetGraph(const v1::GetGraphRequest& request) override {
    return Engine()->GetGraph(request);
  }

  absl::Status Command(const v1::QueueCommandsRequest& /*request*/) override {
    return OnlyWatching();
  }

  absl::Status Drive(const Transport& transport) override {
    if (transport.speed || transport.step || transport.restart) return OnlyWatching();
    const std::lock_guard driving(drive_mutex_);
    const bool playing = Paused() == nullptr;
    if (transport.playing.value_or(playing) == playing) return absl::OkStatus();
    std::shared_ptr<const Pause> pause = playing ? std::make_shared<Pause>(Freeze()) : nullptr;
    const std::lock_guard lock(mutex_);
    pause_ = std::move(pause);
    return absl::OkStatus();
  }

 private:
  struct Pause {
    Moment moment;
    // An engine that holds the match as it was. Null if it is too large, or the server refused.
    std::shared_ptr<Client> copy;
  };

  std::shared_ptr<const Pause> Paused() {
    const std::lock_guard lock(mutex_);
    return pause_;
  }

  // The copy, or in its turn the server.
  std::shared_ptr<Client> Engine() {
    if (const auto pause = Paused(); pause != nullptr && pause->copy != nullptr) return pause->copy;
    calls_.Wait();
    return server_;
  }

  Pause Freeze() {
    copies_.Wait();
    Pause pause{watcher_.Now(UINT64_MAX), NewInProcessClient()};
    pause.moment.playing = false;
    const absl::StatusOr<v1::SessionInfo> copied = CopyTo(*pause.copy);
    if (!copied.ok()) {
      pause.copy = nullptr;
      pause.moment.trouble =
          "Rays and hitboxes reach only the ticks that the server still has. The match was not "
          "copied: " +
          std::string(copied.status().message());
      return pause;
    }
    pause.moment.ready = true;
    pause.moment.oldest_tick = copied->oldest_tick();
    pause.moment.latest_tick = copied->tick();
    pause.moment.now = static_cast<double>(copied->tick());

    return pause;
  }

  absl::StatusOr<v1::SessionInfo> CopyTo(Client& engine) {
    v1::GetSessionRequest get;
    get.set_session(session_);
    POSEWIRE_ASSIGN_OR_RETURN(const v1::SessionInfo session, server_->GetSession(get));
    if (session.character_count() * (session.tick() - session.oldest_tick()) > kMostCopiedPoses) {
      return absl::ResourceExhaustedError("it is so large that saving it would hold it up");
    }
    v1::SaveSnapshotRequest save;
    save.set_session(session_);
    POSEWIRE_ASSIGN_OR_RETURN(const std::string snapshot, server_->SaveSnapshot(save));
    v1::RestoreSnapshotRequest restore;
    restore.set_session(session_);
    restore.set_tick_rate(0);
    return engine.RestoreSnapshot(restore, snapshot);
  }

  const std::shared_ptr<Client> server_;
  const std::string session_;
  const Overview overview_;
  MatchWatcher watcher_;
  Pacer calls_{kBetweenCalls};
  Pacer copies_{kBetweenCopies};
  std::mutex drive_mutex_;
  std::mutex mutex_;
  std::shared_ptr<const Pause> pause_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Backend>> OpenMatchBackend(std::unique_ptr<Client> server,
                                                          const std::string& address,
                                                          const std::string& session,
                                                          std::span<const ImportedRig> skins) {
  v1::GetSessionRequest get;
  get.set_session(session);
  POSEWIRE_RETURN_IF_ERROR(server->GetSession(get).status());
  text::Json encoded = text::Json::array();
  for (const ImportedRig& skin : skins) encoded.push_back(SkinJson(skin));
  return std::make_unique<MatchBackend>(
      std::move(server), session,
      Overview{.kind = "match",
               .title = session,
               .subtitle = address,
               .skins = std::make_shared<const std::string>(text::JsonText(encoded))});
}

}  // namespace posewire::viewer
