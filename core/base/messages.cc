#include "core/base/messages.h"

#include <cmath>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace posewire {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

absl::Status NotKnownHere(const std::string& what) {
  return Failure(absl::StatusCode::kInvalidArgument, "UNKNOWN_FIELD", "",
                 what + " is unknown to this version of Posewire");
}

// `index` is the item of a repeated field.
absl::Status CheckKnownValue(const Message& message, const FieldDescriptor& field, int index) {
  const auto& reflection = *message.GetReflection();
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
    return CheckKnownFieldsDeeply(field.is_repeated()
                                      ? reflection.GetRepeatedMessage(message, &field, index)
                                      : reflection.GetMessage(message, &field));
  }
  const int number = field.is_repeated() ? reflection.GetRepeatedEnumValue(message, &field, index)
                                         : reflection.GetEnumValue(message, &field);
  if (field.enum_type()->FindValueByNumber(number) != nullptr) return absl::OkStatus();
  return NotKnownHere(absl::StrCat("the enum value ", number));
}

}  // namespace

std::string NumberText(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "infinity" : "-infinity";
  return absl::StrFormat("%.7g", number);
}

std::string VectorText(const Vec3& v) {
  return "[" + NumberText(v.x) + ", " + NumberText(v.y) + ", " + NumberText(v.z) + "]";
}

absl::Status CheckRange(std::string_view field, double number, double least, double most) {
  if (number >= least && number <= most) return absl::OkStatus();
  return InvalidField(field, absl::StrCat("must be from ", NumberText(least), " to ",
                                          NumberText(most), ", but is ", NumberText(number)));
}

absl::Status CheckPositive(std::string_view field, double number, double most) {
  if (number > 0 && number <= most) return absl::OkStatus();
  return InvalidField(field, absl::StrCat("must be above 0 and at most ", NumberText(most),
                                          ", but is ", NumberText(number)));
}

absl::Status CheckVector(std::string_view field, const v1::Vec3& vector) {
  const bool fits = std::abs(vector.x()) <= kLargestCoordinate &&
                    std::abs(vector.y()) <= kLargestCoordinate &&
                    std::abs(vector.z()) <= kLargestCoordinate;
  if (fits && !UnknownFields::MayBeIn(vector)) return absl::OkStatus();
  for (const float component : {vector.x(), vector.y(), vector.z()}) {
    POSEWIRE_RETURN_IF_ERROR(CheckRange(field, component, -kLargestCoordinate, kLargestCoordinate));
  }
  return Within(field, CheckKnownFields(vector));
}

absl::Status CheckRotation(std::string_view field, const v1::Quat& rotation) {
  const double squared_length = Dot(ToQuat(rotation), ToQuat(rotation));
  if (!std::isfinite(squared_length)) {
    return InvalidField(field, "must be finite, but holds " + NumberText(squared_length));
  }
  if (squared_length < 1e-12) {
    return InvalidField(field, "is all zeros, which is no rotation; the identity is [0, 0, 0, 1]");
  }
  return Within(field, CheckKnownFields(rotation));
}

absl::Status UnknownFields::Refuse(const Message& message) {
  const auto& unknown = message.GetReflection()->GetUnknownFields(message);
  if (unknown.empty()) return absl::OkStatus();
  return NotKnownHere(absl::StrCat("field number ", unknown.field(0).number(), " of ",
                                   message.GetDescriptor()->name()));
}

absl::Status CheckKnownFieldsDeeply(const Message& message) {
  POSEWIRE_RETURN_IF_ERROR(CheckKnownFields(message));
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    if (field->message_type() == nullptr && field->enum_type() == nullptr) continue;
    const int count = field->is_repeated() ? message.GetReflection()->FieldSize(message, field) : 1;
    for (int i = 0; i < count; ++i) {
      if (const absl::Status status = CheckKnownValue(message, *field, i); !status.ok()) {
        return Within(field->is_repeated() ? ItemPath(field->name(), i) : field->name(), status);
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace posewire
