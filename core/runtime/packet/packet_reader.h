// Decodes a pose packet, and changes nothing else.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/runtime/history/history.h"
#include "core/runtime/packet/character_record.h"
#include "core/runtime/packet/packet_header.h"

namespace posewire {

// What it has read lasts until the next packet. The bytes may come from anywhere.
class PacketReader {
 public:
  // How many of a packet's records came out.
  enum class Decoded : uint8_t {
    kAll,
    kSome,  // The others are differences from records that the history lacks.
    kNone,  // The history lacks the baseline, or has another tick of that number.
  };

  // Reads the header and the events. The bytes must last until ReadFrames().
  MaybeError Open(std::string_view bytes);
  // Follows a successful Open().
  Result<Decoded> ReadFrames(std::span<const GraphHandle> graphs, const History& history);

  const PacketHeader& header() const { return header_; }
  const EventLog& events() const { return events_; }
  // Oldest first. The caller may take them.
  std::span<Frame> frames() { return std::span(frames_).first(header_.tick_count); }

 private:
  // `earlier` is null if the history lacks it.
  void ReadFrame(RecordCodec::Reader& reader, bool has_earlier, const Frame* earlier, Frame& frame);

  BitStream stream_;
  PacketHeader header_;
  EventLog events_;
  std::vector<Frame> frames_;
  CharacterRecord record_;
  RecordCodec records_;
  EventCodec event_codec_;
  CaptureMaker captures_;
  uint64_t record_hash_ = 0;
  size_t read_ = 0;
  size_t skipped_ = 0;
};

}  // namespace posewire
