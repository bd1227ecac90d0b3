// Reading the API's small messages with their checks, and writing them.
#pragma once

#include <string>
#include <string_view>

#include "core/base/status.h"
#include "core/math/quat.h"
#include "posewire/v1/common.pb.h"

namespace posewire {

// The largest coordinate or scale accepted anywhere, which keeps products of them finite.
inline constexpr double kLargestCoordinate = 1e9;

inline Vec3 ToVec3(const v1::Vec3& v) { return {v.x(), v.y(), v.z()}; }
inline Quat ToQuat(const v1::Quat& q) { return {q.x(), q.y(), q.z(), q.w()}; }

void Write(const Vec3& v, v1::Vec3* out);
void Write(const Quat& q, v1::Quat* out);

// A number as people write it, such as "0.25" or "NaN".
std::string NumberText(double number);
std::string VectorText(const Vec3& v);

// Each fails with INVALID_FIELD, naming `field`.
absl::Status CheckRange(std::string_view field, double number, double least, double most);
absl::Status CheckPositive(std::string_view field, double number, double most);
absl::Status CheckVector(std::string_view field, const v1::Vec3& vector);
// The rotation must be finite and not zero; it need not have unit length.
absl::Status CheckRotation(std::string_view field, const v1::Quat& rotation);

// Fails with UNKNOWN_FIELD if the message itself has a field that this version does not know.
absl::Status CheckKnownFields(const google::protobuf::Message& message);
// The same for every message inside it too, and for enum values. Too slow for a step.
absl::Status CheckKnownFieldsDeeply(const google::protobuf::Message& message);

}  // namespace posewire
