#include "core/base/messages.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/refusals.h"

namespace posewire {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

absl::Status NotKnownHere(const std::string& what) {
  return Failure(Reason::kUnknownField, "", what + " is unknown to this version of Posewire");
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

absl::Status CheckRange(std::string_view field, double number, double least, double most) {
  return ToStatus(RangeError(field, number, least, most));
}

absl::Status CheckPositive(std::string_view field, double number, double most) {
  return ToStatus(PositiveError(field, number, most));
}

absl::Status CheckVector(std::string_view field, const v1::Vec3& vector) {
  POSEWIRE_RETURN_IF_ERROR(ToStatus(VectorError(field, ToVec3(vector))));
  return CheckKnownFields(field, vector);
}

absl::Status CheckRotation(std::string_view field, const v1::Quat& rotation) {
  POSEWIRE_RETURN_IF_ERROR(ToStatus(RotationError(field, ToQuat(rotation))));
  return CheckKnownFields(field, rotation);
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
