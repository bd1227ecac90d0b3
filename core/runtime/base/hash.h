// 64-bit hashes whose values are the same on every platform and in every release.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace posewire {

uint64_t HashText(std::string_view text, uint64_t seed = 0);
uint64_t HashInteger(uint64_t integer, uint64_t seed);
uint64_t HashNumber(double number, uint64_t seed);
uint64_t HashFloats(std::span<const float> floats, uint64_t seed);

}  // namespace posewire
