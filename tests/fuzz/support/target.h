// What a fuzz target gives its two drivers: libFuzzer, and the short test.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tests/fuzz/support/dice.h"

namespace posewire::fuzz {

class Target {
 public:
  virtual ~Target() = default;

  // Sound inputs, the same at every call.
  virtual std::vector<std::string> Seeds() = 0;

  // A changed input. The one given may be any bytes.
  virtual std::string Mutate(std::string input, Dice& dice) = 0;

  // Whether the code under test accepts the input. Throws if it breaks a promise on the way.
  virtual bool Run(const std::string& input) = 0;

  // How many mutations the short test has time for.
  virtual int quick_runs() const = 0;

  // An input as people read it, and as `regressions/` holds it; and back.
  virtual std::string ToText(const std::string& input) const { return input; }
  virtual std::string FromText(const std::string& text) const { return text; }
};

// Each target's folder defines this.
std::unique_ptr<Target> MakeTarget();

}  // namespace posewire::fuzz
