// The kinds of node, as the comments in posewire/v1/node.proto describe them.
#pragma once

#include <string>
#include <vector>

namespace posewire {

struct NodeField {
  struct Choice {
    std::string name;
    std::string description;
  };

  // From the node's kind down, such as `masks[].branches[].bone`.
  std::string path;
  // As a file's author thinks of it, such as `number`, `value` or `list of text`.
  std::string type;
  std::string description;
  // For an enum.
  std::vector<Choice> choices;
};

struct NodeKind {
  // As files write it, such as `two_bone_ik`.
  std::string name;
  std::string title;
  std::string description;
  std::vector<NodeField> fields;
};

// In the order of the proto.
std::vector<NodeKind> NodeKinds();

// The fields that stand beside a node's kind, such as `id`.
std::vector<NodeField> CommonNodeFields();

}  // namespace posewire
