#include "tests/core/reference/naive_fades.h"

#include <algorithm>

namespace posewire::naive {

double Ramp::value() const {
  if (arrived()) return to;
  const double s = Ratio(elapsed, duration);
  if (easing == v1::EASING_EASE_IN) return Lerp(from, to, s * s);
  if (easing == v1::EASING_EASE_OUT) return Lerp(from, to, 1 - (1 - s) * (1 - s));
  return Lerp(from, to, easing == v1::EASING_EASE_IN_OUT ? 3 * s * s - 2 * s * s * s : s);
}

double Play::Weight() const {
  if (!playing()) return 0;
  double weight = stop ? stop->value() : 1;
  if (montage->blend_in() > 0) weight = std::min(weight, ToSeconds(elapsed) / montage->blend_in());
  if (montage->blend_out() > 0) {
    weight = std::min(weight, ToSeconds(length - time) / montage->blend_out());
  }
  return weight;
}

void Play::Advance(Time dt) {
  time += Scaled(dt, rate);
  elapsed += dt;
  if (stop) stop->elapsed += dt;
}

void Play::Stop(Time duration, Time head_start) {
  if (stop && stop->duration - stop->elapsed <= duration - head_start) return;
  stop = Ramp{Weight(), 0, duration, head_start};
}

void MaskFade::Command(double target, Time duration) {
  weight = {value(), target, duration};
  pending = true;
}

void MaskFade::Advance(Time dt, bool can_blend_in, bool can_blend_out) {
  if (weight.to > weight.from ? can_blend_in : can_blend_out) pending = false;
  if (!pending) weight.elapsed += dt;
}

void MaskFade::Follow(double target, bool can_blend_in, bool can_blend_out) {
  if (target > value() ? can_blend_in : can_blend_out) weight = {target, target};
}

double FadeStack::Weight(int state) const {
  double weight = 0;
  for (const Layer& layer : layers_) {
    weight = Lerp(weight, layer.state == state ? 1 : 0, layer.alpha.value());
  }
  return weight;
}

bool FadeStack::IsShowing(int state) const {
  return std::ranges::count(layers_, state, &Layer::state) != 0;
}

void FadeStack::FadeIn(int state, Time duration, v1::Easing easing) {
  const double present = Weight(state);
  if (IsShowing(state)) {
    // The others keep their proportions: each holds its share of those up to it.
    std::vector<Layer> others;
    double sum = 0;
    for (const Layer& layer : layers_) {
      const double weight = Weight(layer.state);
      if (layer.state == state) continue;
      sum += weight;
      const double share = sum > 0 ? weight / sum : 1;
      others.push_back({layer.state, {share, share}, layer.frozen});
    }
    layers_ = others;
  }
  layers_.push_back({state, {layers_.empty() ? 1 : present, 1, duration, 0, easing}, {}});
}

void FadeStack::Advance(Time dt) {
  size_t lowest_shown = 0;
  for (size_t i = 0; i < layers_.size(); ++i) {
    layers_[i].alpha.elapsed += dt;
    if (layers_[i].alpha.value() == 1) lowest_shown = i;
  }
  layers_.erase(layers_.begin(), layers_.begin() + lowest_shown);
}

}  // namespace posewire::naive
