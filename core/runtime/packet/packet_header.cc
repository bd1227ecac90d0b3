#include "core/runtime/packet/packet_header.h"

#include <algorithm>
#include <cmath>

#include "core/runtime/base/version.h"
#include "core/runtime/history/history.h"

namespace posewire {
namespace {

// The first byte. It changes with the layout, and with how a compiled graph numbers things.
constexpr uint64_t kPacketTag = 0xA1;
constexpr auto kLatestTick = static_cast<uint64_t>(kLargestCount);
constexpr Time kLatestTime = kOldestSession + kLongestStep;

// A tick that is no later than `last`, or none.
std::optional<uint64_t> CodeEarlierTick(BitStream& stream, std::optional<uint64_t> tick,
                                        uint64_t last) {
  if (!stream.Flag(tick.has_value())) return std::nullopt;
  return last - stream.Count(last - tick.value_or(0), last);
}

void CodeRollbacks(BitStream& stream, PacketHeader& header) {
  header.rollbacks = stream.Count(header.rollbacks, kLatestTick);
  if (header.rollbacks == 0) {
    header.peak_tick = header.tick;
    header.kept.clear();
    return;
  }
  header.peak_tick = header.tick + stream.Count(header.peak_tick - header.tick, kLatestTick);
  header.kept.resize(stream.Count(header.kept.size(), PacketHeader::kMaxKept));
  PacketHeader::Kept later{header.peak_tick, header.rollbacks};
  for (PacketHeader::Kept& kept : header.kept) {
    kept.tick = later.tick - stream.Count(later.tick - kept.tick, later.tick);
    kept.rollbacks =
        later.rollbacks - stream.Count(later.rollbacks - kept.rollbacks, later.rollbacks);
    later = kept;
  }
}

void CodeIds(BitStream& stream, std::vector<uint64_t>& ids) {
  const size_t count = stream.Count(ids.size(), stream.reads() ? stream.bits_left() : 0);
  if (!stream.Charge(count * sizeof(uint64_t))) return;
  ids.resize(count);
  uint64_t least = 0;
  for (size_t i = 0; i < count; ++i) {
    stream.Require(i == 0 || least != 0);
    ids[i] = least + stream.Count(ids[i] - least, UINT64_MAX - least);
    least = ids[i] + 1;
  }
}

}  // namespace

bool PacketHeader::Code(BitStream& stream) {
  if (stream.Bits(kPacketTag, 8) != kPacketTag) return false;
  if (stream.Count(kBehaviourVersion) != kBehaviourVersion) return false;
  tick = stream.Count(tick, kLatestTick);
  tick_count = 1 + stream.Count(tick_count - 1, std::min<uint64_t>(tick, History::kMaxFrames - 1));
  baseline = CodeEarlierTick(stream, baseline, first_tick());
  events_after = CodeEarlierTick(stream, events_after, tick);
  if (!baseline && stream.Flag(unreached_baseline.has_value())) {
    unreached_baseline = stream.Count(unreached_baseline.value_or(0));
  } else {
    unreached_baseline.reset();
  }
  CodeRollbacks(stream, *this);
  CodeIds(stream, characters);
  return true;
}

Time CodeFrameTime(BitStream& stream, Time time, std::optional<Time> earlier, Time& dt) {
  if (!earlier) return static_cast<Time>(stream.Count(time, kLatestTime));
  if (!stream.Flag(time - *earlier == dt)) {
    dt = static_cast<Time>(stream.Count(time - *earlier, kLongestStep));
  }
  return *earlier + dt;
}

size_t CodeRecordSize(BitStream& stream, size_t size) {
  constexpr int kLowBits = 8;
  const uint64_t high = stream.Count(size >> kLowBits, BitStream::kMaxDecodedBytes >> kLowBits);
  return high << kLowBits | stream.Bits(size, kLowBits);
}

LoggedEvent EventCodec::Code(BitStream& stream, const PacketHeader& header,
                             const LoggedEvent& event) {
  const std::vector<uint64_t>& ids = header.characters;
  const size_t index =
      stream.Index(std::ranges::lower_bound(ids, event.character) - ids.begin(), ids.size());
  if (!stream.ok()) return {};
  constexpr size_t kKinds = static_cast<size_t>(EventKind::kMontageInterrupted) + 1;
  const LoggedEvent coded{
      .character = ids[index],
      .tick = header.tick - stream.Count(header.tick - event.tick, header.tick),
      .kind = static_cast<EventKind>(stream.Index(static_cast<size_t>(event.kind), kKinds)),
      .from_montage = stream.Flag(event.from_montage),
      .weight = stream.Float(event.weight, 1, 0),
      .fraction = stream.Float(event.fraction, 0, 0),
      .name = stream.Text(event.name, name_),
      .source = stream.Text(event.source, source_)};
  stream.Require(std::isfinite(coded.weight) && std::isfinite(coded.fraction));
  stream.Charge(sizeof(LoggedEvent) + coded.name.size() + coded.source.size());
  return coded;
}

}  // namespace posewire
