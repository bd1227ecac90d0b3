// JSON Schemas, of draft 7, from which editors complete and check graph and scenario files. They
// give a file's shape, short forms included. What its names mean is the compiler's to check.
#pragma once

#include <string>
#include <string_view>

namespace posewire {

inline constexpr std::string_view kGraphSchemaName = "posewire-graph.schema.json";
inline constexpr std::string_view kScenarioSchemaName = "posewire-scenario.schema.json";

std::string GraphSchema();
std::string ScenarioSchema();

}  // namespace posewire
