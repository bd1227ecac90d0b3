// Writes pose packets from a session's history. It keeps nothing about any client.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/runtime/history/history.h"
#include "core/runtime/packet/character_record.h"
#include "core/runtime/packet/packet_header.h"

namespace posewire {

// As `PosePacketQuery` in the API.
struct PacketRequest {
  std::span<const uint64_t> characters;
  bool everyone = false;
  std::optional<uint64_t> baseline_tick;
  std::span<const uint64_t> new_characters;
  bool every_tick = false;
  bool events = false;
  std::optional<double> tick;
};

// Holds only scratch space.
class PacketWriter {
 public:
  // The bytes last until the next call.
  Result<std::string_view> Write(const History& history, const PacketRequest& request);

  // How many characters the last call went through, at all its ticks together.
  uint64_t records() const { return records_written_; }

 private:
  // Each fills a part of the header.
  void ChooseTicks(const History& history, const PacketRequest& request);
  void ListRollbacks(const History& history);
  void ChooseCharacters(const History& history, const PacketRequest& request);

  void WriteEvents(const History& history);
  // `earlier` is the baseline or the packet's previous frame, or null.
  void WriteFrame(const Frame& frame, const Frame* earlier, std::span<const uint64_t> unknown);

  PacketHeader header_;
  std::vector<uint64_t> sorted_;
  BitStream stream_;
  BitStream record_stream_;
  CharacterRecord record_;
  RecordCodec records_;
  EventCodec events_;
  uint64_t record_hash_ = 0;
  uint64_t records_written_ = 0;
};

}  // namespace posewire
