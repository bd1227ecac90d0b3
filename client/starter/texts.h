// The wording of the starter's two files.
#pragma once

#include <optional>
#include <string>

#include "client/starter/starter.h"
#include "client/text/yaml.h"

namespace posewire {

// A ray at the plan's target, and what it was seen to do.
struct Shot {
  Vec3 origin;
  Vec3 direction;
  bool hits_target_rewound = false;
  bool misses_now = false;
};

// The tick to which the shot rewinds.
int AimedTick(const StarterPlan& plan);

std::string GraphText(const StarterPlan& plan);

// Without a shot, it ends at the tick at which one would be fired.
std::string ScenarioText(const StarterPlan& plan, const StarterSources& sources,
                         const std::optional<Shot>& shot);

// A name or a number as a YAML value.
inline std::string Yaml(const text::Json& value) { return text::InlineYaml(value); }

// The first line of a file that editors should check against the schema of that name.
inline std::string SchemaLine(std::string_view schema) {
  return "# yaml-language-server: $schema=./" + std::string(schema) + "\n";
}

}  // namespace posewire
