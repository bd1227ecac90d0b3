// The parts of a pose packet that a replica can read without a baseline.
//
// A packet is, in bits:
//   the header, with the ids of its characters;
//   if it has events, each of those;
//   for each tick, its time, and for each character whether it was there, and then its record. One
//     that is a difference from an earlier record starts with its size, so it can be passed over;
//   if it has a baseline, a checksum of the records as they must come out;
//   a checksum of all those bytes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/runtime/codec/bit_stream.h"
#include "core/runtime/history/event_log.h"
#include "core/runtime/history/frame.h"

namespace posewire {

inline constexpr int kRecordChecksumBits = 24;

struct PacketHeader {
  // The session's frames up to `tick` were all made after at most this many rollbacks.
  struct Kept {
    uint64_t tick = 0;
    uint64_t rollbacks = 0;
  };
  static constexpr size_t kMaxKept = 16;

  // Returns false if it is no pose packet of this release. The stream may fail besides.
  bool Code(BitStream& stream);

  uint64_t first_tick() const { return tick + 1 - tick_count; }

  uint64_t tick = 0;  // The last that it holds.
  uint64_t tick_count = 1;
  std::optional<uint64_t> baseline;
  // It has the events of the ticks after this.
  std::optional<uint64_t> events_after;
  // The client named this baseline, which the session has never reached: it has been set back.
  std::optional<uint64_t> unreached_baseline;

  // The session's, and with any rollbacks the highest tick that it has reached.
  uint64_t rollbacks = 0;
  uint64_t peak_tick = 0;
  std::vector<Kept> kept;  // The latest first.

  std::vector<uint64_t> characters;  // Rising.
};

// A tick's time. `earlier` is that of the packet's previous tick, and `dt` the step that made that;
// it is updated.
Time CodeFrameTime(BitStream& stream, Time time, std::optional<Time> earlier, Time& dt);

// In bits.
size_t CodeRecordSize(BitStream& stream, size_t size);

// Holds only scratch space, in which a reader leaves the names.
class EventCodec {
 public:
  // Writes an event of one of the header's characters and ticks, or reads it.
  LoggedEvent Code(BitStream& stream, const PacketHeader& header, const LoggedEvent& event);

 private:
  std::string name_;
  std::string source_;
};

}  // namespace posewire
