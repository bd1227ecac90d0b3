// What was probably meant by a key that is no field.
#pragma once

#include <google/protobuf/descriptor.h>

#include <string>

#include "client/text/syntax_tree.h"

namespace posewire::text {

// `map` has the key `name`, and stands for a `type` in the field `holder`, which is null at the
// top.
std::string ExplainUnknownField(const std::string& name, const SyntaxNode& map,
                                const google::protobuf::Descriptor& type,
                                const google::protobuf::FieldDescriptor* holder);

}  // namespace posewire::text
