// What the C API's handles point to. Each starts with a tag, which tells the types apart.
#pragma once

#include <string_view>
#include <vector>

#include "core/runtime/c_api/arguments.h"
#include "core/runtime/codec/state_codec.h"
#include "core/runtime/packet/packet_writer.h"
#include "core/runtime/packet/replica.h"
#include "core/runtime/session/command_buffer.h"
#include "core/runtime/session/session.h"

// NOLINTBEGIN(readability-identifier-naming): the C header names these.

struct pw_graph {
  static constexpr uint32_t kTag = 0x70774752;
  static constexpr char kName[] = "graph";

  uint32_t tag = kTag;
  posewire::GraphHandle graph;
};

struct pw_history {
  static constexpr uint32_t kTag = 0x70774849;
  static constexpr char kName[] = "history";

  posewire::QueryContext BeginQuery() { return {*history, scratch}; }

  uint32_t tag = kTag;
  const posewire::History* history = nullptr;
  // Their tags may be ignored even while no character has them.
  std::span<const posewire::GraphHandle> graphs;

  posewire::QueryScratch scratch;
  std::vector<const posewire::CharacterFrame*> characters;
  std::vector<std::string_view> tags;
  std::vector<int> indices;  // Of sockets or hitboxes.
  std::vector<posewire::Transform> transforms;
};

struct pw_session {
  static constexpr uint32_t kTag = 0x70775345;
  static constexpr char kName[] = "session";

  uint32_t tag = kTag;
  posewire::GraphHandle graph;
  posewire::Session session;
  // The next step.
  posewire::StepOptions step;
  posewire::CommandBuffer commands;

  pw_history history;
  posewire::PacketWriter packets;
  posewire::StateCodec states;
};

struct pw_replica {
  static constexpr uint32_t kTag = 0x70775245;
  static constexpr char kName[] = "replica";

  uint32_t tag = kTag;
  posewire::Replica replica;
  pw_history history;
};

// NOLINTEND(readability-identifier-naming)

namespace posewire::c_api {

template <typename Handle>
bool IsHandle(const Handle* handle) {
  return handle != nullptr && handle->tag == Handle::kTag;
}

template <typename Handle>
MaybeError CheckHandle(const Handle* handle) {
  if (IsHandle(handle)) return std::nullopt;
  return WrongArgument(Handle::kName, "is null, or is a handle of another type");
}

// The body of a C function: checks its handle, calls `body()`, and reports what that returns.
template <typename Handle, typename Body>
pw_status Call(const Handle* handle, pw_error* error, Body body) {
  return Report(IsHandle(handle) ? MaybeError(body()) : CheckHandle(handle), error);
}

template <typename Handle>
void Destroy(Handle* handle) {
  if (IsHandle(handle)) delete handle;
}

}  // namespace posewire::c_api
