// Numbers, booleans and enum values as files write them. Failures hold only the last part of an
// error: what is wrong with the text.
#pragma once

#include <google/protobuf/descriptor.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace posewire::text {

// Whether the text is meant as a number, though perhaps not a finite one.
bool LooksLikeNumber(std::string_view text);

// These refuse NaN, infinity and whatever the type cannot hold. The first two take `1/60` too.
absl::StatusOr<double> ParseDouble(std::string_view text);
absl::StatusOr<float> ParseFloat(std::string_view text);
absl::StatusOr<int64_t> ParseSigned(std::string_view text, int64_t least, int64_t most);
absl::StatusOr<uint64_t> ParseUnsigned(std::string_view text, uint64_t most);

// `true` or `false`, in any case.
std::optional<bool> ParseTrueOrFalse(std::string_view text);
// Those, or YAML's older `yes`, `no`, `on` and `off`.
absl::StatusOr<bool> ParseBool(std::string_view text);

// `model` for SPACE_MODEL.
std::string ShortName(const google::protobuf::EnumValueDescriptor& value);
// Takes the short name or the full one.
absl::StatusOr<int> ParseEnum(std::string_view text, const google::protobuf::EnumDescriptor& type);

// The shortest text that reads back as the same value, which must be finite.
std::string ShortestText(double number);
std::string ShortestText(float number);

}  // namespace posewire::text
