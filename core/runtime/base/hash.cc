#include "core/runtime/base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>

namespace posewire {

static_assert(std::endian::native == std::endian::little,
              "Hashes and packed poses are defined on little-endian bytes.");

uint64_t HashText(std::string_view text, uint64_t seed) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

uint64_t HashInteger(uint64_t integer, uint64_t seed) {
  return XXH3_64bits_withSeed(&integer, sizeof(integer), seed);
}

uint64_t HashNumber(double number, uint64_t seed) {
  return HashInteger(std::bit_cast<uint64_t>(number), seed);
}

uint64_t HashFloats(std::span<const float> floats, uint64_t seed) {
  return XXH3_64bits_withSeed(floats.data(), floats.size_bytes(), seed);
}

}  // namespace posewire
