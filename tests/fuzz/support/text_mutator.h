// Changes text by whole words, lines and phrases, so that much of it still parses.
#pragma once

#include <string>

#include "core/base/names.h"
#include "tests/fuzz/support/dice.h"

namespace posewire::fuzz {

class TextMutator {
 public:
  // Adds a text to take words and phrases from. Needed before Mutate().
  void Learn(const std::string& text);

  void Mutate(std::string& text, Dice& dice) const;

  const std::string& AnyWord(Dice& dice) const;

 private:
  NameTable texts_;
  NameTable words_;
};

}  // namespace posewire::fuzz
