// A recording or a snapshot, laid out so that any tick of it is a short replay away.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/viewer/graph_json.h"
#include "client/viewer/shot_log.h"
#include "engine/archive/framing.h"
#include "engine/archive/sources.h"

namespace posewire::viewer {

// What the file's first bytes say that it is, or else its extension.
std::optional<ArchiveKind> ArchiveKindOf(const std::filesystem::path& path);

// It keeps each tick as it stood after any rollback, in segments: a saved state, and the steps that
// follow it. Not thread-safe.
class RecordingIndex {
 public:
  // Told how many of the file's bytes have been read.
  using Progress = std::function<void(uint64_t done, uint64_t total)>;

  // Replays the whole file, and checks its hashes. A fault after the first step ends the recording
  // there, with a warning.
  absl::Status Read(const std::filesystem::path& path, const Progress& progress);

  TimePoint first() const { return first_; }
  TimePoint last() const { return last_; }
  ShotLog& shots() { return shots_; }
  // As Overview::notes.
  const std::vector<std::string>& notes() const { return notes_; }

  absl::StatusOr<KnownGraph> FindGraph(const std::string& id) const;

  // A tick near that time, in the same segment.
  double TickNear(double seconds) const;

  // Makes history() hold these ticks, and a segment more on each side.
  absl::Status Load(double first_tick, double last_tick);
  const History& history() const { return history_; }

 private:
  struct Segment {
    TimePoint start;
    // A SessionState.
    BlobStore::Key state = 0;
    // No step leads to that state, so it keeps its history.
    bool restored = false;
    // StepRequests, without queries or rollbacks.
    std::vector<BlobStore::Key> steps;
  };

  absl::Status ReadRecording(const std::filesystem::path& path, const Progress& progress);
  absl::Status AddSnapshot(const storage::v1::Snapshot& snapshot);
  absl::Status AddStep(storage::v1::Record::Step& step);
  absl::Status StartSegment(bool restored);
  // Drops the later ticks. False if no segment leads to this one.
  bool CutAfter(uint64_t tick);
  size_t SegmentOf(double tick) const;
  absl::StatusOr<std::unique_ptr<MessageSession>> Restore(const Segment& segment);

  // The server that recorded the steps accepted them, under limits that may have been raised.
  Quota quota_{HighestLimits()};
  Library library_{quota_};
  UnpackedSources sources_{library_};
  // Only while the file is read.
  std::unique_ptr<MessageSession> session_;
  bool check_hashes_ = true;
  v1::StepResponse reply_;

  BlobStore store_;
  std::vector<Segment> segments_;
  ShotLog shots_;
  TimePoint first_;
  TimePoint last_;
  std::vector<std::string> notes_;

  History history_ = NoHistory();
  // The first and the last segment of it.
  std::optional<std::pair<size_t, size_t>> loaded_;
};

}  // namespace posewire::viewer
