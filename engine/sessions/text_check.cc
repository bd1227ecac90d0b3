#include "engine/sessions/text_check.h"

#include <algorithm>
#include <string>
#include <vector>

#include "core/base/names.h"
#include "core/base/status.h"
#include "core/base/utf8.h"

namespace posewire {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

absl::Status CheckAllText(const Message& message);

// `index` is the item of a repeated field.
absl::Status CheckTextOfField(const Message& message, const FieldDescriptor& field, int index) {
  const auto& reflection = *message.GetReflection();
  if (field.message_type() != nullptr) {
    return CheckAllText(field.is_repeated() ? reflection.GetRepeatedMessage(message, &field, index)
                                            : reflection.GetMessage(message, &field));
  }
  const std::string text = field.is_repeated()
                               ? reflection.GetRepeatedString(message, &field, index)
                               : reflection.GetString(message, &field);
  return IsUtf8(text) ? absl::OkStatus() : InvalidField("", Quoted(text) + " is not UTF-8");
}

absl::Status CheckAllText(const Message& message) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    if (field->message_type() == nullptr && field->type() != FieldDescriptor::TYPE_STRING) continue;
    const int count = field->is_repeated() ? message.GetReflection()->FieldSize(message, field) : 1;
    for (int i = 0; i < count; ++i) {
      if (const absl::Status status = CheckTextOfField(message, *field, i); !status.ok()) {
        return Within(field->is_repeated() ? ItemPath(field->name(), i) : field->name(), status);
      }
    }
  }
  return absl::OkStatus();
}

// Reflection is slow, so the kinds that come by the thousand are passed without it.
bool IsPlainlyText(const v1::Command& command) {
  if (!command.has_set()) return command.has_move();
  return std::ranges::all_of(command.set().parameters(), IsUtf8, &v1::ParameterValue::name);
}

bool IsPlainlyText(const v1::Query& query) {
  return query.has_raycast() && std::ranges::all_of(query.raycast().ignore().tags(), IsUtf8);
}

template <typename Items>
absl::Status CheckTextOfEach(const char* field, const Items& items) {
  for (int i = 0; i < items.size(); ++i) {
    if (IsPlainlyText(items[i])) continue;
    if (const absl::Status status = CheckAllText(items[i]); !status.ok()) {
      return Within(ItemPath(field, i), status);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckText(const Commands& commands) { return CheckTextOfEach("commands", commands); }

absl::Status CheckText(const v1::StepRequest& request) {
  POSEWIRE_RETURN_IF_ERROR(CheckText(request.commands()));
  return CheckTextOfEach("queries", request.queries());
}

}  // namespace posewire
