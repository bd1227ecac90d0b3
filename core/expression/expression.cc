#include "core/expression/expression.h"

#include "core/base/status.h"
#include "core/expression/parser.h"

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

absl::StatusOr<Expression> Expression::Parse(std::string_view text, ExpressionScope& scope) {
  POSEWIRE_ASSIGN_OR_RETURN(const Fragment fragment, ParseFragment(text, scope));
  Expression result;
  if (fragment.is_constant()) {
    result = Constant(Execute(fragment.code(), nullptr, nullptr));
  } else {
    result.program_ = fragment.code();
    result.is_lone_number_ = result.program_.size() == 1 &&
                             static_cast<Opcode>(result.program_[0].code) == Opcode::kLoad;
  }
  result.type_ = fragment.type();
  return result;
}

Vec3 Expression::Run(const double* values, const Probes& probes) const {
  const Vec3 result = Execute(program_, values, &probes);
  return {FiniteOrZero(result.x), FiniteOrZero(result.y), FiniteOrZero(result.z)};
}

}  // namespace posewire
