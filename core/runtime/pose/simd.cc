#include "core/runtime/pose/simd.h"

#include <atomic>

#include "core/runtime/pose/kernels.h"

namespace posewire {
namespace {

const std::vector<KernelSet>& Sets() {
  static const auto* const sets = new std::vector<KernelSet>(SupportedKernelSets());
  return *sets;
}

std::atomic<size_t> chosen_set = 0;

}  // namespace

std::vector<std::string> SimdNames() {
  std::vector<std::string> names;
  for (const KernelSet& set : Sets()) names.emplace_back(set.name);
  return names;
}

bool UseSimd(std::string_view name) {
  for (size_t i = 0; i < Sets().size(); ++i) {
    if (Sets()[i].name != name) continue;
    chosen_set = i;
    return true;
  }
  return false;
}

std::string CurrentSimd() { return Sets()[chosen_set].name; }

const Kernels& CurrentKernels() { return *Sets()[chosen_set].kernels; }

}  // namespace posewire
