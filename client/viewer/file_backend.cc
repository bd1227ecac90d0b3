#include "client/viewer/file_backend.h"

#include <algorithm>
#include <chrono>
#include <mutex>

#include "client/viewer/preview_session.h"
#include "core/base/status.h"

namespace posewire::viewer {
namespace {

// A page that was hidden resumes where it was, and steps that are too slow slow time down.
constexpr double kLongestCatchUp = 0.5;
constexpr std::chrono::milliseconds kLongestWork(100);

class FileBackend final : public Backend {
 public:
  explicit FileBackend(SourceOptions options)
      : tell_(options.tell), sources_(engine_.get(), std::move(options)) {}

  // The running graph plays on while files are read.
  bool Load() {
    const std::shared_ptr<const CompiledFiles> files = sources_.Load();
    const std::lock_guard lock(mutex_);
    overview_ = sources_.overview();
    ++revision_;
    if (files == nullptr) return false;
    files_ = files;
    if (preview_ != nullptr && preview_->Adopt(files)) {
      Flush();
    } else if (const absl::Status status = Restart(); !status.ok()) {
      overview_.problems.push_back({{.message = std::string(status.message())}});
      tell_(std::string(status.message()));
      return false;
    }
    return true;
  }

  void Poll() override {
    if (!sources_.Saved()) return;
    tell_(Load() ? "Reloaded." : "Not reloaded.");
  }

  Overview Describe() override {
    const std::lock_guard lock(mutex_);
    return overview_;
  }

  Moment Now(uint64_t first_update) override {
    const std::lock_guard lock(mutex_);
    CatchUp();
    // Tick 0 has nobody in it.
    const uint64_t oldest = std::max<uint64_t>(preview_->session().oldest_tick(), 1);
    Moment moment{.revision = revision_,
                  .epoch = journal_.epoch(),
                  .ready = true,
                  .playing = playing_,
                  .speed = speed_,
                  .history = kPreviewHistory};
    moment.oldest_tick = oldest;
    moment.latest_tick = preview_->session().tick();
    moment.now = static_cast<double>(moment.latest_tick);
    if (lead_ > 0 && moment.latest_tick > oldest) moment.now -= lead_ / preview_->last_dt();
    moment.journal = journal_.UpdatesJson(first_update);
    return moment;
  }

  absl::StatusOr<v1::QueryResponse> Query(v1::QueryRequest request) override {
    const std::lock_guard lock(mutex_);
    request.set_session(preview_->session().name());
    return engine_->Query(request);
  }

  std::optional<v1::Inspection> Inspect(uint64_t character, uint64_t tick) override {
    const std::lock_guard lock(mutex_);
    std::optional<v1::Inspection> known = journal_.InspectionAt(character, tick);
    if (tick < preview_->session().tick() || (known && known->tick() == tick)) {
      return known;
    }
    v1::InspectRequest request;
    request.set_session(preview_->session().name());
    request.set_character(character);
    absl::StatusOr<v1::Inspection> inspection = engine_->Inspect(request);
    if (!inspection.ok()) return std::nullopt;
    journal_.Add(*inspection);
    return *std::move(inspection);
  }

  absl::StatusOr<v1::GraphInfo> GetGraph(const v1::GetGraphRequest& request) override {
    return engine_->GetGraph(request);
  }

  absl::Status Command(const v1::QueueCommandsRequest& request) override {
    const std::lock_guard lock(mutex_);
    for (const v1::Command& command : request.commands()) preview_->Queue(command);
    if (!playing_) Flush();
    return absl::OkStatus();
  }

  absl::Status Drive(const Transport& transport) override {
    const std::lock_guard lock(mutex_);
    if (transport.restart) POSEWIRE_RETURN_IF_ERROR(Restart());
    if (transport.step) preview_->Step();
    speed_ = transport.speed.value_or(speed_);
    playing_ = transport.playing.value_or(playing_) && !transport.step;
    if (!playing_) lead_ = 0;
    caught_up_ = Clock::now();
    return absl::OkStatus();
  }

 private:
  using Clock = std::chrono::steady_clock;

  absl::Status Restart() {
    POSEWIRE_ASSIGN_OR_RETURN(preview_, PreviewSession::Start(engine_.get(), files_, &journal_));
    lead_ = 0;
    return absl::OkStatus();
  }

  void Flush() {
    preview_->Flush();
    lead_ = 0;
  }

  void CatchUp() {
    const Clock::time_point now = Clock::now();
    const std::chrono::duration<double> passed = now - caught_up_.value_or(now);
    caught_up_ = now;
    if (!playing_) return;
    lead_ -= std::min(passed.count(), kLongestCatchUp) * speed_;
    while (lead_ < 0 && Clock::now() - now < kLongestWork) {
      preview_->Step();
      lead_ += preview_->last_dt();
    }
    lead_ = std::max(lead_, 0.0);
  }

  const std::unique_ptr<Client> engine_ = NewInProcessClient();
  const std::function<void(const std::string&)> tell_;
  Sources sources_;  // Only for Load() and Poll().

  std::mutex mutex_;
  Overview overview_;
  uint64_t revision_ = 0;
  Journal journal_;
  std::shared_ptr<const CompiledFiles> files_;
  std::unique_ptr<PreviewSession> preview_;  // Null only until the first Load().
  bool playing_ = true;
  double speed_ = 1;
  std::optional<Clock::time_point> caught_up_;
  // Seconds by which the latest tick is ahead of what is shown; less than its dt.
  double lead_ = 0;
};

}  // namespace

std::unique_ptr<Backend> OpenFileBackend(SourceOptions options) {
  auto backend = std::make_unique<FileBackend>(std::move(options));
  if (!backend->Load()) return nullptr;
  return backend;
}

}  // namespace posewire::viewer
