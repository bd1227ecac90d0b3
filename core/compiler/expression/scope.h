// The names that an expression may use.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/runtime/expression/expression.h"

namespace posewire {

// Where a named value lives among a character's numbers. A vector takes three in a row.
struct Symbol {
  uint32_t index = 0;
  ValueType type = ValueType::kNumber;
};

// What the names in an expression mean. Failures are shown to the user, so they should name the
// cause and the nearest valid name.
class ExpressionScope {
 public:
  virtual ~ExpressionScope() = default;

  virtual absl::StatusOr<Symbol> FindValue(std::string_view name) = 0;

  // The functions that the scope adds to the built-in ones, such as `montage_playing`. They take
  // only quoted names, and give a number.
  virtual std::span<const std::string> probe_names() const = 0;

  // Binds a call of one of those functions, and returns the number under which Probes answers it.
  virtual absl::StatusOr<uint32_t> BindProbe(std::string_view function,
                                             std::span<const std::string> arguments) = 0;
};

}  // namespace posewire
