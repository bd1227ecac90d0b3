#include "core/runtime/c_api/arguments.h"

#include <array>
#include <string>

namespace posewire::c_api {
namespace {

// gRPC's, by the names that the list of reasons uses.
enum Code : pw_status {
  kUnknown = 2,
  kInvalidArgument = PW_INVALID_ARGUMENT,
  kNotFound = PW_NOT_FOUND,
  kAlreadyExists = PW_ALREADY_EXISTS,
  kPermissionDenied = 7,
  kResourceExhausted = PW_RESOURCE_EXHAUSTED,
  kFailedPrecondition = PW_FAILED_PRECONDITION,
  kAborted = 10,
  kOutOfRange = PW_OUT_OF_RANGE,
  kUnavailable = 14,
  kDataLoss = PW_DATA_LOSS,
  kUnauthenticated = 16,
};

#define POSEWIRE_CODE(enumerator, text, code) code,
constexpr std::array kCodes = {POSEWIRE_REASONS(POSEWIRE_CODE)};
#undef POSEWIRE_CODE

// Cuts what does not fit, between two characters.
void CopyText(std::string_view text, std::span<char> out) {
  size_t size = std::min(text.size(), out.size() - 1);
  while (size < text.size() && size > 0 && (text[size] & 0xC0) == 0x80) --size;
  text.copy(out.data(), size);
  out[size] = '\0';
}

}  // namespace

pw_status Report(const MaybeError& error, pw_error* out) {
  if (!error) return PW_OK;
  const pw_status status = kCodes[static_cast<size_t>(error->reason)];
  if (out == nullptr) return status;
  std::string message = error->message;
  if (const size_t place = message.find("{}"); place != std::string::npos) {
    message.replace(place, 2, '"' + error->name + '"');
  }
  out->status = status;
  CopyText(ReasonText(error->reason), out->reason);
  CopyText(error->field.empty() ? message : error->field + ": " + message, out->message);
  return status;
}

Error WrongArgument(const char* name, const char* message) {
  return {Reason::kInvalidField, name, message};
}

MaybeError CheckIndex(const char* name, int32_t index, size_t count) {
  if (index >= 0 && static_cast<size_t>(index) < count) return std::nullopt;
  return Error{Reason::kInvalidField, name,
               "is " + std::to_string(index) + ", but there are " + std::to_string(count) +
                   ", counted from 0"};
}

MaybeError CheckRoom(size_t size, const void* out, size_t capacity, size_t* count) {
  if (MaybeError error = CheckPointer("count", count)) return error;
  *count = size;
  if (size <= capacity) return CheckArray("out", out, size);
  return Error{Reason::kBufferTooSmall, "capacity",
               "is " + std::to_string(capacity) + ", but must be " + std::to_string(size)};
}

void Put(const Vec3& vector, float* out) {
  for (const double number : {vector.x, vector.y, vector.z}) *out++ = static_cast<float>(number);
}

void Put(const Quat& rotation, float* out) {
  Put(Vec3{rotation.x, rotation.y, rotation.z}, out);
  out[3] = static_cast<float>(rotation.w);
}

pw_transform ToC(const Transform& transform) {
  pw_transform out{};
  Put(transform.position, out.position);
  Put(transform.rotation, out.rotation);
  Put(transform.scale, out.scale);
  return out;
}

pw_event ToC(const LoggedEvent& event) {
  return {.character = event.character,
          .tick = event.tick,
          .name = event.name.data(),
          .node = event.from_montage ? "" : event.source.data(),
          .montage = event.from_montage ? event.source.data() : "",
          .kind = static_cast<pw_event_kind>(event.kind),
          .weight = event.weight,
          .fraction = event.fraction};
}

pw_hitbox_name NameOf(uint64_t character, const CompiledGraph& graph, const Hitbox& hitbox) {
  return {character, graph.id().c_str(), hitbox.name.c_str(), graph.bone_names[hitbox.bone].c_str(),
          static_cast<int32_t>(&hitbox - graph.hitboxes.data())};
}

}  // namespace posewire::c_api
