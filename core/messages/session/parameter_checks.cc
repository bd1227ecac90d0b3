#include "core/messages/session/parameter_checks.h"

#include "core/base/messages.h"
#include "core/base/refusals.h"

namespace posewire {
namespace {

// Says what the parameter takes, if the value is not that.
const char* Misfit(const v1::ParameterValue& value, const Parameter& parameter,
                   const CompiledGraph& graph) {
  if (parameter.takes_any_number()) return value.has_number() ? nullptr : "a number";
  if (parameter.type == ParameterType::kVector) {
    return value.has_vector() ? nullptr : "a vector such as [0, 1, 0]";
  }
  const bool fits = value.has_number() && graph.layout.values[parameter.target].Allows(
                                              WithoutNegativeZero(value.number()));
  if (parameter.type == ParameterType::kInt) {
    return fits ? nullptr : "a whole number of at most 32 bits";
  }
  return fits || value.has_boolean() ? nullptr : "true or false";
}

[[gnu::cold]] absl::Status NotFinite(const v1::ParameterValue& value) {
  return InvalidField("number", "parameter " + Quoted(value.name()) +
                                    " must be finite and within 1e30, but is " +
                                    NumberText(value.number()));
}

[[gnu::cold]] absl::Status WrongType(const v1::ParameterValue& value, const char* wanted) {
  return InvalidField("", "parameter " + Quoted(value.name()) + " takes " + wanted);
}

[[gnu::cold]] absl::Status WithinParameter(int index, const absl::Status& status) {
  return Within(ItemPath("set.parameters", index), status);
}

// Games set the same parameters in the same order for character after character, so `index` starts
// as the answer for the last one.
[[gnu::always_inline]] inline absl::Status CheckValue(const v1::ParameterValue& value,
                                                      const CompiledGraph* graph, int& index,
                                                      std::vector<Assignment>& assignments) {
  POSEWIRE_RETURN_IF_ERROR(CheckKnownFields(value));
  if (value.has_vector()) POSEWIRE_RETURN_IF_ERROR(CheckVector("vector", value.vector()));
  if (!(std::abs(value.number()) <= kLargestParameter)) return NotFinite(value);
  if (graph == nullptr) return absl::OkStatus();

  const NameTable& names = graph->parameter_names;
  if (index >= names.size() || names[index] != value.name()) {
    const std::optional<int> found = names.Find(value.name());
    if (!found) return RefuseName("name", "parameter", value.name(), names);
    index = *found;
  }
  const Parameter& parameter = graph->parameters[index];
  if (const char* wanted = Misfit(value, parameter, *graph)) return WrongType(value, wanted);
  if (!value.has_vector()) {
    assignments.push_back(
        {parameter.target, value.boolean() ? 1 : WithoutNegativeZero(value.number())});
    return absl::OkStatus();
  }
  assignments.insert(assignments.end(),
                     {{parameter.target, WithoutNegativeZero(value.vector().x())},
                      {parameter.target + 1, WithoutNegativeZero(value.vector().y())},
                      {parameter.target + 2, WithoutNegativeZero(value.vector().z())}});
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckSet(const v1::SetParameters& set, const CompiledGraph* graph,
                      std::vector<int>& guesses, std::vector<Assignment>& assignments) {
  if (const absl::Status status = CheckKnownFields(set); !status.ok()) return Within("set", status);
  const int count = set.parameters_size();
  if (guesses.size() < static_cast<size_t>(count)) guesses.resize(count);
  for (int i = 0; i < count; ++i) {
    const absl::Status status = CheckValue(set.parameters(i), graph, guesses[i], assignments);
    if (!status.ok()) return WithinParameter(i, status);
  }
  return absl::OkStatus();
}

}  // namespace posewire
