#include "engine/limits/content.h"

#include <vector>

#include "core/base/status.h"

namespace posewire {
namespace {

// Finds nodes and expressions by reflection, so a new kind of node cannot be overlooked.
class GraphWalk {
 public:
  explicit GraphWalk(const Limits& limits) : limits_(limits) {}

  uint64_t nodes() const { return nodes_; }

  // `machines` is how many enclose the message.
  absl::Status Visit(const google::protobuf::Message& message, uint64_t machines) {
    const google::protobuf::Descriptor* type = message.GetDescriptor();
    if (type == v1::Value::descriptor()) {
      return limits_.Check(&Limits::expression_length, "", "the expression",
                           static_cast<const v1::Value&>(message).expression().size(),
                           "characters");
    }
    if (type == v1::Node::descriptor()) ++nodes_;
    if (type == v1::StateMachineNode::descriptor()) {
      POSEWIRE_RETURN_IF_ERROR(
          limits_.Check(&Limits::nesting, "", "the graph", ++machines, "levels of machines here"));
    }
    std::vector<const google::protobuf::FieldDescriptor*> fields;
    message.GetReflection()->ListFields(message, &fields);
    for (const auto* field : fields) {
      if (field->message_type() == nullptr) continue;
      POSEWIRE_RETURN_IF_ERROR(VisitField(message, *field, machines));
    }
    return absl::OkStatus();
  }

 private:
  absl::Status VisitField(const google::protobuf::Message& message,
                          const google::protobuf::FieldDescriptor& field, uint64_t machines) {
    const auto& reflection = *message.GetReflection();
    if (!field.is_repeated()) {
      return Within(field.name(), Visit(reflection.GetMessage(message, &field), machines));
    }
    for (int i = 0; i < reflection.FieldSize(message, &field); ++i) {
      const absl::Status status =
          Visit(reflection.GetRepeatedMessage(message, &field, i), machines);
      if (!status.ok()) return Within(ItemPath(field.name(), i), status);
    }
    return absl::OkStatus();
  }

  const Limits& limits_;
  uint64_t nodes_ = 0;
};

}  // namespace

absl::Status CheckLimits(const v1::Rig& rig, const Limits& limits) {
  return limits.Check(&Limits::bones, "bones", "the rig", rig.bones_size(), "bones");
}

absl::Status CheckLimits(const v1::Graph& graph, const Limits& limits) {
  GraphWalk walk(limits);
  POSEWIRE_RETURN_IF_ERROR(walk.Visit(graph, 0));
  return limits.Check(&Limits::nodes, "nodes", "the graph", walk.nodes(), "nodes");
}

}  // namespace posewire
