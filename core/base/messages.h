// Reading the API's small messages with their checks, and writing them.
#pragma once

#include <string>
#include <string_view>

#include "core/base/status.h"
#include "core/runtime/base/ranges.h"
#include "core/runtime/base/text.h"
#include "core/runtime/math/quat.h"
#include "posewire/v1/common.pb.h"

namespace posewire {

inline Vec3 ToVec3(const v1::Vec3& v) { return {v.x(), v.y(), v.z()}; }
inline Quat ToQuat(const v1::Quat& q) { return {q.x(), q.y(), q.z(), q.w()}; }

inline void Write(const Vec3& v, v1::Vec3* out) {
  out->set_x(static_cast<float>(v.x));
  out->set_y(static_cast<float>(v.y));
  out->set_z(static_cast<float>(v.z));
}

inline void Write(const Quat& q, v1::Quat* out) {
  out->set_x(static_cast<float>(q.x));
  out->set_y(static_cast<float>(q.y));
  out->set_z(static_cast<float>(q.z));
  out->set_w(static_cast<float>(q.w));
}

// Writes a list of messages over those that it holds, whose memory is then used again. The writer
// must set every field of each item. Items left over go when this does.
template <typename Item>
class Overwriter {
 public:
  explicit Overwriter(google::protobuf::RepeatedPtrField<Item>* items) : items_(*items) {}
  Overwriter(const Overwriter&) = delete;
  Overwriter& operator=(const Overwriter&) = delete;
  ~Overwriter() {
    while (items_.size() > written_) items_.RemoveLast();
  }

  Item* Next() { return written_++ < items_.size() ? &items_[written_ - 1] : items_.Add(); }

 private:
  google::protobuf::RepeatedPtrField<Item>& items_;
  int written_ = 0;
};

// Each fails with INVALID_FIELD, naming `field`.
absl::Status CheckRange(std::string_view field, double number, double least, double most);
absl::Status CheckPositive(std::string_view field, double number, double most);
absl::Status CheckVector(std::string_view field, const v1::Vec3& vector);
// The rotation must be finite and not zero; it need not have unit length.
absl::Status CheckRotation(std::string_view field, const v1::Quat& rotation);

// Reflection, the public way to a message's unknown fields, costs more than the rest of a command
// does. So with the protobuf release that is known to have it, this first reads the protected flag
// that generated code reads.
struct UnknownFields : google::protobuf::Message {
  static bool MayBeIn([[maybe_unused]] const Message& message) {
#if GOOGLE_PROTOBUF_VERSION / 1000 == 3021
    return (message.*&UnknownFields::_internal_metadata_).have_unknown_fields();
#else
    return true;
#endif
  }
  static absl::Status Refuse(const Message& message);
};

// Fails with UNKNOWN_FIELD if the message itself has a field that this version does not know.
inline absl::Status CheckKnownFields(const google::protobuf::Message& message) {
  return UnknownFields::MayBeIn(message) ? UnknownFields::Refuse(message) : absl::OkStatus();
}
// The same for a message that is `field` of another.
inline absl::Status CheckKnownFields(std::string_view field,
                                     const google::protobuf::Message& message) {
  if (!UnknownFields::MayBeIn(message)) return absl::OkStatus();
  return Within(field, UnknownFields::Refuse(message));
}

// The same for every message inside it too, and for enum values. Too slow for a step.
absl::Status CheckKnownFieldsDeeply(const google::protobuf::Message& message);

}  // namespace posewire
