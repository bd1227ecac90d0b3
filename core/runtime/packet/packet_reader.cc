#include "core/runtime/packet/packet_reader.h"

#include <utility>

namespace posewire {
namespace {

Error DamagedPacket() {
  return {Reason::kInvalidPacket, "", "the pose packet is damaged or cut off, or is none"};
}

}  // namespace

MaybeError PacketReader::Open(std::string_view bytes) {
  std::optional<BitStream> stream = BitStream::Open(bytes);
  if (!stream) return DamagedPacket();
  stream_ = *std::move(stream);
  if (!header_.Code(stream_)) {
    return Error{Reason::kInvalidPacket, "",
                 "this is no pose packet of this release; the server and the runtime must match"};
  }
  events_.Clear();
  while (header_.events_after && stream_.Flag(false)) {
    events_.Add(event_codec_.Code(stream_, header_, {}));
  }
  if (!stream_.ok()) return DamagedPacket();
  return std::nullopt;
}

Result<PacketReader::Decoded> PacketReader::ReadFrames(std::span<const GraphHandle> graphs,
                                                       const History& history) {
  if (frames_.size() < header_.tick_count) frames_.resize(header_.tick_count);
  record_hash_ = read_ = skipped_ = 0;
  RecordCodec::Reader reader{graphs, captures_};
  const Frame* earlier = header_.baseline ? history.Find(*header_.baseline) : nullptr;
  Time dt = 0;
  for (size_t i = 0; i < header_.tick_count && stream_.ok(); ++i) {
    Frame& frame = frames_[i];
    frame.Clear();
    frame.Resize(0);
    frame.tick = header_.first_tick() + i;
    frame.time =
        CodeFrameTime(stream_, 0, i == 0 ? std::nullopt : std::optional(earlier->time), dt);
    ReadFrame(reader, i > 0 || header_.baseline, earlier, frame);
    earlier = &frame;
  }
  record_.captures.clear();
  if (reader.lacks_graph) {
    return Error{
        Reason::kGraphNotFound, "",
        "a character of the pose packet has a graph whose bundle the replica was not given"};
  }
  if (!header_.baseline) {
    if (!stream_.AtEnd() || skipped_ > 0) return DamagedPacket();
    return Decoded::kAll;
  }
  // The bytes are as they were sent, so any failure comes from the baseline.
  const uint64_t checksum = stream_.Bits(0, kRecordChecksumBits);
  if (!stream_.AtEnd()) return Decoded::kNone;
  if (skipped_ > 0) return read_ > 0 ? Decoded::kSome : Decoded::kNone;
  return checksum == record_hash_ % (1U << kRecordChecksumBits) ? Decoded::kAll : Decoded::kNone;
}

void PacketReader::ReadFrame(RecordCodec::Reader& reader, bool has_earlier, const Frame* earlier,
                             Frame& frame) {
  stream_.Charge(sizeof(Frame) + header_.characters.size() * sizeof(uint64_t));
  for (const uint64_t id : header_.characters) {
    if (!stream_.Flag(false)) continue;
    record_.id = id;
    if (has_earlier && stream_.Flag(false)) {
      const size_t size = CodeRecordSize(stream_, 0);
      const CharacterFrame* before = earlier != nullptr ? earlier->Find(id) : nullptr;
      if (before == nullptr) {
        stream_.Skip(size);
        ++skipped_;
        continue;
      }
      const size_t start = stream_.position();
      records_.Code(stream_, &reader, frame, {earlier, before}, record_);
      stream_.Require(stream_.position() - start == size);
    } else {
      records_.Code(stream_, &reader, frame, {}, record_);
    }
    if (!stream_.ok()) return;
    record_.AppendTo(frame);
    record_hash_ = record_.Hash(record_hash_);
    ++read_;
  }
}

}  // namespace posewire
