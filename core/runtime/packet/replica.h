// A player's copy of a session's history, made from pose packets.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/runtime/packet/packet_reader.h"

namespace posewire {

// Queries on its history give the session's own bits, for the characters and ticks that have
// arrived. Packets may be lost, repeated and reordered. One thread at a time.
class Replica {
 public:
  struct Applied {
    uint64_t tick = 0;  // The packet's last.
    // False if some characters needed a baseline that is not here, and were left out.
    bool complete = true;
    // Some events will never be delivered.
    bool missed_events = false;
  };

  // It keeps enough ticks to reach `window` back from the latest.
  explicit Replica(Time window);

  // One with the id of an earlier one is ignored.
  void AddGraph(GraphHandle graph);
  std::span<const GraphHandle> graphs() const { return graphs_; }

  // A refused packet changes nothing.
  Result<Applied> Apply(std::string_view packet);

  // Those that the last packet was the first to bring, oldest first.
  const EventLog& events() const { return events_; }

  // What the sender should use as the next baseline. With none, the next packet must stand alone.
  std::optional<uint64_t> baseline_tick() const { return baseline_tick_; }

  const History& history() const { return history_; }

  // Forgets all but the graphs, before packets of another session.
  void Clear();

 private:
  // Whether the packet shows that the session has been restored to an earlier state.
  bool ShowsSetback(const PacketHeader& header) const;
  // Drops the frames that rollbacks since the last packet have replaced.
  void FollowRollbacks(const PacketHeader& header);
  // Takes the frame's contents.
  void Merge(Frame& frame);
  // Returns false if some will never come.
  bool DeliverEvents(const PacketHeader& header);

  Time window_;
  std::vector<GraphHandle> graphs_;
  History history_;
  EventLog events_;
  std::optional<uint64_t> baseline_tick_;
  std::optional<uint64_t> events_through_;  // The tick.
  // The session's, as far as packets have told.
  uint64_t rollbacks_ = 0;
  uint64_t peak_tick_ = 0;

  PacketReader reader_;
  CharacterRecord record_;
  Frame merged_;
};

}  // namespace posewire
