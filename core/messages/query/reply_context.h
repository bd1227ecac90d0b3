// What the answers to one batch of query messages share.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/refusals.h"
#include "core/runtime/codec/state_codec.h"
#include "core/runtime/packet/packet_writer.h"
#include "core/runtime/session/session.h"
#include "posewire/v1/query.pb.h"

namespace posewire {

using Names = google::protobuf::RepeatedPtrField<std::string>;

// One of a graph's tables of names.
using NamesOf = NameTable CompiledGraph::*;

// The graphs whose names a query may use: `present`, which is not empty, and all in `history`.
struct SessionGraphs {
  // The name as the first graph that has it spells it, or null.
  const std::string* Find(NamesOf table, const std::string& name) const;

  std::span<const GraphHandle> present;
  const History& history;
  // The distinct graphs of the history, once a name has been looked for there.
  mutable std::vector<const CompiledGraph*> past{};
};

// What bounds the answers to one batch.
struct AnswerLimits {
  size_t reply_bytes = 0;
  uint64_t work = 0;
  // The host's memory for all answers that are being made, of which one batch may take half.
  size_t working_bytes = 0;
  // The host's, which may be null. Only a long or a large batch calls them. A failure of the first
  // ends the batch. The second is given all the memory that the batch needs so far.
  absl::Status (*check_wanted)() = nullptr;
  absl::Status (*reserve_memory)(size_t bytes) = nullptr;
};

// Reused from batch to batch, so that a warm one allocates nothing.
struct ReplyScratch {
  // Of what grows with a crowd.
  size_t MemoryBytes() const {
    return floats.capacity() * sizeof(float) +
           (characters.capacity() + batch.capacity()) * sizeof(void*);
  }

  std::vector<int> selected;
  std::vector<Transform> sockets;
  std::vector<std::string_view> tags;
  std::vector<const CharacterFrame*> characters;
  std::vector<uint32_t> graphs;
  std::vector<const CharacterFrame*> batch;
  std::vector<float> floats;
  PacketWriter packets;
  StateCodec states;
};

inline Space ToSpace(v1::Space space) {
  if (space == v1::SPACE_LOCAL) return Space::kLocal;
  return space == v1::SPACE_WORLD ? Space::kWorld : Space::kModel;
}

template <typename Query>
std::optional<double> TickOf(const Query& query) {
  return query.has_tick() ? std::optional(query.tick()) : std::nullopt;
}

struct ReplyContext {
  // The instant of a query that has a `tick`.
  template <typename Query>
  absl::StatusOr<Instant> Locate(const Query& query) const {
    return ToStatusOr(runtime.history.Locate(TickOf(query)));
  }

  // Takes room for `bytes` on the wire, which are made of this many messages and strings, or fails
  // with RESOURCE_EXHAUSTED. It also spends the work of writing them.
  absl::Status Reserve(size_t bytes, size_t objects = 0);

  // Counts work that is about to be done; see WorkMeter. After a failure every later one fails too.
  absl::Status Spend(uint64_t units) {
    return runtime.work.Spend(units) ? absl::OkStatus() : WhyStopped();
  }
  absl::Status WhyStopped() const;

  // The named items of a table, or without names all of them. Lasts until the next selection.
  absl::StatusOr<std::span<const int>> Select(const NameTable& table, std::string_view noun,
                                              std::string_view field, const Names& names);

  // The bones that a pose query asks for, likewise.
  absl::StatusOr<std::span<const int>> SelectBones(const CompiledGraph& graph, const Names& bones,
                                                   const std::string& lod);

  QueryContext runtime;
  SessionGraphs graphs;
  // Null where there is only a history, and so no `character_state`.
  const Session* session;
  ReplyScratch& scratch;
  AnswerLimits limits;
  size_t reply_bytes = 0;
  size_t memory_bytes = 0;
  size_t reserved_memory_bytes = 0;
  // Why the host ended the batch, if it did.
  absl::Status interruption{};
};

}  // namespace posewire
