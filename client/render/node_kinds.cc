#include "client/render/node_kinds.h"

#include <google/protobuf/descriptor.h>

#include "absl/strings/str_join.h"
#include "client/render/proto_comments.h"
#include "client/text/scalars.h"

namespace posewire {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

const Descriptor& CommentedNode() { return CommentedMessage("posewire.v1.Node"); }

// What files write in place of the message's fields; empty if they write the fields.
std::string BareForm(const Descriptor& type) {
  if (type.name() == "Value") return "value";
  if (type.name() == "Vec3") return "vector";
  if (type.name() == "Quat") return "rotation";
  return type.name() == "Node" ? "node" : "";
}

std::string ItemType(const FieldDescriptor& field) {
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_MESSAGE: {
      const std::string bare = BareForm(*field.message_type());
      return bare.empty() ? "map" : bare;
    }
    case FieldDescriptor::CPPTYPE_STRING:
      return "name";
    case FieldDescriptor::CPPTYPE_BOOL:
      return "boolean";
    case FieldDescriptor::CPPTYPE_ENUM:
      return "choice";
    case FieldDescriptor::CPPTYPE_DOUBLE:
    case FieldDescriptor::CPPTYPE_FLOAT:
      return "number";
    default:
      return "integer";
  }
}

NodeField DescribeField(const FieldDescriptor& field, const std::string& prefix) {
  NodeField described{
      .path = prefix + std::string(field.name()),
      .type = field.is_repeated() ? "list of " + ItemType(field) + "s" : ItemType(field),
      .description = absl::StrJoin(Paragraphs(field), " ")};
  // Value 0 stands for "not given".
  for (int i = 1; field.enum_type() != nullptr && i < field.enum_type()->value_count(); ++i) {
    const google::protobuf::EnumValueDescriptor& value = *field.enum_type()->value(i);
    described.choices.push_back({text::ShortName(value), absl::StrJoin(Paragraphs(value), " ")});
  }
  return described;
}

// A message that two fields share, such as a rule's checks, is spelled out under the first.
void AddFields(const Descriptor& type, const std::string& prefix, std::vector<NodeField>* fields) {
  const FieldDescriptor* expanded = nullptr;
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor& field = *type.field(i);
    fields->push_back(DescribeField(field, prefix));
    if (field.message_type() == nullptr || !BareForm(*field.message_type()).empty()) continue;
    if (expanded != nullptr && expanded->message_type() == field.message_type()) {
      fields->back().description +=
          " It has the fields of `" + std::string(expanded->name()) + "`.";
      continue;
    }
    expanded = &field;
    AddFields(*field.message_type(),
              prefix + std::string(field.name()) + (field.is_repeated() ? "[]." : "."), fields);
  }
}

}  // namespace

std::vector<NodeKind> NodeKinds() {
  const google::protobuf::OneofDescriptor& oneof = *CommentedNode().FindOneofByName("kind");
  std::vector<NodeKind> kinds;
  for (int i = 0; i < oneof.field_count(); ++i) {
    const Descriptor& type = *oneof.field(i)->message_type();
    NodeKind& kind = kinds.emplace_back(NodeKind{.name = std::string(oneof.field(i)->name())});
    if (const std::vector<std::string> paragraphs = Paragraphs(type); !paragraphs.empty()) {
      kind.title = paragraphs[0];
      kind.description = absl::StrJoin(paragraphs.begin() + 1, paragraphs.end(), " ");
    }
    AddFields(type, "", &kind.fields);
  }
  return kinds;
}

std::vector<NodeField> CommonNodeFields() {
  std::vector<NodeField> fields;
  for (int i = 0; i < CommentedNode().field_count(); ++i) {
    const FieldDescriptor& field = *CommentedNode().field(i);
    if (field.real_containing_oneof() == nullptr) fields.push_back(DescribeField(field, ""));
  }
  return fields;
}

}  // namespace posewire
