// Seeded random values for property tests. Header only, so any test may include it.
#pragma once

#include <cstdint>
#include <iterator>
#include <random>

#include "core/runtime/math/transform.h"

namespace posewire::test {

// The standard distributions differ between libraries, so this uses the engine's bits directly.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t Bits() { return engine_(); }

  // In [low, high).
  double Real(double low, double high) {
    return low + (high - low) * static_cast<double>(Bits() >> 11) * 0x1p-53;
  }

  // In [low, high].
  int Int(int low, int high) { return low + static_cast<int>(Bits() % (high - low + 1)); }

  bool Chance(double probability) { return Real(0, 1) < probability; }

  template <typename Items>
  auto Pick(const Items& items) {
    return *std::next(std::begin(items), Int(0, static_cast<int>(std::size(items)) - 1));
  }
  template <typename Item>
  Item Pick(std::initializer_list<Item> items) {
    return Pick<std::initializer_list<Item>>(items);
  }

  Vec3 Vector(double low, double high) {
    return {Real(low, high), Real(low, high), Real(low, high)};
  }
  Vec3 Direction() { return NormalizedOr(Vector(-1, 1), {1, 0, 0}); }
  Quat Rotation() { return Normalized({Real(-1, 1), Real(-1, 1), Real(-1, 1), Real(-1, 1)}); }

 private:
  std::mt19937_64 engine_;
};

}  // namespace posewire::test
