#include "core/compiler/nodes/fade_stack.h"

namespace posewire {

FadeStack BuildFadeStack(std::span<const std::string> names, NodeBuilder& builder) {
  const uint32_t first_rank = builder.graph().layout.values.size();
  for (const std::string& name : names) {
    builder.AddField<int>(name + ".rank", {.most = 1 << 20, .restarts = true, .essential = true});
  }
  constexpr FieldSpec kTime{.most = kLongestTime, .restarts = true};
  std::vector<FadeStack::Fade> fades;
  for (const std::string& name : names) {
    fades.push_back(
        {builder.AddField<double>(name + ".fade_from", {.initial = 1, .restarts = true}),
         builder.AddField<Time>(name + ".fade_elapsed", kTime),
         builder.AddField<Time>(name + ".fade_duration", kTime),
         builder.AddField<int>(name + ".fade_easing", {.most = v1::Easing_MAX, .restarts = true})});
  }
  return {first_rank, std::move(fades),
          builder.AddField<Time>("state_time", {.most = kLargestCount, .restarts = true}),
          builder.AddCapture("frozen")};
}

}  // namespace posewire
