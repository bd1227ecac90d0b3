#include "engine/sessions/recordings.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "common/naming.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "engine/archive/framing.h"
#include "engine/library/paging.h"

namespace posewire {
namespace {

namespace fs = std::filesystem;

constexpr char kRecordingExtension[] = ".pwrec";

// The name becomes a file's, so it must not be able to reach another directory.
absl::Status CheckRecordingName(const std::string& name) {
  POSEWIRE_RETURN_IF_ERROR(CheckName("recording", name));
  const auto allowed = [](char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '_' || c == '-';
  };
  if (absl::ascii_isalnum(name.front()) && std::ranges::all_of(name, allowed)) {
    return absl::OkStatus();
  }
  return InvalidField("recording", Quoted(name) +
                                       " must start with a letter or a digit, and hold only "
                                       "letters, digits, \".\", \"_\" and \"-\"");
}

absl::Status RecordingExists(const std::string& name) {
  return Failure(Reason::kRecordingExists, "recording",
                 "there is already a recording " + Quoted(name));
}

fs::path TemporaryPath() {
  std::error_code missing;
  const fs::path parent = fs::temp_directory_path(missing);
  return (missing ? fs::path("/tmp") : parent) / MakeUpName("posewire");
}

}  // namespace

Recordings::Recordings(const fs::path& data_dir, const Limits& limits)
    : temporary_(data_dir.empty()),
      directory_(temporary_ ? TemporaryPath() : data_dir / "recordings"),
      budget_(std::make_shared<RecordingBudget>(directory_, limits)) {}

Recordings::~Recordings() {
  std::error_code ignored;
  if (temporary_) fs::remove_all(directory_, ignored);
}

absl::StatusOr<std::shared_ptr<LiveRecording>> Recordings::Create(std::string name,
                                                                  const std::string& session_name) {
  if (name.empty()) name = MakeUpName("recording");
  POSEWIRE_RETURN_IF_ERROR(CheckRecordingName(name));
  std::error_code cause;
  fs::create_directories(directory_, cause);
  if (!cause && temporary_) fs::permissions(directory_, fs::perms::owner_all, cause);
  if (cause) return FileError("create", directory_, cause);
  absl::StatusOr<File> file = File::Create(PathOf(name));
  if (absl::IsAlreadyExists(file.status())) return RecordingExists(name);
  POSEWIRE_RETURN_IF_ERROR(file.status());
  return Enter(name, session_name, *std::move(file));
}

absl::Status Recordings::CheckUnused(const std::string& name) const {
  POSEWIRE_RETURN_IF_ERROR(CheckRecordingName(name));
  std::error_code unknown;
  return fs::exists(PathOf(name), unknown) ? RecordingExists(name) : absl::OkStatus();
}

void Recordings::Discard(const LiveRecording& recording) {
  std::error_code ignored;
  fs::remove(PathOf(recording.name), ignored);
}

std::optional<v1::RecordingInfo> Recordings::FindStopped(const std::string& name) const {
  if (!CheckRecordingName(name).ok()) return std::nullopt;
  const absl::StatusOr<File> file = File::Open(PathOf(name));
  if (!file.ok() || !IsStoppedRecording(*file)) return std::nullopt;
  v1::RecordingInfo info;
  info.set_name(name);
  info.set_size(file->size());
  return info;
}

absl::StatusOr<std::shared_ptr<LiveRecording>> Recordings::Reopen(const std::string& name,
                                                                  const std::string& session_name,
                                                                  uint64_t size) {
  POSEWIRE_RETURN_IF_ERROR(CheckRecordingName(name));
  POSEWIRE_ASSIGN_OR_RETURN(File file, File::Reopen(PathOf(name), size));
  // An earlier release may have begun it, and what follows has this one's format.
  if (size > 0) POSEWIRE_RETURN_IF_ERROR(file.Overwrite(0, ArchiveHeader(ArchiveKind::kRecording)));
  return Enter(name, session_name, std::move(file));
}

absl::StatusOr<v1::ListRecordingsResponse> Recordings::ListRecordings(
    const v1::ListRecordingsRequest& request) const {
  POSEWIRE_ASSIGN_OR_RETURN(const auto files, Files());
  v1::ListRecordingsResponse page;
  POSEWIRE_RETURN_IF_ERROR(
      FillPage(files, request, &page, [&](const std::string& name, uint64_t size) {
        v1::RecordingInfo* info = page.add_recordings();
        info->set_name(name);
        info->set_size(size);
        if (const auto live = Live(name)) {
          info->set_size(live->writer.spool().appended_size());
          info->set_session(live->session);
        }
      }));
  return page;
}

absl::StatusOr<Download> Recordings::DownloadRecording(
    const v1::DownloadRecordingRequest& request) const {
  POSEWIRE_RETURN_IF_ERROR(CheckRecordingName(request.recording()));
  // The size is read first, so that the file is at least this long.
  const auto live = Live(request.recording());
  if (live) live->writer.spool().Flush().IgnoreError();
  const uint64_t live_size = live ? live->writer.spool().written_size() : 0;
  absl::StatusOr<File> file = File::Open(PathOf(request.recording()));
  if (absl::IsNotFound(file.status())) return NotFound(request.recording());
  POSEWIRE_RETURN_IF_ERROR(file.status());
  const uint64_t size = live ? live_size : file->size();
  return Download(*std::move(file), size);
}

absl::StatusOr<v1::DeleteRecordingResponse> Recordings::DeleteRecording(
    const v1::DeleteRecordingRequest& request) {
  const std::string& name = request.recording();
  POSEWIRE_RETURN_IF_ERROR(CheckRecordingName(name));
  POSEWIRE_ASSIGN_OR_RETURN(const std::string session, SessionOf(name));
  if (!session.empty()) {
    return Failure(Reason::kRecordingInProgress, "recording",
                   "session " + Quoted(session) + " is still being recorded to it");
  }
  std::error_code cause;
  if (fs::remove(PathOf(name), cause)) return v1::DeleteRecordingResponse();
  return cause ? FileError("remove", PathOf(name), cause) : NotFound(name);
}

fs::path Recordings::PathOf(const std::string& name) const {
  return directory_ / (name + kRecordingExtension);
}

absl::StatusOr<std::map<std::string, uint64_t>> Recordings::Files() const {
  std::map<std::string, uint64_t> files;
  std::error_code cause;
  for (fs::directory_iterator entry(directory_, cause); entry != fs::directory_iterator();
       entry.increment(cause)) {
    const std::string name = entry->path().stem();
    if (entry->path().extension() != kRecordingExtension || !CheckRecordingName(name).ok()) {
      continue;
    }
    std::error_code gone;
    if (const uint64_t size = entry->file_size(gone); !gone) files[name] = size;
  }
  if (cause && cause != std::errc::no_such_file_or_directory) {
    return FileError("list", directory_, cause);
  }
  return files;
}

absl::Status Recordings::NotFound(const std::string& name) const {
  POSEWIRE_ASSIGN_OR_RETURN(const auto files, Files());
  std::vector<std::string> names;
  names.reserve(files.size());
  for (const auto& file : files) names.push_back(file.first);
  return Failure(Reason::kRecordingNotFound, "recording", UnknownName("recording", name, names));
}

absl::StatusOr<std::string> Recordings::SessionOf(const std::string& name) const {
  if (const auto live = Live(name)) return live->session;
  std::error_code unknown;
  if (!session_finder_ || !fs::exists(PathOf(name), unknown) || FindStopped(name)) {
    return std::string();
  }
  return session_finder_(name);
}

std::shared_ptr<LiveRecording> Recordings::Live(const std::string& name) const {
  const MutexLock lock(mutex_);
  const auto entry = live_.find(name);
  std::shared_ptr<LiveRecording> live = entry == live_.end() ? nullptr : entry->second.lock();
  // A checkpoint that is being encoded may hold one that has just ended.
  return live && live->writer.finished() ? nullptr : live;
}

std::shared_ptr<LiveRecording> Recordings::Enter(const std::string& name,
                                                 const std::string& session_name, File file) {
  auto recording = std::make_shared<LiveRecording>(
      name, session_name, std::move(file), std::bind_front(&RecordingBudget::Spend, budget_));
  const MutexLock lock(mutex_);
  std::erase_if(live_, [](const auto& entry) { return entry.second.expired(); });
  live_[name] = recording;
  return recording;
}

}  // namespace posewire
