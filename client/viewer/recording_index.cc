#include "client/viewer/recording_index.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "common/file.h"
#include "core/base/status.h"
#include "engine/archive/recording.h"
#include "engine/archive/snapshot.h"
#include "engine/limits/session_limits.h"

namespace posewire::viewer {
namespace {

// A segment ends at the first of these. A seek replays three segments.
constexpr size_t kSegmentTicks = 1024;
constexpr double kSegmentSeconds = 15;
constexpr size_t kSegmentCharacterTicks = 50'000;

// Leaves only the present, as the state of a session with rollback and no history.
void DropHistory(storage::v1::SessionState& state) {
  state.mutable_frames()->DeleteSubrange(0, state.frames_size() - 1);
  state.mutable_options()->set_history(0);
  state.mutable_options()->set_rollback(true);
}

}  // namespace

std::optional<ArchiveKind> ArchiveKindOf(const std::filesystem::path& path) {
  // A graph may come through a pipe, which can be read only once.
  if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) {
    const absl::StatusOr<File> file = File::Open(path);
    const auto kind = KindOf(file.ok() ? file->Read(0, kArchiveHeaderSize).value_or("") : "");
    if (kind) return kind;
  }
  if (path.extension() == ".pwrec") return ArchiveKind::kRecording;
  return path.extension() == ".pwsnap" ? std::optional(ArchiveKind::kSnapshot) : std::nullopt;
}

absl::Status RecordingIndex::Read(const std::filesystem::path& path, const Progress& progress) {
  if (ArchiveKindOf(path) == ArchiveKind::kSnapshot) {
    POSEWIRE_ASSIGN_OR_RETURN(const std::string bytes, ReadWholeFile(path));
    const absl::StatusOr<storage::v1::Snapshot> snapshot = DecodeSnapshot(bytes);
    POSEWIRE_RETURN_IF_ERROR(
        InFile(path, snapshot.ok() ? AddSnapshot(*snapshot) : snapshot.status()));
  } else if (const absl::Status status = ReadRecording(path, progress); !status.ok()) {
    if (segments_.empty() || last_.tick == segments_.front().start.tick)
      return InFile(path, status);
    notes_.push_back(absl::StrCat("warning: ", status.message(), "; it is shown up to tick ",
                                  static_cast<uint64_t>(last_.tick)));
  }
  session_ = nullptr;
  return absl::OkStatus();
}

absl::Status RecordingIndex::ReadRecording(const std::filesystem::path& path,
                                           const Progress& progress) {
  POSEWIRE_ASSIGN_OR_RETURN(RecordingReader reader, RecordingReader::Open(path));
  storage::v1::Record record;
  while (true) {
    POSEWIRE_ASSIGN_OR_RETURN(const bool more, reader.Next(&record));
    if (!more) break;
    POSEWIRE_RETURN_IF_ERROR(record.has_snapshot() ? AddSnapshot(record.snapshot())
                                                   : AddStep(*record.mutable_step()));
    progress(reader.position(), reader.size());
  }
  if (!reader.finished()) {
    notes_.emplace_back(
        "note: it has no end mark: it was still being made, or its server was killed");
  }
  return absl::OkStatus();
}

absl::Status RecordingIndex::AddSnapshot(const storage::v1::Snapshot& snapshot) {
  POSEWIRE_ASSIGN_OR_RETURN(session_,
                            OpenSnapshot(snapshot, sources_, SessionLimitsOf(quota_.limits())));
  check_hashes_ = !EarlierBehaviourOf(snapshot);
  if (!check_hashes_) {
    notes_.push_back(
        absl::StrCat("warning: it was made with behaviour version ", snapshot.behavior_version(),
                     ", and is shown by this release's later one, so poses and hits may differ"));
  }
  if (!segments_.empty()) {
    notes_.push_back(absl::StrCat("note: after tick ", static_cast<uint64_t>(last_.tick),
                                  " the session was restored to tick ", session_->tick(),
                                  "; ticks that this replaced are not shown"));
  }
  return StartSegment(/*restored=*/true);
}

absl::Status RecordingIndex::AddStep(storage::v1::Record::Step& step) {
  POSEWIRE_RETURN_IF_ERROR(sources_.Unpack(step.sources()));
  v1::StepRequest& request = *step.mutable_request();
  auto& queries = *request.mutable_queries();
  queries.erase(std::remove_if(queries.begin(), queries.end(), std::not_fn(IsShot)), queries.end());
  const auto resolve = [this](const std::string& id) { return sources_.Find(id); };
  POSEWIRE_RETURN_IF_ERROR(session_->Step(request, resolve, &reply_));
  if (check_hashes_ && session_->Hash() != step.hash()) {
    return Failure(Reason::kReplayDiverged, "",
                   absl::StrCat("tick ", step.tick(), " does not replay to its recorded hash"));
  }
  const TimePoint now = TimeOf(session_->history().newest());
  if (!queries.empty()) {
    const HistoryView history(session_->history());
    for (int i = 0; i < queries.size(); ++i) {
      POSEWIRE_RETURN_IF_ERROR(shots_.Add(MakeShot(queries[i], reply_.results(i), history, now)));
    }
  }

  if (request.has_rollback_to() && !CutAfter(request.rollback_to()))
    return StartSegment(/*restored=*/true);
  request.clear_queries();
  request.clear_rollback_to();
  request.clear_sequence();
  Segment& segment = segments_.back();
  POSEWIRE_ASSIGN_OR_RETURN(const BlobStore::Key key, store_.Add(request.SerializeAsString()));
  segment.steps.push_back(key);
  last_ = now;
  const bool full = segment.steps.size() >= kSegmentTicks ||
                    now.seconds - segment.start.seconds >= kSegmentSeconds ||
                    segment.steps.size() * session_->character_count() >= kSegmentCharacterTicks;
  return full ? StartSegment(/*restored=*/false) : absl::OkStatus();
}

