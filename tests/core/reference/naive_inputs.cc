#include "tests/core/reference/naive_inputs.h"

#include <algorithm>

namespace posewire::naive {

Parameters::Parameters(const v1::Graph& graph) {
  for (const v1::Parameter& parameter : graph.parameters()) {
    const double number = parameter.float_() + parameter.int_() + parameter.bool_();
    values_[parameter.name()] = ToVec3(parameter.vector()) + kUnitScale * number;
    if (parameter.has_trigger()) triggers_.push_back(parameter.name());
  }
}

void Parameters::Set(const v1::ParameterValue& value) {
  values_.at(value.name()) =
      ToVec3(value.vector()) + kUnitScale * (value.number() + value.boolean());
}

void Parameters::ClearTriggers() {
  for (const std::string& name : triggers_) values_[name] = {};
}

Vec3 Parameters::Vector(const v1::Value& value, double fallback) const {
  if (value.has_expression()) return values_.at(value.expression());
  if (value.kind_case() == v1::Value::KIND_NOT_SET) return kUnitScale * fallback;
  return ToVec3(value.vector()) + kUnitScale * (value.number() + value.boolean());
}

double Parameters::Share(const v1::Value& value, double fallback) const {
  return std::clamp(Number(value, fallback), 0.0, 1.0);
}

}  // namespace posewire::naive
