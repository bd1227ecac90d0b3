#include "client/text/unknown_field.h"

#include <vector>

#include "core/base/names.h"

namespace posewire::text {
namespace {

// The members of a oneof are left out: `clip` inside `clip` is no misplaced kind of node.
bool HasPlainField(const google::protobuf::Descriptor* type, const std::string& name) {
  const auto* field = type == nullptr ? nullptr : type->FindFieldByName(name);
  return field != nullptr && field->real_containing_oneof() == nullptr;
}

}  // namespace

std::string ExplainUnknownField(const std::string& name, const SyntaxNode& map,
                                const google::protobuf::Descriptor& type,
                                const google::protobuf::FieldDescriptor* holder) {
  if (name.starts_with("//") || name.starts_with("/*")) return "comments start with #";
  const std::string no_field = "no field " + Quoted(name);
  if (type.FindFieldByName(name.substr(0, name.find(':'))) != nullptr) {
    return no_field + "; put a space after the colon";
  }
  for (const auto& [key, value] : map.members) {
    const auto* sibling = type.FindFieldByName(key->scalar);
    if (sibling != nullptr && HasPlainField(sibling->message_type(), name)) {
      return no_field + " here; it belongs inside " + Quoted(sibling->name());
    }
  }
  if (holder != nullptr && HasPlainField(holder->containing_type(), name)) {
    return no_field + " here; it belongs beside " + Quoted(holder->name());
  }
  std::vector<std::string> names;
  names.reserve(type.field_count());
  for (int i = 0; i < type.field_count(); ++i) names.emplace_back(type.field(i)->name());
  return UnknownName("field", name, names);
}

}  // namespace posewire::text
