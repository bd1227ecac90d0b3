// Numbers that only need to differ.
#pragma once

#include <cstdint>
#include <random>

namespace posewire {

// Never 0. Revisions are random, because a store that has lost its data would count
// through values that servers still remember.
inline uint64_t RandomStamp() {
  std::random_device random;
  return std::uniform_int_distribution<uint64_t>(1, INT64_MAX)(random);
}

}  // namespace posewire
