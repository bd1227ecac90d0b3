// Writing and reading recording files.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "common/file.h"
#include "core/messages/session/message_session.h"
#include "engine/archive/deflate.h"
#include "engine/archive/sources.h"
#include "engine/archive/spool.h"
#include "engine/library/resolved_graphs.h"
#include "posewire/storage/v1/archive.pb.h"

namespace posewire {

// Only Finish() waits for the disk, so a failure to write is reported by a later call. The file
// then still holds the records before it, and no more may be written.
class RecordingWriter {
 public:
  // `file` is empty, or ends with a record that left the session as it now is.
  RecordingWriter(File file, WriteBudget budget);

  // Must come first in a file, and again whenever the session is replaced.
  absl::Status WriteState(const std::string& name, const MessageSession& session);

  // `session` has just applied `request`, resolving graphs through `graphs`.
  absl::Status WriteStep(const v1::StepRequest& request, const ResolvedGraphs& graphs,
                         const MessageSession& session);

  // Marks the end, and waits for the disk. `stopped` says that no server is to go on with it.
  absl::Status Finish(bool stopped);

  // These two are for any thread.
  Spool& spool() { return spool_; }
  bool finished() const { return finished_; }

 private:
  absl::Status Write(const storage::v1::Record& record);

  bool has_header_;
  Spool spool_;
  // Shared with the spool's thread, which alone needs it and may outlive this.
  std::shared_ptr<Deflater> deflater_ = std::make_shared<Deflater>();
  std::atomic<bool> finished_ = false;
  SourcePacker packer_;
  // Of the last record, which is its mark in the spool.
  uint64_t tick_ = 0;
};

// Whether the file ends as Finish(true) leaves it.
bool IsStoppedRecording(const File& file);

// Reads records one at a time, so a recording of any length takes little memory.
class RecordingReader {
 public:
  static absl::StatusOr<RecordingReader> Open(const std::filesystem::path& path);

  // The next snapshot or step; the first is a snapshot. False after the last.
  absl::StatusOr<bool> Next(storage::v1::Record* record);

  // The end mark has been read.
  bool finished() const { return finished_; }
  uint64_t position() const { return position_; }
  uint64_t size() const { return file_.size(); }

 private:
  explicit RecordingReader(File file);

  File file_;
  std::unique_ptr<Inflater> inflater_ = std::make_unique<Inflater>();
  uint64_t position_;
  bool finished_ = false;
};

}  // namespace posewire
