// The version of the rules by which the runtime computes.
#pragma once

#include <cstdint>

namespace posewire {

// The same inputs give the same bits within one of these.
inline constexpr uint32_t kBehaviourVersion = 2;

}  // namespace posewire
