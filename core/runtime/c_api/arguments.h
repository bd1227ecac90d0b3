// Checks what a C caller gives, and reports failures to it.
#pragma once

#include <algorithm>
#include <span>

#include "core/runtime/base/error.h"
#include "core/runtime/graph/compiled_graph.h"
#include "core/runtime/history/event_log.h"
#include "core/runtime/math/transform.h"
#include "posewire/runtime.h"

namespace posewire::c_api {

// Fills `out`, which may be null, and returns the status.
pw_status Report(const MaybeError& error, pw_error* out);

Error WrongArgument(const char* name, const char* message);

// Fails if it is null.
template <typename T>
MaybeError CheckPointer(const char* name, const T* pointer) {
  if (pointer != nullptr) return std::nullopt;
  return WrongArgument(name, "is null");
}

// Fails for items at null.
template <typename T>
MaybeError CheckArray(const char* name, const T* items, size_t count) {
  return count == 0 ? std::nullopt : CheckPointer(name, items);
}

MaybeError CheckIndex(const char* name, int32_t index, size_t count);

// Tells the caller a list's size, and fails unless it fits.
MaybeError CheckRoom(size_t size, const void* out, size_t capacity, size_t* count);

// Gives the caller `size` items, each from `make(index)`.
template <typename Item, typename Make>
MaybeError GiveList(size_t size, Item* out, size_t capacity, size_t* count, Make make) {
  if (MaybeError error = CheckRoom(size, static_cast<const void*>(out), capacity, count))
    return error;
  for (size_t i = 0; i < size; ++i) out[i] = make(i);
  return std::nullopt;
}

inline Vec3 ToVec3(const float* v) { return {v[0], v[1], v[2]}; }
void Put(const Vec3& vector, float* out);
void Put(const Quat& rotation, float* out);
pw_transform ToC(const Transform& transform);
// Its names must end in zero bytes.
pw_event ToC(const LoggedEvent& event);
// `hitbox` is one of the graph's own.
pw_hitbox_name NameOf(uint64_t character, const CompiledGraph& graph, const Hitbox& hitbox);

}  // namespace posewire::c_api
