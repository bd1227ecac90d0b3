#include "client/viewer/file_backend.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>

#include "client/viewer/clip_preview.h"
#include "client/viewer/preview_session.h"
#include "core/base/status.h"

namespace posewire::viewer {
namespace {

// A page that was hidden resumes where it was, and steps that are too slow slow time down.
constexpr double kLongestCatchUp = 0.5;
constexpr std::chrono::milliseconds kLongestWork(100);
// Compiled clips that are kept, for pages that show different ones.
constexpr size_t kMostClips = 8;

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
    clips_.clear();
    std::erase_if(graphs_,
                  [](const auto& entry) { return entry.second.compiled.use_count() == 1; });
    for (const KnownGraph& graph : files->graphs) graphs_[graph.info.id()] = graph;
    // Assets alone have no state worth keeping.
    if (preview_ != nullptr && overview_.kind != "asset" && preview_->Adopt(files)) {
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

  absl::Status Look(const Focus& /*focus*/, Looker look) override {
    const std::lock_guard lock(mutex_);
    CatchUp();
    const History& history = preview_->history();
    const TimePoint last = TimeOf(history.newest());
    // Tick 0 has nobody in it.
    const Frame* first = history.Find(1);
    return look({.history = history,
                 .shots = preview_->shots(),
                 .first = TimeOf(first != nullptr ? *first : history.oldest()),
                 .last = last,
                 .now = lead_ > 0 ? last.tick - lead_ / preview_->last_dt() : last.tick,
                 .revision = revision_,
                 .epoch = epoch_,
                 .version = version_,
                 .playing = playing_,
                 .speed = speed_,
                 .notices = notices_});
  }

  absl::StatusOr<KnownGraph> FindGraph(const std::string& id) override {
    const std::lock_guard lock(mutex_);
    const auto found = graphs_.find(id);
    if (found == graphs_.end()) return UnknownGraph(id);
    return found->second;
  }

  absl::StatusOr<text::Json> ShowClip(const ClipRequest& request) override {
    const std::lock_guard lock(mutex_);
    const std::string key = request.graph + request.clip;
    if (!clips_.contains(key)) {
      POSEWIRE_ASSIGN_OR_RETURN(ClipPreview clip,
                                ClipPreview::Open(*engine_, *files_, request.graph, request.clip));
      if (clips_.size() == kMostClips) clips_.clear();
      clips_.emplace(key, std::move(clip));
    }
    return request.seconds ? clips_.at(key).Pose(*request.seconds) : clips_.at(key).Describe();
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
    if (transport.step) Step();
    if (transport.reach) POSEWIRE_RETURN_IF_ERROR(Reach(*transport.reach, transport.shots));
    speed_ = transport.speed.value_or(speed_);
    playing_ = transport.playing.value_or(playing_) && !transport.step && !transport.reach;
    if (!playing_) lead_ = 0;
    caught_up_ = Clock::now();
    return absl::OkStatus();
  }

 private:
  using Clock = std::chrono::steady_clock;

  absl::Status Restart() {
    POSEWIRE_ASSIGN_OR_RETURN(preview_, PreviewSession::Start(files_, &notices_));
    ++epoch_;
    lead_ = 0;
    return absl::OkStatus();
  }

  absl::Status Reach(double tick, size_t shots) {
    if (files_->file.message.steps().empty()) return absl::OkStatus();
    if (tick < TimeOf(preview_->history().oldest()).tick) POSEWIRE_RETURN_IF_ERROR(Restart());
    while (preview_->scripted() &&
           (TimeOf(preview_->history().newest()).tick < tick || preview_->shots().size() < shots))
      Step();
    return absl::OkStatus();
  }

  void Step() {
    preview_->Step();
    ++version_;
  }

  void Flush() {
    preview_->Flush();
    ++version_;
    lead_ = 0;
  }

  void CatchUp() {
    const Clock::time_point now = Clock::now();
    const std::chrono::duration<double> passed = now - caught_up_.value_or(now);
    caught_up_ = now;
    if (!playing_) return;
    lead_ -= std::min(passed.count(), kLongestCatchUp) * speed_;
    while (lead_ < 0 && Clock::now() - now < kLongestWork) {
      Step();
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
  uint64_t epoch_ = 0;
  uint64_t version_ = 0;
  std::vector<std::string> notices_;
  // By id: those of the files, and earlier ones that history may still hold.
  std::map<std::string, KnownGraph> graphs_;
  // By a graph's id and a clip's name.
  std::map<std::string, ClipPreview> clips_;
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
