#include "client/viewer/match_backend.h"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "client/viewer/encode.h"
#include "client/viewer/match_history.h"

namespace posewire::viewer {
namespace {

// A page that has been silent for this long is closed or hidden.
constexpr std::chrono::seconds kPagePatience(10);
// Without a tick for this long, the session has stopped or its server is frozen.
constexpr std::chrono::seconds kQuietAfter(2);
constexpr std::chrono::milliseconds kBetweenAttempts(250);
constexpr std::chrono::milliseconds kBetweenStates(33);

// One thread keeps a watch open, and another asks for characters' states. Neither holds the lock
// during a call, so the page is answered whatever becomes of the server.
class MatchBackend final : public Backend {
 public:
  MatchBackend(std::unique_ptr<Client> server, std::chrono::milliseconds patience,
               Overview overview)
      : server_(std::move(server)), patience_(patience), overview_(std::move(overview)) {}

  ~MatchBackend() override {
    std::unique_lock lock(mutex_);
    stopping_ = true;
    EndUnwantedWatch();
    lock.unlock();
    stopped_.notify_all();
    watcher_.join();
    sampler_.join();
  }
  MatchBackend(const MatchBackend&) = delete;
  MatchBackend& operator=(const MatchBackend&) = delete;

  void Poll() override {
    const std::lock_guard lock(mutex_);
    EndUnwantedWatch();
  }

  Overview Describe() override {
    const std::lock_guard lock(mutex_);
    Overview overview = overview_;
    for (const std::string& notice : match_.notices()) overview.notes.push_back("note: " + notice);
    return overview;
  }

  absl::Status Look(const Focus& focus, Looker look) override {
    const std::lock_guard lock(mutex_);
    last_looked_ = Clock::now();
    if (focus.character) selected_ = focus.character;
    const History& history = match_.history();
    return look({.history = history,
                 .shots = match_.shots(),
                 .first = TimeOf(history.oldest()),
                 .last = TimeOf(history.newest()),
                 .now = TimeOf(history.newest()).tick,
                 .revision = match_.notices().size(),
                 .epoch = match_.epoch(),
                 .version = match_.version(),
                 .playing = playing_,
                 .link = Link(),
                 .trouble = std::string(break_.message()),
                 .notices = match_.notices()});
  }

  absl::StatusOr<KnownGraph> FindGraph(const std::string& id) override {
    const std::lock_guard lock(mutex_);
    const auto found = match_.graphs().find(id);
    if (found == match_.graphs().end()) return UnknownGraph(id);
    return found->second;
  }

