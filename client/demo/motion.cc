#include "client/demo/motion.h"

#include <span>

#include "core/runtime/math/portable.h"

namespace posewire::demo {
namespace {

double SlopeBetween(const Key& a, const Key& b) { return (b.value - a.value) / (b.time - a.time); }

// The harmonic mean of the slopes on either side, which keeps a Hermite spline monotonic.
double SlopeAt(std::span<const Key> keys, size_t i) {
  if (i == 0 || i + 1 == keys.size()) return 0;
  const double before = SlopeBetween(keys[i - 1], keys[i]);
  const double after = SlopeBetween(keys[i], keys[i + 1]);
  return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

}  // namespace

double Through(double time, std::initializer_list<Key> keys) {
  const std::span<const Key> list(keys);
  if (time <= list.front().time) return list.front().value;
  if (time >= list.back().time) return list.back().value;
  size_t i = 0;
  while (list[i + 1].time < time) ++i;
  const double span = list[i + 1].time - list[i].time;
  const double s = (time - list[i].time) / span;
  return Lerp(list[i].value, list[i + 1].value, s * s * (3 - 2 * s)) +
         span * s * (1 - s) * (SlopeAt(list, i) * (1 - s) - SlopeAt(list, i + 1) * s);
}

double Wave(double turns) { return Cos(2 * kPi * turns); }

}  // namespace posewire::demo
