#include "core/compiler/expression/fragment.h"

#include <algorithm>

namespace posewire {
namespace {

bool NeedsVectors(Opcode code) { return code >= Opcode::kLength && code <= Opcode::kNormalize; }

bool NeedsNumbers(Opcode code) {
  return code == Opcode::kNot || (code >= Opcode::kLess && code <= Opcode::kOr);
}

}  // namespace

Fragment Fragment::Number(double number) {
  Fragment result;
  result.Emit(Opcode::kConstant, 0, number);
  return result;
}

Fragment Fragment::Load(const Symbol& symbol) {
  Fragment result;
  result.type_ = symbol.type;
  result.is_constant_ = false;
  result.stack_size_ = result.is_vector() ? 3 : 1;
  for (int i = 0; i < result.stack_size_; ++i) result.Emit(Opcode::kLoad, symbol.index + i);
  return result;
}

Fragment Fragment::Probe(uint32_t index) {
  Fragment result;
  result.is_constant_ = false;
  result.Emit(Opcode::kProbe, index);
  return result;
}

Fragment Fragment::Vector(std::span<const Fragment> components) {
  Fragment result;
  for (const Fragment& component : components) result.Push(component, /*as_vector=*/false);
  result.Finish(ValueType::kVector);
  return result;
}

Fragment Fragment::Component(const Fragment& vector, uint32_t axis) {
  Fragment result;
  result.Push(vector, /*as_vector=*/true);
  result.Emit(Opcode::kComponent, axis);
  result.Finish(ValueType::kNumber);
  return result;
}

std::optional<Fragment> Fragment::Apply(Opcode code, std::span<const Fragment> operands) {
  const bool on_vectors = std::ranges::any_of(operands, &Fragment::is_vector);
  if (NeedsNumbers(code) && on_vectors) return std::nullopt;
  if (NeedsVectors(code) && !std::ranges::all_of(operands, &Fragment::is_vector)) {
    return std::nullopt;
  }
  if (code == Opcode::kSelect && operands[0].is_vector()) return std::nullopt;

  Fragment result;
  for (const Fragment& operand : operands) result.Push(operand, on_vectors);
  if (on_vectors && !NeedsVectors(code)) {
    result.Emit(Opcode::kEach, static_cast<uint32_t>(code));
  } else {
    result.Emit(code);
  }
  const bool gives_vector = on_vectors && code != Opcode::kLength && code != Opcode::kDot;
  result.Finish(gives_vector ? ValueType::kVector : ValueType::kNumber);
  return result;
}

void Fragment::Emit(Opcode code, uint32_t index, double number) {
  code_.push_back({static_cast<uint8_t>(code), index, number});
}

void Fragment::Push(const Fragment& operand, bool as_vector) {
  code_.insert(code_.end(), operand.code_.begin(), operand.code_.end());
  if (as_vector && !operand.is_vector()) Emit(Opcode::kSplat);
  const int width = as_vector ? 3 : 1;
  stack_size_ = std::max(stack_size_, pushed_ + std::max(operand.stack_size_, width));
  pushed_ += width;
  is_constant_ = is_constant_ && operand.is_constant_;
}

void Fragment::Finish(ValueType type) {
  type_ = type;
  if (!is_constant_) return;
  const Vec3 value = Execute(code_, nullptr, nullptr);
  code_.clear();
  Emit(Opcode::kConstant, 0, value.x);
  if (is_vector()) {
    Emit(Opcode::kConstant, 0, value.y);
    Emit(Opcode::kConstant, 0, value.z);
  }
  stack_size_ = static_cast<int>(code_.size());
}

}  // namespace posewire
