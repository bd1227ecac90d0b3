// Builds a program from the inside out, checking types and folding constants on the way.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/compiler/expression/scope.h"
#include "core/runtime/expression/instructions.h"

namespace posewire {

// Code that leaves one value on the stack.
class Fragment {
 public:
  static Fragment Number(double number);
  static Fragment Load(const Symbol& symbol);
  static Fragment Probe(uint32_t index);

  // `components` are three numbers.
  static Fragment Vector(std::span<const Fragment> components);

  // `axis` is 0, 1 or 2.
  static Fragment Component(const Fragment& vector, uint32_t axis);

  // An operation on OperandCount(code) operands. Arithmetic works on each component if any operand
  // is a vector. Nothing if the types do not suit the operation.
  static std::optional<Fragment> Apply(Opcode code, std::span<const Fragment> operands);

  ValueType type() const { return type_; }
  bool is_vector() const { return type_ == ValueType::kVector; }
  bool is_constant() const { return is_constant_; }
  const std::vector<Expression::Instruction>& code() const { return code_; }

  // The most numbers on the stack while it runs.
  int stack_size() const { return stack_size_; }

 private:
  void Emit(Opcode code, uint32_t index = 0, double number = 0);

  // Adds the code of an operand, above those added so far.
  void Push(const Fragment& operand, bool as_vector);

  // Sets the result's type, and replaces constant code by its result.
  void Finish(ValueType type);

  std::vector<Expression::Instruction> code_;
  ValueType type_ = ValueType::kNumber;
  bool is_constant_ = true;
  int stack_size_ = 1;
  int pushed_ = 0;
};

}  // namespace posewire
