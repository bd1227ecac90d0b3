// The recordings in an engine's data directory.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "common/mutex.h"
#include "common/transfer.h"
#include "engine/archive/recording.h"
#include "engine/sessions/recording_budget.h"
#include "posewire/v1/hosting.pb.h"

namespace posewire {

// One that is being made. It has ended once its session lets go of it.
struct LiveRecording {
  LiveRecording(std::string name, std::string session, File file, WriteBudget budget)
      : name(std::move(name)),
        session(std::move(session)),
        writer(std::move(file), std::move(budget)) {}

  const std::string name;
  const std::string session;
  // For the session alone, but for its spool.
  RecordingWriter writer;
};

// Each is the file recordings/NAME.pwrec. Thread-safe.
class Recordings {
 public:
  // Gives the session that is being recorded under a name, wherever it is; empty if there is none.
  using SessionFinder = std::function<absl::StatusOr<std::string>(const std::string& recording)>;

  // The directory is made when first needed. An empty path stands for a temporary one.
  Recordings(const std::filesystem::path& data_dir, const Limits& limits);
  ~Recordings();
  Recordings(const Recordings&) = delete;
  Recordings& operator=(const Recordings&) = delete;

  // For sessions that outlast this process. Call it before any other method.
  void set_session_finder(SessionFinder finder) { session_finder_ = std::move(finder); }

  // Makes an empty file. An empty name is made up.
  absl::StatusOr<std::shared_ptr<LiveRecording>> Create(std::string name,
                                                        const std::string& session_name);
  // Fails as Create() would for the name.
  absl::Status CheckUnused(const std::string& name) const;
  // Removes the file of one that could not be begun.
  void Discard(const LiveRecording& recording);

  // Nothing unless there is such a file, and it has been stopped for good.
  std::optional<v1::RecordingInfo> FindStopped(const std::string& name) const;

  // Goes on with a file after its first `size` bytes. Fails with NOT_FOUND if there is none.
  absl::StatusOr<std::shared_ptr<LiveRecording>> Reopen(const std::string& name,
                                                        const std::string& session_name,
                                                        uint64_t size);

  absl::StatusOr<v1::ListRecordingsResponse> ListRecordings(
      const v1::ListRecordingsRequest& request) const;
  absl::StatusOr<Download> DownloadRecording(const v1::DownloadRecordingRequest& request) const;
  absl::StatusOr<v1::DeleteRecordingResponse> DeleteRecording(
      const v1::DeleteRecordingRequest& request);

 private:
  std::filesystem::path PathOf(const std::string& name) const;
  // Their names and sizes.
  absl::StatusOr<std::map<std::string, uint64_t>> Files() const;
  absl::Status NotFound(const std::string& name) const;
  // As a SessionFinder.
  absl::StatusOr<std::string> SessionOf(const std::string& name) const;
  std::shared_ptr<LiveRecording> Live(const std::string& name) const;
  std::shared_ptr<LiveRecording> Enter(const std::string& name, const std::string& session_name,
                                       File file);

  bool temporary_;
  std::filesystem::path directory_;
  // Shared with the recordings' threads, which may outlive this.
  const std::shared_ptr<RecordingBudget> budget_;
  SessionFinder session_finder_;
  mutable Mutex mutex_;
  std::map<std::string, std::weak_ptr<LiveRecording>> live_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace posewire
