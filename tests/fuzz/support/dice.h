// The choices behind a mutation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "tests/support/random.h"

namespace posewire::fuzz {

class Dice : public test::Random {
 public:
  // As LLVMFuzzerMutate, which also draws on the values that the code has compared.
  using ByteMutator = size_t (*)(uint8_t* data, size_t size, size_t capacity);

  explicit Dice(uint64_t seed, ByteMutator mutator = nullptr) : Random(seed), mutator_(mutator) {}

  // Below `count`, which is not 0.
  size_t Index(size_t count) { return Bits() % count; }

  // Near `old`, or at the edge of some range.
  double NumberFor(double old);
  int64_t IntegerFor(int64_t old);

  // With no regard to their meaning.
  void ChangeBytes(std::string& bytes);

  // One of the 32-bit words that they may hold, as a float or an integer.
  void ChangeWord(std::string& bytes);

 private:
  ByteMutator mutator_;
};

}  // namespace posewire::fuzz