  absl::Status Drive(const Transport& transport) override {
    if (transport.speed || transport.step || transport.restart || transport.reach)
      return OnlyWatching();
    const std::lock_guard lock(mutex_);
    playing_ = transport.playing.value_or(playing_);
    EndUnwantedWatch();
    return absl::OkStatus();
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Lock = std::unique_lock<std::mutex>;

  bool Wanted() const {
    return !stopping_ && playing_ && last_looked_ && Clock::now() - *last_looked_ < kPagePatience;
  }

  void EndUnwantedWatch() {
    if (Wanted() || stream_ == nullptr) return;
    std::exchange(stream_, nullptr)->Cancel();
    last_update_.reset();
  }

  std::string Link() const {
    if (absl::IsNotFound(break_)) return "ended";
    if (!break_.ok()) {
      return absl::IsUnavailable(break_) && Clock::now() - broken_at_ < patience_ ? "reconnecting"
                                                                                  : "offline";
    }
    if (!last_update_) return "connecting";
    return Clock::now() - *last_update_ < kQuietAfter ? "live" : "quiet";
  }

  template <typename Call>
  static auto Unlocked(Lock& lock, const Call& call) {
    lock.unlock();
    auto result = call();
    lock.lock();
    return result;
  }

  // Runs `work` under the lock, with pauses, while the match is wanted.
  void Repeat(std::chrono::milliseconds pause, void (MatchBackend::*work)(Lock&)) {
    Lock lock(mutex_);
    while (!stopped_.wait_for(lock, pause, [this] { return stopping_; })) {
      if (Wanted()) (this->*work)(lock);
    }
  }

  void Watch(Lock& lock) {
    const absl::Status status = Follow(lock);
    last_update_.reset();
    if (status.ok()) return;
    if (break_.ok()) broken_at_ = Clock::now();
    break_ = status;
  }

  // OK once the watch is no longer wanted.
  absl::Status Follow(Lock& lock) {
    v1::GetSessionRequest get;
    get.set_session(overview_.title);
    POSEWIRE_ASSIGN_OR_RETURN(const v1::SessionInfo session,
                              Unlocked(lock, [&] { return server_->GetSession(get); }));
    const v1::WatchRequest request = match_.BeginWatch(session);
    const std::unique_ptr<WatchStream> stream =
        Unlocked(lock, [&] { return server_->Watch(request); });
    stream_ = stream.get();
    EndUnwantedWatch();
    absl::Status status;
    while (stream_ != nullptr && status.ok()) status = TakeUpdate(*stream, lock);
    return std::exchange(stream_, nullptr) == nullptr ? absl::OkStatus() : status;
  }

  absl::Status TakeUpdate(WatchStream& stream, Lock& lock) {
    v1::WatchResponse update;
    POSEWIRE_ASSIGN_OR_RETURN(const bool more,
                              Unlocked(lock, [&] { return stream.Next(&update); }));
    if (!more) return absl::NotFoundError("the session has ended");
    // Only a new watch asks the session whether the break was a setback.
    if (update.resumed()) return absl::UnavailableError("the connection to the server broke");
    for (const v1::GraphBundle& bundle : update.bundles()) {
      POSEWIRE_ASSIGN_OR_RETURN(const KnownGraph graph, Unlocked(lock, [&] {
                                  return FetchGraph(*server_, bundle.graph(), bundle.data());
                                }));
      match_.AddGraph(graph);
    }
    if (stream_ == nullptr) return absl::OkStatus();
    POSEWIRE_RETURN_IF_ERROR(match_.Apply(update));
    last_update_ = Clock::now();
    break_ = absl::OkStatus();
    return absl::OkStatus();
  }

  void SampleStates(Lock& lock) {
    if (!last_update_) return;
    v1::QueryRequest request = match_.AskForStates(selected_);
    if (request.queries().empty()) return;
    absl::StatusOr<v1::QueryResponse> states =
        Unlocked(lock, [&] { return server_->Query(request); });
    if (states.ok()) match_.AddStates(std::move(request), *std::move(states));
  }

  const std::unique_ptr<Client> server_;
  const std::chrono::milliseconds patience_;
  const Overview overview_;

  std::mutex mutex_;
  std::condition_variable stopped_;
  bool stopping_ = false;
  bool playing_ = true;
  std::optional<Clock::time_point> last_looked_;
  std::optional<uint64_t> selected_;
  MatchHistory match_;
  // The open watch, and when it last brought a message.
  WatchStream* stream_ = nullptr;
  std::optional<Clock::time_point> last_update_;
  // Why the last watch failed, until another brings a message.
  absl::Status break_;
  Clock::time_point broken_at_;

  std::thread watcher_{[this] { Repeat(kBetweenAttempts, &MatchBackend::Watch); }};
  std::thread sampler_{[this] { Repeat(kBetweenStates, &MatchBackend::SampleStates); }};
};

}  // namespace

absl::StatusOr<std::unique_ptr<Backend>> OpenMatchBackend(const std::string& address,
                                                          RemoteOptions options,
                                                          const std::string& session,
                                                          std::span<const ImportedRig> skins) {
  // The client must not wait out a break in silence.
  const std::chrono::milliseconds patience = std::exchange(options.recovery_timeout, {});
  options.on_recovery = nullptr;
  std::unique_ptr<Client> server = NewRemoteClient(address, options);
  v1::GetSessionRequest get;
  get.set_session(session);
  POSEWIRE_RETURN_IF_ERROR(server->GetSession(get).status());
  return std::make_unique<MatchBackend>(
      std::move(server), patience,
      Overview{.kind = "match", .title = session, .subtitle = address, .skins = SkinsText(skins)});
}

}  // namespace posewire::viewer
