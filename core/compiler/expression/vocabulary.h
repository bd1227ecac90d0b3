// The operators and functions of the expression language.
#pragma once

#include <array>
#include <string_view>

#include "core/runtime/expression/instructions.h"

namespace posewire {

struct BinaryOperator {
  std::string_view name;
  Opcode code;
  // Higher binds tighter. All group from the left.
  int precedence;
};

inline constexpr auto kBinaryOperators = std::to_array<BinaryOperator>({
    {"||", Opcode::kOr, 1},
    {"&&", Opcode::kAnd, 2},
    {"==", Opcode::kEqual, 3},
    {"!=", Opcode::kNotEqual, 3},
    {"<", Opcode::kLess, 4},
    {"<=", Opcode::kLessOrEqual, 4},
    {">", Opcode::kGreater, 4},
    {">=", Opcode::kGreaterOrEqual, 4},
    {"+", Opcode::kAdd, 5},
    {"-", Opcode::kSubtract, 5},
    {"*", Opcode::kMultiply, 6},
    {"/", Opcode::kDivide, 6},
    {"%", Opcode::kRemainder, 6},
});

struct BuiltInFunction {
  std::string_view name;
  Opcode code;
};

inline constexpr auto kBuiltInFunctions = std::to_array<BuiltInFunction>({
    {"min", Opcode::kMin},
    {"max", Opcode::kMax},
    {"abs", Opcode::kAbs},
    {"clamp", Opcode::kClamp},
    {"floor", Opcode::kFloor},
    {"ceil", Opcode::kCeil},
    {"round", Opcode::kRound},
    {"sign", Opcode::kSign},
    {"sqrt", Opcode::kSqrt},
    {"pow", Opcode::kPow},
    {"exp", Opcode::kExp},
    {"log", Opcode::kLog},
    {"lerp", Opcode::kLerp},
    {"sin", Opcode::kSin},
    {"cos", Opcode::kCos},
    {"tan", Opcode::kTan},
    {"asin", Opcode::kAsin},
    {"acos", Opcode::kAcos},
    {"atan", Opcode::kAtan},
    {"atan2", Opcode::kAtan2},
    {"degrees", Opcode::kDegrees},
    {"radians", Opcode::kRadians},
    {"length", Opcode::kLength},
    {"dot", Opcode::kDot},
    {"normalize", Opcode::kNormalize},
});

// A habit from another language, and what this one has for it.
struct ForeignSpelling {
  std::string_view name;
  std::string_view ours;
};

inline constexpr auto kForeignSpellings = std::to_array<ForeignSpelling>({
    {"=", "=="},
    {"<>", "!="},
    {"&", "&&"},
    {"and", "&&"},
    {"|", "||"},
    {"or", "||"},
    {"not", "!"},
    {"^", "pow(a, b)"},
    {"**", "pow(a, b)"},
    {"if", "condition ? a : b"},
    {"True", "true"},
    {"False", "false"},
});

// The entry of one of the tables above, or null.
template <typename Entry, size_t kSize>
constexpr const Entry* FindInVocabulary(const std::array<Entry, kSize>& table,
                                        std::string_view name) {
  for (const Entry& entry : table) {
    if (entry.name == name) return &entry;
  }
  return nullptr;
}

}  // namespace posewire
