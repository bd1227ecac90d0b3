#include "core/runtime/nodes/fade_stack.h"

#include <algorithm>
#include <utility>

#include "core/runtime/base/text.h"

namespace posewire {

bool FadeStack::IsShowing(const Character& character, int child) const {
  const Layers layers = Read(character);
  return std::any_of(layers.begin(), layers.end(),
                     [&](const Layer& l) { return l.child == child; });
}

void FadeStack::FadeTo(Character& character, int child, Time duration, Easing easing) const {
  Layers layers = Read(character);
  // Only Freeze() leaves the stack empty above a still pose.
  if (IsFrozen(character) && character.Get(Rank(layers[0].child)) == 0) layers.clear();
  const double weight = Withdraw(character, layers, child);
  int rank = 0;
  for (const Layer& layer : layers) {
    if (layer.child != child) character.Set(Rank(layer.child), ++rank);
  }
  character.Set(Rank(child), rank + 1);
  SetFade(character, child, duration > 0 ? weight : 1, duration, easing);
  character.Set(time_in_current_, 0);
}

void FadeStack::Freeze(Character& character, CaptureHandle pose) const {
  for (const Layer& layer : Read(character)) Remove(character, layer.child);
  character.captures[frozen_.index] = std::move(pose);
}

void FadeStack::Advance(Character& character, Time dt) const {
  const Layers layers = Read(character);
  bool covered = false;
  for (size_t i = layers.size(); i-- > 0;) {
    const int child = layers[i].child;
    if (covered) {
      Remove(character, child);
      continue;
    }
    const Fade& fade = fades_[child];
    character.Set(fade.elapsed,
                  std::min(character.Get(fade.elapsed) + dt, character.Get(fade.duration)));
    covered = AlphaOf(character, child) >= 1 || (i == 0 && !IsFrozen(character));
    if (!covered) continue;
    SetFade(character, child, 1, 0, Easing::kDefault);
    character.Set(Rank(child), 1);
    character.captures[frozen_.index] = nullptr;
  }
}

void FadeStack::Settle(Character& character, Time dt) const {
  character.Set(time_in_current_,
                std::min(character.Get(time_in_current_) + dt, static_cast<Time>(kLargestCount)));
}

void FadeStack::Weigh(UpdateContext& context) const {
  const Layers layers = Read(context.character());
  context.ClearChildWeights();
  double uncovered = 1;
  for (size_t i = layers.size(); i-- > 0;) {
    context.SetChildWeight(layers[i].child, uncovered * layers[i].alpha);
    uncovered *= 1 - layers[i].alpha;
    if (i + 1 == layers.size()) context.SetLeadingChild(layers[i].child);
  }
}

PoseId FadeStack::Emit(Emitter& emitter) const {
  PoseId pose = emitter.Captured(frozen_);
  for (const Layer& layer : Read(emitter.character())) {
    pose = emitter.Blend(pose, emitter.Child(layer.child), layer.alpha);
  }
  return pose;
}

void FadeStack::Describe(const Character& character, Description& description) const {
  description.Add("time", NumberText(ToSeconds(TimeInCurrent(character))));
  if (IsFrozen(character)) description.Add("over", "a frozen pose");
  for (const Layer& layer : Read(character)) {
    const Fade& fade = fades_[layer.child];
    if (character.Get(fade.duration) == 0) continue;
    description.AddToChild(layer.child, "fade",
                           NumberText(ToSeconds(character.Get(fade.elapsed))) + " of " +
                               NumberText(ToSeconds(character.Get(fade.duration))) + " s");
  }
}

FadeStack::Layers FadeStack::Read(const Character& character) const {
  Layers layers;
  for (int child = 0; child < static_cast<int>(fades_.size()); ++child) {
    const int rank = character.Get(Rank(child));
    if (rank == 0) continue;
    layers.push_back({child, AlphaOf(character, child)});
    for (size_t i = layers.size() - 1; i > 0 && character.Get(Rank(layers[i - 1].child)) > rank;
         --i) {
      std::swap(layers[i - 1], layers[i]);
    }
  }
  if (layers.empty()) layers.push_back({});
  if (!IsFrozen(character)) layers[0].alpha = 1;
  return layers;
}

double FadeStack::AlphaOf(const Character& character, int child) const {
  const Fade& fade = fades_[child];
  const Time duration = character.Get(fade.duration);
  if (duration == 0) return character.Get(fade.from);
  if (character.Get(fade.elapsed) >= duration) return 1;
  const double progress = Eased(static_cast<Easing>(character.Get(fade.easing)),
                                Ratio(character.Get(fade.elapsed), duration));
  return ClampWeight(Lerp(character.Get(fade.from), 1, progress));
}

void FadeStack::SetFade(Character& character, int child, double from, Time duration,
                        Easing easing) const {
  const Fade& fade = fades_[child];
  character.Set(fade.from, from);
  character.Set(fade.elapsed, 0);
  character.Set(fade.duration, duration);
  character.Set(fade.easing, static_cast<int>(easing));
}

void FadeStack::Remove(Character& character, int child) const {
  character.Set(Rank(child), 0);
  SetFade(character, child, 1, 0, Easing::kDefault);
}

double FadeStack::Withdraw(Character& character, const Layers& layers, int child) const {
  SmallVector<double, 8> weights;
  while (weights.size() < layers.size()) weights.push_back(0);
  double below = 1;
  std::optional<double> withdrawn;
  for (size_t i = layers.size(); i-- > 0;) {
    weights[i] = below * layers[i].alpha;
    below *= 1 - layers[i].alpha;
    if (layers[i].child == child) withdrawn = weights[i];
  }
  if (!withdrawn) return 0;
  // `below` is now the frozen pose's weight.
  for (size_t i = 0; i < layers.size(); ++i) {
    if (layers[i].child == child) continue;
    below += weights[i];
    SetFade(character, layers[i].child, below > 0 ? weights[i] / below : 1, 0, Easing::kDefault);
  }
  return *withdrawn;
}

}  // namespace posewire
