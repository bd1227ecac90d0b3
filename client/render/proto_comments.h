// The messages of graph and scenario files, with the comments that the protos give them.
#pragma once

#include <google/protobuf/descriptor.h>

#include <string>
#include <vector>

namespace posewire {

// By a full name, such as `posewire.v1.Node`, which must exist.
const google::protobuf::Descriptor& CommentedMessage(const std::string& name);

std::vector<std::string> Paragraphs(const google::protobuf::SourceLocation& location);

// The comment above a declaration, a paragraph to an item.
template <typename Declaration>
std::vector<std::string> Paragraphs(const Declaration& declaration) {
  google::protobuf::SourceLocation location;
  return declaration.GetSourceLocation(&location) ? Paragraphs(location)
                                                  : std::vector<std::string>();
}

}  // namespace posewire
