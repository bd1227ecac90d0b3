// Limits that suit the machine or container that a server runs in.
#pragma once

#include <cstdint>
#include <filesystem>

#include "engine/limits/limits.h"

namespace posewire {

// The machine's memory, or the least that a control group of this process allows. `root` holds
// `proc` and `sys`.
uint64_t MemoryAtHand(const std::filesystem::path& root = "/");

// Fills in those of the two memory limits and `buffered_bytes` that are 0.
void FitLimitsToMemory(uint64_t memory_at_hand, Limits& limits);

}  // namespace posewire
