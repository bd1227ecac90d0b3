// The choice of instruction set, which changes speed and never results. All of it is thread-safe.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace posewire {

// The names of the sets that this CPU runs, fastest first; the first is the default.
std::vector<std::string> SimdNames();

// Chooses a set for the whole process. Returns false, and changes nothing, if it is not one of
// those.
bool UseSimd(std::string_view name);

std::string CurrentSimd();

struct Kernels;
const Kernels& CurrentKernels();

}  // namespace posewire
