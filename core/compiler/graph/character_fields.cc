#include "core/compiler/graph/character_fields.h"

#include "core/runtime/base/ranges.h"

namespace posewire {

void AddCharacterFields(CompiledGraph& graph) {
  FieldList& values = graph.layout.values;
  graph.scale = {values.Add({"", "scale"}, true,
                            {.initial = 1, .least = kSmallestScale, .most = kLargestScale})};
  graph.seed = {values.Add({"", "seed"}, false, {.most = UINT32_MAX})};
  AddInertia("", graph);
}

int AddInertia(const std::string& node, CompiledGraph& graph) {
  const auto time = [&](const char* name) {
    return Field<Time>{graph.layout.values.Add({node, name}, false, {.most = kLongestTime})};
  };
  const auto capture = [&](const char* name) {
    return CaptureSlot{graph.layout.captures.Add({node, name}, false, {})};
  };
  graph.inertias.push_back({time("inertia_elapsed"), time("inertia_duration"),
                            time("inertia_coast"), capture("inertia_source"),
                            capture("inertia_velocity")});
  return static_cast<int>(graph.inertias.size()) - 1;
}

int UseWarpTarget(const std::string& name, CompiledGraph& graph) {
  if (!graph.warp_target_names.Add(name)) return *graph.warp_target_names.Find(name);
  const auto add = [&](const std::string& part, bool is_number, const FieldSpec& spec) {
    return graph.layout.values.Add({"", "warp_target." + name + "." + part}, is_number, spec);
  };
  const auto vector = [&](const std::string& part, double most) {
    const uint32_t first = add(part + ".x", true, {.least = -most, .most = most});
    for (const char* axis : {".y", ".z"}) add(part + axis, true, {.least = -most, .most = most});
    return first;
  };
  const auto rotation = [&](const std::string& part) {
    constexpr double kMost = 2;  // Well clear of rounding.
    const Field<Quat> field{vector(part, kMost)};
    add(part + ".w", true, {.initial = 1, .least = -kMost, .most = kMost});
    return field;
  };
  graph.warp_targets.push_back(
      {.has_position = {add("has_position", false, {})},
       .has_rotation = {add("has_rotation", false, {})},
       .position = {vector("position", kLargestCoordinate)},
       .rotation = rotation("rotation"),
       .follows = {add("follows", false, {})},
       .anchor_high = {add("anchor_high", false, {.most = UINT32_MAX})},
       .anchor_low = {add("anchor_low", false, {.most = UINT32_MAX})},
       .relative_position = {vector("relative_position", kLargestCoordinate)},
       .relative_rotation = rotation("relative_rotation")});
  return graph.warp_target_names.size() - 1;
}

}  // namespace posewire
