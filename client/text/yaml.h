// Values as YAML for people to read.
#pragma once

#include <string>

#include "client/text/json.h"

namespace posewire::text {

// A value on one line, with no line end.
std::string InlineYaml(const Json& value);

// A document. Whatever fits on a line of 100 columns is written there in flow style.
std::string YamlDocument(const Json& value);

}  // namespace posewire::text
