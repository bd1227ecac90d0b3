#include "core/runtime/packet/packet_writer.h"

#include <algorithm>

namespace posewire {
namespace {

void SortUnique(std::vector<uint64_t>& ids) {
  std::sort(ids.begin(), ids.end());
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
}

// The last tick, up to `tick`, whose present frame a client that has acknowledged `baseline` is
// sure to have seen. A frame that a rollback has made again may have reached it in either form.
uint64_t LastCertainTick(const History& history, uint64_t baseline, uint64_t tick) {
  for (tick = std::min(tick, baseline); tick > 0; --tick) {
    const Frame* frame = history.Find(tick);
    if (frame == nullptr || frame->lineage.replaces_through < baseline) break;
  }
  return tick;
}

}  // namespace

Result<std::string_view> PacketWriter::Write(const History& history, const PacketRequest& request) {
  records_written_ = 0;
  const Result<const Frame*> last = history.LocateWhole(request.tick);
  if (!last.ok()) return last.error();
  if (request.everyone && !request.characters.empty()) {
    return Error{Reason::kInvalidField, "everyone", "cannot be given together with `characters`"};
  }
  header_.tick = (*last)->tick;
  ChooseTicks(history, request);
  ListRollbacks(history);
  ChooseCharacters(history, request);

  stream_.Clear();
  header_.Code(stream_);
  if (header_.events_after) WriteEvents(history);
  sorted_.assign(request.new_characters.begin(), request.new_characters.end());
  SortUnique(sorted_);
  record_hash_ = 0;
  const Frame* earlier = header_.baseline ? history.Find(*header_.baseline) : nullptr;
  Time dt = 0;
  for (uint64_t tick = header_.first_tick(); tick <= header_.tick && stream_.ok(); ++tick) {
    const Frame& frame = *history.Find(tick);
    const bool first = tick == header_.first_tick();
    CodeFrameTime(stream_, frame.time, first ? std::nullopt : std::optional(earlier->time), dt);
    WriteFrame(frame, earlier, std::span(sorted_).first(first ? sorted_.size() : 0));
    earlier = &frame;
  }
  record_.captures.clear();
  if (header_.baseline) stream_.Bits(record_hash_, kRecordChecksumBits);
  if (!stream_.ok()) {
    return Error{Reason::kReplyTooLarge, "",
                 "the packet would take a replica over 256 MiB, so ask for fewer characters or "
                 "ticks at a time"};
  }
  return stream_.Finish();
}

void PacketWriter::ChooseTicks(const History& history, const PacketRequest& request) {
  const uint64_t tick = header_.tick;
  // The client lacks the ticks after this.
  uint64_t known = tick - std::min<uint64_t>(tick, 1);
  header_.baseline.reset();
  header_.unreached_baseline.reset();
  if (request.baseline_tick > history.newest().peak_tick()) {
    header_.unreached_baseline = request.baseline_tick;
  } else if (request.baseline_tick) {
    known = LastCertainTick(history, *request.baseline_tick, tick);
    if (known == request.baseline_tick && history.Find(known) != nullptr) header_.baseline = known;
    if (known < history.oldest().tick) known = history.oldest().tick - 1;
  }
  header_.tick_count = request.every_tick ? std::max<uint64_t>(tick - known, 1) : 1;
  header_.events_after = request.events ? std::optional(known) : std::nullopt;
}

void PacketWriter::ListRollbacks(const History& history) {
  const Frame& newest = history.newest();
  header_.rollbacks = newest.lineage.rollbacks;
  header_.peak_tick = newest.peak_tick();
  header_.kept.clear();
  // A client that has the baseline knows of the rollbacks before it.
  const Frame& first = header_.baseline ? *history.Find(*header_.baseline) : history.oldest();
  uint64_t rollbacks = header_.rollbacks;
  for (uint64_t tick = newest.tick;
       rollbacks > first.lineage.rollbacks && header_.kept.size() < PacketHeader::kMaxKept;) {
    const uint64_t earlier = history.Find(--tick)->lineage.rollbacks;
    if (earlier < rollbacks) header_.kept.push_back({tick, rollbacks = earlier});
  }
}

void PacketWriter::ChooseCharacters(const History& history, const PacketRequest& request) {
  std::vector<uint64_t>& ids = header_.characters;
  ids.assign(request.characters.begin(), request.characters.end());
  SortUnique(ids);
  if (!request.everyone) return;
  const uint64_t first = header_.first_tick();
  for (uint64_t tick = std::min(first, header_.events_after.value_or(first) + 1);
       tick <= header_.tick; ++tick) {
    const Frame& frame = *history.Find(tick);
    sorted_.clear();
    const auto note = [&](uint64_t id) {
      if (!std::ranges::binary_search(ids, id)) sorted_.push_back(id);
    };
    for (size_t i = 0; header_.events_after && i < frame.events.size(); ++i) {
      note(frame.events[i].character);
    }
    for (size_t i = 0; tick >= first && i < frame.character_frames.size(); ++i) {
      note(frame.character_frames[i].id);
    }
    if (sorted_.empty()) continue;
    ids.insert(ids.end(), sorted_.begin(), sorted_.end());
    SortUnique(ids);
  }
}

void PacketWriter::WriteEvents(const History& history) {
  for (uint64_t tick = *header_.events_after + 1; tick <= header_.tick; ++tick) {
    const EventLog& log = history.Find(tick)->events;
    for (size_t i = 0; i < log.size() && stream_.ok(); ++i) {
      const LoggedEvent event = log[i];
      if (!std::ranges::binary_search(header_.characters, event.character)) continue;
      stream_.Flag(true);
      events_.Code(stream_, header_, event);
    }
  }
  stream_.Flag(false);
}

void PacketWriter::WriteFrame(const Frame& frame, const Frame* earlier,
                              std::span<const uint64_t> unknown) {
  // Absent characters take work too.
  stream_.Charge(sizeof(Frame) + header_.characters.size() * sizeof(uint64_t));
  records_written_ += header_.characters.size();
  for (const uint64_t id : header_.characters) {
    const CharacterFrame* character = frame.Find(id);
    if (!stream_.Flag(character != nullptr)) continue;
    if (!stream_.ok()) return;
    record_.CopyFrom(frame, *character);
    const CharacterFrame* before = earlier == nullptr || std::ranges::binary_search(unknown, id)
                                       ? nullptr
                                       : earlier->FindNear(id, frame.IndexOf(*character));
    if (earlier != nullptr && stream_.Flag(before != nullptr)) {
      record_stream_.Clear();
      records_.Code(record_stream_, nullptr, frame, {earlier, before}, record_);
      CodeRecordSize(stream_, record_stream_.position());
      stream_.Append(record_stream_);
    } else {
      records_.Code(stream_, nullptr, frame, {}, record_);
    }
    if (header_.baseline) record_hash_ = record_.Hash(record_hash_);
  }
}

}  // namespace posewire
