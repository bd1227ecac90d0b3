// The core has no clock of its own. A host that wants timings passes one in.
#pragma once

#include <cstdint>

namespace posewire {

// Monotonic, in nanoseconds.
using NanoClock = int64_t (*)();

}  // namespace posewire