absl::Status RecordingIndex::StartSegment(bool restored) {
  storage::v1::SessionState state = session_->Save();
  if (!restored) DropHistory(state);
  POSEWIRE_ASSIGN_OR_RETURN(const BlobStore::Key key, store_.Add(state.SerializeAsString()));
  last_ = TimeOf(session_->history().newest());
  if (restored) {
    std::erase_if(segments_, [&](const Segment& earlier) {
      return earlier.start.tick >= last_.tick || earlier.start.seconds > last_.seconds;
    });
    CutAfter(session_->tick() - 1);
  }
  if (segments_.empty()) first_ = TimeOf(session_->history().oldest());
  segments_.push_back({last_, key, restored});
  return absl::OkStatus();
}

bool RecordingIndex::CutAfter(uint64_t tick) {
  for (; !segments_.empty(); segments_.pop_back()) {
    Segment& segment = segments_.back();
    if (const auto start = static_cast<uint64_t>(segment.start.tick); start <= tick) {
      segment.steps.resize(std::min<size_t>(segment.steps.size(), tick - start));
      return true;
    }
    if (segment.restored) break;
  }
  return false;
}

absl::StatusOr<KnownGraph> RecordingIndex::FindGraph(const std::string& id) const {
  v1::GetGraphRequest request;
  request.set_graph(id);
  request.set_want_source(true);
  KnownGraph graph;
  POSEWIRE_ASSIGN_OR_RETURN(graph.compiled, sources_.Find(id));
  POSEWIRE_ASSIGN_OR_RETURN(graph.info, library_.GetGraph(request));
  return graph;
}

size_t RecordingIndex::SegmentOf(double tick) const {
  const auto later =
      std::ranges::upper_bound(segments_.begin() + 1, segments_.end(), tick, {},
                               [](const Segment& segment) { return segment.start.tick; });
  return later - segments_.begin() - 1;
}

double RecordingIndex::TickNear(double seconds) const {
  const auto later =
      std::ranges::upper_bound(segments_.begin() + 1, segments_.end(), seconds, {},
                               [](const Segment& segment) { return segment.start.seconds; });
  return std::prev(later)->start.tick;
}

// Gives a session whose every frame will hold its characters' states.
absl::StatusOr<std::unique_ptr<MessageSession>> RecordingIndex::Restore(const Segment& segment) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::string bytes, store_.Get(segment.state));
  storage::v1::SessionState state;
  if (!state.ParseFromString(bytes))
    return absl::DataLossError("the viewer's temporary file is damaged");
  const auto resolve = [this](const std::string& id) { return sources_.Find(id); };
  const SessionLimits limits = SessionLimitsOf(quota_.limits());
  if (segment.restored) {
    POSEWIRE_ASSIGN_OR_RETURN(const auto whole, MessageSession::Restore(state, resolve, limits));
    for (const std::shared_ptr<Frame>& frame : whole->history().frames())
      PutFrame(*frame, history_);
    DropHistory(state);
  }
  return MessageSession::Restore(state, resolve, limits);
}

absl::Status RecordingIndex::Load(double first_tick, double last_tick) {
  size_t first = SegmentOf(first_tick);
  size_t last = SegmentOf(last_tick);
  if (!segments_[first].restored) --first;
  if (last + 1 < segments_.size() && !segments_[last + 1].restored) ++last;
  if (loaded_ && loaded_->first <= first && last <= loaded_->second) return absl::OkStatus();

  loaded_.reset();
  history_ = NoHistory();
  const auto resolve = [this](const std::string& id) { return sources_.Find(id); };
  v1::StepRequest request;
  for (size_t i = first; i <= last; ++i) {
    POSEWIRE_ASSIGN_OR_RETURN(const auto session, Restore(segments_[i]));
    PutFrame(session->history().newest(), history_);
    for (const BlobStore::Key key : segments_[i].steps) {
      POSEWIRE_ASSIGN_OR_RETURN(const std::string bytes, store_.Get(key));
      if (!request.ParseFromString(bytes))
        return absl::DataLossError("the viewer's temporary file is damaged");
      POSEWIRE_RETURN_IF_ERROR(session->Step(request, resolve, &reply_));
      PutFrame(session->history().newest(), history_);
    }
  }
  loaded_ = {first, last};
  return absl::OkStatus();
}

}  // namespace posewire::viewer
