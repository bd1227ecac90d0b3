#include "core/runtime/expression/expression.h"

#include <utility>

#include "core/runtime/expression/instructions.h"

namespace posewire {

Expression Expression::Constant(double number) {
  Expression result = Constant(Vec3{number, number, number});
  result.type_ = ValueType::kNumber;
  return result;
}

Expression Expression::Constant(const Vec3& vector) {
  Expression result;
  result.constant_ = {FiniteOrZero(vector.x), FiniteOrZero(vector.y), FiniteOrZero(vector.z)};
  result.type_ = ValueType::kVector;
  return result;
}

Expression Expression::FromProgram(std::vector<Instruction> program, ValueType type) {
  Expression result;
  result.program_ = std::move(program);
  result.type_ = type;
  result.FindFactor();
  return result;
}

Vec3 Expression::Run(const double* values, const Probes& probes) const {
  const Vec3 result = Execute(program_, values, &probes);
  return {FiniteOrZero(result.x), FiniteOrZero(result.y), FiniteOrZero(result.z)};
}

double Expression::RunNumber(const double* values, const Probes& probes) const {
  return Execute(program_, values, &probes).x;
}

void Expression::FindFactor() {
  const auto is = [this](size_t step, Opcode code) {
    return static_cast<Opcode>(program_[step].code) == code;
  };
  if (program_.size() == 1 && is(0, Opcode::kLoad)) {
    factor_ = 1;
    factor_of_ = program_[0].index;
  }
  if (program_.size() != 3 || !is(2, Opcode::kMultiply)) return;
  for (const size_t load : {0, 1}) {
    if (!is(load, Opcode::kLoad) || !is(1 - load, Opcode::kConstant)) continue;
    factor_ = program_[1 - load].number;
    factor_of_ = program_[load].index;
  }
}

}  // namespace posewire
