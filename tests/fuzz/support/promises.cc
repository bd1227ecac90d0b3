#include "tests/fuzz/support/promises.h"

#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "google/protobuf/util/message_differencer.h"

namespace posewire::fuzz {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

[[noreturn]] void Break(std::string_view promise, const std::string& evidence) {
  throw std::logic_error("broken promise: " + std::string(promise) + "\n" + evidence);
}

// `index` is the item of a repeated field.
void RequireFiniteValue(const Message& message, const FieldDescriptor& field, int index) {
  const auto& reflection = *message.GetReflection();
  const bool list = field.is_repeated();
  double number = 0;
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
    RequireFinite(list ? reflection.GetRepeatedMessage(message, &field, index)
                       : reflection.GetMessage(message, &field));
  } else if (field.cpp_type() == FieldDescriptor::CPPTYPE_FLOAT) {
    number = list ? reflection.GetRepeatedFloat(message, &field, index)
                  : reflection.GetFloat(message, &field);
  } else if (field.cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE) {
    number = list ? reflection.GetRepeatedDouble(message, &field, index)
                  : reflection.GetDouble(message, &field);
  }
  if (!std::isfinite(number))
    Break(std::string(field.full_name()) + " is finite", message.DebugString());
}

}  // namespace

void Require(bool holds, std::string_view promise) {
  if (!holds) Break(promise, "");
}

void RequireOk(const absl::Status& status, std::string_view promise) {
  if (!status.ok()) Break(promise, status.ToString());
}

bool Accepted(const absl::Status& status) {
  if (status.ok()) return true;
  const v1::Error error = ToError(status);
  // A status made without a reason is given its code for one.
  if (error.reason().empty() || error.reason() == error.code() || error.message().empty() ||
      absl::IsInternal(status) || absl::IsUnknown(status)) {
    Break("a refusal has a reason", error.DebugString());
  }
  return false;
}

void RequireFinite(const Message& message) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    const int count = field->is_repeated() ? message.GetReflection()->FieldSize(message, field) : 1;
    for (int i = 0; i < count; ++i) RequireFiniteValue(message, *field, i);
  }
}

void RequireSame(const Message& a, const Message& b, std::string_view promise) {
  if (a.SerializeAsString() == b.SerializeAsString()) return;
  std::string differences;
  {
    google::protobuf::util::MessageDifferencer differencer;
    differencer.ReportDifferencesToString(&differences);
    differencer.Compare(a, b);
  }
  Break(promise, differences.substr(0, 2000));
}

}  // namespace posewire::fuzz
