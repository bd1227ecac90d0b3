// Limits that suit the machine or container that a server runs in.
#pragma once

#include <cstdint>
#include <filesystem>

#include "engine/limits/limits.h"

namespace posewire {

// The machine's memory, or the least that a control group of this process allows. `root` holds
// `proc` and `sys`.
uint64_t MemoryAtHand(const std::filesystem::path& root = "/");

// Fills in those of the limits on memory, and `connections`, that are 0.
void FitLimitsToMemory(uint64_t memory_at_hand, Limits& limits);

// Lets the process open as many descriptors as its hard limit allows.
void RaiseDescriptorLimit();

// How many of the process's descriptors clients may take, under its limit as that now stands. The
// rest are for the store, recordings and other replicas.
uint64_t DescriptorsForConnections();

}  // namespace posewire
