// JSON values for output, with their members in the order in which they were added.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace posewire::text {

using Json = nlohmann::ordered_json;

// The number in the fewest digits that read back the same, so 0.1F is 0.1 and 2.0 is 2. Null if it
// is not finite.
Json JsonNumber(double number);
Json JsonNumber(float number);

// On one line, or with an `indent` on several. A file's name can hold any bytes, so those that are
// not UTF-8 become U+FFFD.
std::string JsonText(const Json& value, int indent = -1);

}  // namespace posewire::text
