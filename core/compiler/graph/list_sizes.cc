#include "core/compiler/graph/list_sizes.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/status.h"

namespace posewire {
namespace {

constexpr int kLongestList = 1024;
constexpr int kMostItems = 65'536;

absl::Status CheckLists(const google::protobuf::Message& message, int& items);

absl::Status CheckList(const google::protobuf::Message& message,
                       const google::protobuf::FieldDescriptor& field, int& items) {
  const auto& reflection = *message.GetReflection();
  const int count = reflection.FieldSize(message, &field);
  // Nodes have a limit of their own.
  if (count > kLongestList && field.message_type() != v1::Node::descriptor()) {
    return InvalidField(field.name(),
                        absl::StrCat("may have at most ", kLongestList, " items, but has ", count));
  }
  items += count;
  if (items > kMostItems) {
    return InvalidField(field.name(), absl::StrCat("takes the lists in the graph's nodes past ",
                                                   kMostItems, " items in all"));
  }
  for (int i = 0; i < count && field.message_type() != nullptr; ++i) {
    POSEWIRE_RETURN_IF_ERROR(
        Within(ItemPath(field.name(), i),
               CheckLists(reflection.GetRepeatedMessage(message, &field, i), items)));
  }
  return absl::OkStatus();
}

absl::Status CheckLists(const google::protobuf::Message& message, int& items) {
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  for (const auto* field : fields) {
    if (field->is_repeated()) {
      POSEWIRE_RETURN_IF_ERROR(CheckList(message, *field, items));
    } else if (field->message_type() != nullptr) {
      POSEWIRE_RETURN_IF_ERROR(Within(
          field->name(), CheckLists(message.GetReflection()->GetMessage(message, field), items)));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckListSizes(const v1::Graph& graph) {
  int items = 0;
  return CheckList(graph, *v1::Graph::descriptor()->FindFieldByNumber(v1::Graph::kNodesFieldNumber),
                   items);
}

}  // namespace posewire
