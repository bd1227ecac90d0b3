#include "core/runtime/graph/clock_driver.h"

#include <algorithm>

#include "core/runtime/graph/step_scratch.h"

namespace posewire {

std::pair<Time, Time> InverseCurve::TimesOf(double value) const {
  value = std::clamp(value * sign, keys.front().value, keys.back().value);
  const auto [first, end] = std::ranges::equal_range(keys, value, {}, &Key::value);
  if (first != end) return {first->time, end[-1].time};
  const Key& before = first[-1];
  const Time time = before.time + Scaled(first->time - before.time,
                                         (value - before.value) / (first->value - before.value));
  return {time, time};
}

void ClockDriver::Drive(Character& character, Time dt, PlayerStep& step) const {
  const bool continues = character.Get(ran);
  character.Set(ran, step.running);
  if (!step.running) return;

  const CompiledGraph& graph = *character.graph;
  const ClipPlayer& clock = graph.players[player];
  const double given = character.Get(value);
  step.start = clock.Position(character);
  Time wanted = 0;
  if (curve) {
    const auto [first, last] =
        curve->TimesOf(curve->is_distance ? given / character.Get(graph.scale) : given);
    if (!continues) step.start = std::clamp(step.start, first, last);
    wanted = std::clamp(step.start + Scaled(dt, character.Get(clock.rate)), first, last);
  } else {
    wanted = clock.PositionAt(FromSeconds(given));
    if (!continues) step.start = wanted;
  }

  step.advance = wanted - step.start;
  if (clock.loop && clock.length > 0) {
    // The shorter way round.
    step.advance = Wrapped(step.advance + clock.length / 2, clock.length) - clock.length / 2;
  }
  character.Set(clock.rate,
                dt > 0 ? Clamped(Ratio(step.advance, dt), -kFastestRate, kFastestRate) : 0);
}

}  // namespace posewire
