// How the runtime fails. It throws nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "core/runtime/base/reason.h"

namespace posewire {

struct Error {
  Reason reason = Reason::kInvalidField;
  std::string field;    // The path at fault, by the API's names; it may be empty.
  std::string message;  // For people. "{}" in it stands for `name`.
  std::string name;     // A user's own text, which whoever shows it must escape.
};

// Empty after a success.
using MaybeError = std::optional<Error>;

// A value, or why there is none.
template <typename Value>
class [[nodiscard]] Result {
 public:
  // NOLINTBEGIN(google-explicit-constructor): a function returns either as it is.
  Result(Value value) : outcome_(std::move(value)) {}
  Result(Error error) : outcome_(std::move(error)) {}
  // NOLINTEND(google-explicit-constructor)

  bool ok() const { return outcome_.index() == 0; }
  // These need ok().
  const Value& operator*() const { return *std::get_if<0>(&outcome_); }
  const Value* operator->() const { return std::get_if<0>(&outcome_); }
  // This needs !ok().
  const Error& error() const { return *std::get_if<1>(&outcome_); }

 private:
  std::variant<Value, Error> outcome_;
};

// `when` ends the message, as in " at tick 4".
inline Error CharacterNotFound(uint64_t character, const std::string& when = "") {
  return {Reason::kCharacterNotFound, "character",
          "there is no character " + std::to_string(character) + when};
}

inline Error CharacterExists(uint64_t character) {
  return {Reason::kCharacterExists, "character",
          "character " + std::to_string(character) + " has already been spawned"};
}

}  // namespace posewire
