#include "core/compiler/graph/symbols.h"

#include <algorithm>
#include <limits>

#include "absl/strings/ascii.h"
#include "core/base/messages.h"
#include "core/compiler/expression/parser.h"
#include "core/runtime/math/angle.h"

namespace posewire {
namespace {

constexpr size_t kMostValues = 4096;

bool IsIdentifier(const std::string& name) {
  return !name.empty() && !absl::ascii_isdigit(name[0]) && name != "true" && name != "false" &&
         std::all_of(name.begin(), name.end(),
                     [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
}

struct ParameterShape {
  ParameterType type = ParameterType::kFloat;
  Vec3 initial;
  double least = 0;
  double most = 1;
};

ParameterShape ShapeOf(const v1::Parameter& message) {
  switch (message.type_case()) {
    case v1::Parameter::kBool:
      return {ParameterType::kBool, {message.bool_() ? 1.0 : 0.0}};
    case v1::Parameter::kTrigger:
      return {ParameterType::kTrigger};
    case v1::Parameter::kInt:
      return {ParameterType::kInt,
              {static_cast<double>(message.int_())},
              std::numeric_limits<int32_t>::min(),
              std::numeric_limits<int32_t>::max()};
    case v1::Parameter::kVector:
      return {ParameterType::kVector, ToVec3(message.vector()), -kLargestParameter,
              kLargestParameter};
    case v1::Parameter::kAngle:
      return {ParameterType::kAngle, {message.angle()}, -kLargestParameter, kLargestParameter};
    default:
      return {ParameterType::kFloat, {message.float_()}, -kLargestParameter, kLargestParameter};
  }
}

}  // namespace

Symbols::Symbols(const v1::Graph& message, ProbeLinker& probes, CompiledGraph& graph,
                 Problems& problems)
    : probes_(probes), graph_(graph), problems_(problems) {
  if (!problems.CheckCount("parameters", message.parameters_size(), kMostValues) ||
      !problems.CheckCount("variables", message.variables_size(), kMostValues)) {
    return;
  }
  for (int i = 0; i < message.parameters_size(); ++i) {
    const std::string path = ItemPath("parameters", i);
    if (Declare(path, message.parameters(i).name())) AddParameter(path, message.parameters(i));
  }
  std::vector<int> declared;
  for (int i = 0; i < message.variables_size(); ++i) {
    if (Declare(ItemPath("variables", i), message.variables(i).name())) declared.push_back(i);
  }
  for (const int i : declared) AddVariable(ItemPath("variables", i), message.variables(i));
}

std::optional<Expression> Symbols::Compile(const std::string& field, const v1::Value& value,
                                           int machine) {
  switch (value.kind_case()) {
    case v1::Value::kNumber:
      if (!problems_.Check(
              CheckRange(field, value.number(), -kLargestParameter, kLargestParameter)))
        break;
      return Expression::Constant(value.number());
    case v1::Value::kBoolean:
      return Expression::Constant(value.boolean() ? 1.0 : 0.0);
    case v1::Value::kVector:
      if (!problems_.Check(CheckVector(field, value.vector()))) break;
      return Expression::Constant(ToVec3(value.vector()));
    case v1::Value::kExpression:
      return Parse(field, value.expression(), machine);
    case v1::Value::KIND_NOT_SET:
      problems_.Fail(field, "is required");
  }
  return std::nullopt;
}

Expression Symbols::CompileNumber(const std::string& field, const v1::Value& value, int machine) {
  Expression expression = Compile(field, value, machine).value_or(Expression());
  if (expression.type() != ValueType::kNumber)
    problems_.Fail(field, "must be a number, but is a vector");
  return expression;
}

bool Symbols::IsAngle(const v1::Value& value) const {
  return angles_.Find(std::string(absl::StripAsciiWhitespace(value.expression()))).has_value();
}

absl::StatusOr<Symbol> Symbols::FindValue(std::string_view name) {
  const std::optional<int> index = names_.Find(name);
  if (!index)
    return absl::InvalidArgumentError(UnknownName("parameter or variable", name, names_.names()));
  std::optional<Symbol>& symbol = symbols_[*index];
  if (!symbol) {
    symbol = {AddFields("variable." + names_[*index], ValueType::kNumber, true, kAnyNumber, {})};
  }
  return *symbol;
}

bool Symbols::Declare(const std::string& path, const std::string& name) {
  if (!name.empty() && !IsIdentifier(name)) {
    problems_.Fail(path + ".name", Quoted(name) +
                                       " cannot stand in an expression: use letters, digits and _, "
                                       "do not start with a digit, and avoid true and false");
    return false;
  }
  if (!problems_.Declare(path + ".name", "parameter or variable", name, names_)) return false;
  symbols_.emplace_back();
  return true;
}

void Symbols::AddParameter(const std::string& path, const v1::Parameter& message) {
  if (message.type_case() == v1::Parameter::TYPE_NOT_SET) {
    problems_.Fail(path,
                   "needs a type and default: one of float, angle, bool, int, vector or trigger");
  }
  problems_.Check(CheckRange("float", message.float_(), -kLargestParameter, kLargestParameter),
                  path);
  problems_.Check(CheckRange("angle", message.angle(), -kLargestParameter, kLargestParameter),
                  path);
  problems_.Check(CheckVector("vector", message.vector()), path);

  ParameterShape shape = ShapeOf(message);
  shape.initial = shape.initial + Vec3{};  // Turns -0 into 0, as `set` does.
  const ValueType type =
      shape.type == ParameterType::kVector ? ValueType::kVector : ValueType::kNumber;
  const bool continuous =
      shape.type == ParameterType::kVector || Parameter{shape.type}.takes_any_number();
  const FieldSpec spec{
      .least = shape.least, .most = shape.most, .signature = static_cast<uint64_t>(shape.type)};
  const std::string name = "parameter." + message.name();
  Parameter parameter{shape.type};
  parameter.value = parameter.target = AddFields(name, type, continuous, spec, shape.initial);
  if (message.has_smoothing()) {
    const std::string field = path + ".smoothing";
    parameter.half_life = message.smoothing().half_life();
    parameter.max_speed = message.smoothing().max_speed();
    if (!continuous) problems_.Fail(field, "only a float, an angle or a vector can be smoothed");
    if (parameter.half_life == 0 && parameter.max_speed == 0) {
      problems_.Fail(field, "needs a half_life or a max_speed");
    }
    problems_.Check(CheckRange("half_life", parameter.half_life, 0, kLongestSeconds), field);
    problems_.Check(CheckRange("max_speed", parameter.max_speed, 0, kLargestParameter), field);
  }
  if (message.has_angle()) {
    angles_.Add(message.name());
    parameter.value = AddFields(name + ".wrapped", type, true, {.least = -180, .most = 180},
                                {WrappedDegrees(message.angle())});
  } else if (message.has_smoothing()) {
    // Rounding may take it a hair past its target.
    const FieldSpec smoothed{.least = 2 * spec.least, .most = 2 * spec.most};
    parameter.value = AddFields(name + ".smoothed", type, true, smoothed, shape.initial);
  }
  symbols_.back() = {parameter.value, type};
  graph_.parameter_names.Add(message.name());
  graph_.parameters.push_back(parameter);
  if (parameter.is_smoothed()) graph_.smoothed_parameters.push_back(parameter);
  if (parameter.type == ParameterType::kTrigger) graph_.triggers.push_back({parameter.value});
}

void Symbols::AddVariable(const std::string& path, const v1::Variable& message) {
  Expression expression =
      Parse(path + ".expression", message.expression(), kNone).value_or(Expression());
  std::optional<Symbol>& symbol = symbols_[*names_.Find(message.name())];
  if (!symbol) {
    symbol = {AddFields("variable." + message.name(), expression.type(), true, kAnyNumber, {}),
              expression.type()};
  } else if (expression.type() == ValueType::kVector) {
    problems_.Fail(path + ".expression",
                   "gives a vector, so only later variables may read " + Quoted(message.name()));
  }
  if (message.angle()) angles_.Add(message.name());
  if (message.angle() && expression.type() == ValueType::kVector) {
    problems_.Fail(path + ".angle", "needs an expression that gives a number");
  }
  graph_.variable_names.Add(message.name());
  graph_.variables.push_back({std::move(expression), symbol->index, message.angle()});
}

uint32_t Symbols::AddFields(const std::string& name, ValueType type, bool is_number, FieldSpec spec,
                            const Vec3& initial) {
  const auto add = [&](const std::string& suffix, double value) {
    spec.initial = value;
    return graph_.layout.values.Add({"", name + suffix}, is_number, spec);
  };
  if (type == ValueType::kNumber) return add("", initial.x);
  const uint32_t first = add(".x", initial.x);
  add(".y", initial.y);
  add(".z", initial.z);
  return first;
}

std::optional<Expression> Symbols::Parse(const std::string& field, const std::string& text,
                                         int machine) {
  site_ = {.field = field, .machine = machine};
  absl::StatusOr<Expression> expression = ParseExpression(text, *this);
  if (!problems_.Check(expression.status(), field)) return std::nullopt;
  return *std::move(expression);
}

}  // namespace posewire
