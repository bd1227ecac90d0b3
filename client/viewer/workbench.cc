#include "client/viewer/workbench.h"

#include <algorithm>
#include <chrono>
#include <mutex>

#include "client/viewer/rehearsal.h"
#include "core/base/status.h"

namespace posewire::viewer {
namespace {

// A page that was hidden resumes where it was, and steps that are too slow slow time down.
constexpr double kLongestCatchUp = 0.5;
constexpr std::chrono::milliseconds kLongestWork(100);

class Workbench final : public Subject {
 public:
  explicit Workbench(SourceOptions options)
      : tell_(options.tell), sources_(engine_.get(), std::move(options)) {}

  // The running graph plays on while files are read.
  bool Load() {
    const std::shared_ptr<const Production> production = sources_.Load();
    const std::lock_guard lock(mutex_);
    overview_ = sources_.overview();
    ++revision_;
    if (production == nullptr) return false;
    production_ = production;
    if (rehearsal_ != nullptr && rehearsal_->Adopt(production)) {
      Flush();
    } else if (const absl::Status status = Restart(); !status.ok()) {
      overview_.problems.push_back({{.message = std::string(status.message())}});
      tell_(std::string(status.message()));
      return false;
    }
    return true;
  }

  void Tend() override {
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
    const uint64_t oldest = std::max<uint64_t>(rehearsal_->session().oldest_tick(), 1);
    Moment moment{.revision = revision_,
                  .epoch = journal_.epoch(),
                  .ready = true,
                  .playing = playing_,
                  .speed = speed_,
                  .history = kRehearsalHistory};
    moment.oldest_tick = oldest;
    moment.latest_tick = rehearsal_->session().tick();
    moment.now = static_cast<double>(moment.latest_tick);
    if (lead_ > 0 && moment.latest_tick > oldest) moment.now -= lead_ / rehearsal_->last_dt();
    moment.journal = journal_.UpdatesJson(first_update);
    return moment;
  }

  absl::StatusOr<v1::QueryResponse> Query(v1::QueryRequest request) override {
    const std::lock_guard lock(mutex_);
    request.set_session(rehearsal_->session().name());
    return engine_->Query(request);
  }

  std::optional<v1::Inspection> Inspect(uint64_t character, uint64_t tick) override {
    const std::lock_guard lock(mutex_);
    std::optional<v1::Inspection> known = journal_.InspectionAt(character, tick);
    if (tick < rehearsal_->session().tick() || (known && known->tick() == tick)) {
      return known;
    }
    v1::InspectRequest request;
    request.set_session(rehearsal_->session().name());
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
    for (const v1::Command& command : request.commands()) rehearsal_->Queue(command);
    if (!playing_) Flush();
    return absl::OkStatus();
  }

  absl::Status Drive(const Transport& transport) override {
    const std::lock_guard lock(mutex_);
    if (transport.restart) POSEWIRE_RETURN_IF_ERROR(Restart());
    if (transport.step) rehearsal_->Step();
    speed_ = transport.speed.value_or(speed_);
    playing_ = transport.playing.value_or(playing_) && !transport.step;
    if (!playing_) lead_ = 0;
    caught_up_ = Clock::now();
    return absl::OkStatus();
  }

 private:
  using Clock = std::chrono::steady_clock;

  absl::Status Restart() {
    POSEWIRE_ASSIGN_OR_RETURN(rehearsal_, Rehearsal::Start(engine_.get(), production_, &journal_));
    lead_ = 0;
    return absl::OkStatus();
  }

  void Flush() {
    rehearsal_->Flush();
    lead_ = 0;
  }

  void CatchUp() {
    const Clock::time_point now = Clock::now();
    const std::chrono::duration<double> passed = now - caught_up_.value_or(now);
    caught_up_ = now;
    if (!playing_) return;
    lead_ -= std::min(passed.count(), kLongestCatchUp) * speed_;
    while (lead_ < 0 && Clock::now() - now < kLongestWork) {
      rehearsal_->Step();
      lead_ += rehearsal_->last_dt();
    }
    lead_ = std::max(lead_, 0.0);
  }

  const std::unique_ptr<Client> engine_ = NewInProcessClient();
  const std::function<void(const std::string&)> tell_;
  Sources sources_;  // Only for Load() and Tend().

  std::mutex mutex_;
  Overview overview_;
  uint64_t revision_ = 0;
  Journal journal_;
  std::shared_ptr<const Production> production_;
  std::unique_ptr<Rehearsal> rehearsal_;  // Null only until the first Load().
  bool playing_ = true;
  double speed_ = 1;
  std::optional<Clock::time_point> caught_up_;
  // Seconds by which the latest tick is ahead of what is shown; less than its dt.
  double lead_ = 0;
};

}  // namespace

std::unique_ptr<Subject> OpenWorkbench(SourceOptions options) {
  auto workbench = std::make_unique<Workbench>(std::move(options));
  if (!workbench->Load()) return nullptr;
  return workbench;
}

}  // namespace posewire::viewer
