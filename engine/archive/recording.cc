#include "engine/archive/recording.h"

#include <limits>
#include <optional>
#include <utility>

#include "core/base/status.h"
#include "engine/archive/framing.h"
#include "engine/archive/snapshot.h"

namespace posewire {
namespace {

constexpr ArchiveKind kRecording = ArchiveKind::kRecording;

std::string AsBlock(std::string body) {
  body.insert(0, BlockHeader(body));
  return body;
}

std::string EndBlock(bool stopped) {
  storage::v1::Record record;
  record.mutable_end()->set_stopped(stopped);
  return AsBlock(record.SerializeAsString());
}

}  // namespace

RecordingWriter::RecordingWriter(File file, WriteBudget budget)
    : has_header_(file.size() > 0),
      spool_(std::move(file), Spool::kMaxBacklog, std::move(budget)) {}

absl::Status RecordingWriter::WriteState(const std::string& name, const MessageSession& session) {
  packer_ = {};
  tick_ = session.tick();
  storage::v1::Record record;
  *record.mutable_snapshot() = TakeSnapshot(name, session, packer_);
  return Write(record);
}

absl::Status RecordingWriter::WriteStep(const v1::StepRequest& request,
                                        const ResolvedGraphs& graphs,
                                        const MessageSession& session) {
  storage::v1::Record record;
  storage::v1::Record::Step& step = *record.mutable_step();
  v1::StepRequest& recorded = *step.mutable_request();
  recorded = request;
  recorded.clear_session();
  recorded.clear_epoch();
  recorded.set_sequence(session.sequence());
  for (v1::Command& command : *recorded.mutable_commands()) graphs.NameById(&command);
  for (const auto& [reference, graph] : graphs.by_reference()) {
    packer_.Pack(graph, step.mutable_sources());
  }
  tick_ = session.tick();
  step.set_tick(tick_);
  step.set_hash(session.Hash());
  return Write(record);
}

absl::Status RecordingWriter::Finish(bool stopped) {
  absl::Status status = spool_.Append(EndBlock(stopped), tick_);
  if (status.ok()) status = spool_.Sync();
  finished_ = true;
  return status;
}

absl::Status RecordingWriter::Write(const storage::v1::Record& record) {
  POSEWIRE_RETURN_IF_ERROR(CheckBlockSize(record.ByteSizeLong()));
  if (!std::exchange(has_header_, true)) {
    POSEWIRE_RETURN_IF_ERROR(spool_.Append(ArchiveHeader(kRecording), tick_));
  }
  const auto encode = [deflater = deflater_](std::string plain, bool hurry) {
    if (hurry) return AsBlock(std::move(plain));
    storage::v1::Record compressed;
    compressed.set_deflated(deflater->Deflate(plain));
    return AsBlock(compressed.SerializeAsString());
  };
  return spool_.Append(record.SerializeAsString(), tick_, encode);
}

bool IsStoppedRecording(const File& file) {
  const std::string end = EndBlock(/*stopped=*/true);
  return file.size() > end.size() &&
         file.Read(file.size() - end.size(), end.size()).value_or("") == end;
}

RecordingReader::RecordingReader(File file)
    : file_(std::move(file)), position_(kArchiveHeaderSize) {}

absl::StatusOr<RecordingReader> RecordingReader::Open(const std::filesystem::path& path) {
  POSEWIRE_ASSIGN_OR_RETURN(File file, File::Open(path));
  POSEWIRE_ASSIGN_OR_RETURN(const std::string header, file.Read(0, kArchiveHeaderSize));
  POSEWIRE_RETURN_IF_ERROR(CheckArchiveHeader(kRecording, header));
  return RecordingReader(std::move(file));
}

absl::StatusOr<bool> RecordingReader::Next(storage::v1::Record* record) {
  const bool first = position_ == kArchiveHeaderSize;
  if (position_ == size() && !first) return false;
  POSEWIRE_ASSIGN_OR_RETURN(const std::string header, file_.Read(position_, kBlockHeaderSize));
  POSEWIRE_ASSIGN_OR_RETURN(const uint64_t block_size,
                            BlockSize(kRecording, header, size() - position_));
  POSEWIRE_ASSIGN_OR_RETURN(const std::string block, file_.Read(position_, block_size));
  POSEWIRE_RETURN_IF_ERROR(ParseBlock(kRecording, block, record));
  if (record->has_deflated()) {
    const std::optional<std::string> plain = inflater_->Inflate(
        std::move(*record->mutable_deflated()), std::numeric_limits<int32_t>::max());
    if (!plain || !record->ParseFromString(*plain)) {
      return DamagedArchive(kRecording, "a record cannot be decompressed");
    }
  }
  position_ += block_size;

  if (record->has_snapshot()) return true;
  if (first) return DamagedArchive(kRecording, "it does not start with a snapshot");
  if (record->has_step()) return true;
  if (!record->has_end()) return DamagedArchive(kRecording, "a record is of no known kind");
  if (position_ < size()) return DamagedArchive(kRecording, "bytes follow its end");
  finished_ = true;
  return false;
}

}  // namespace posewire
