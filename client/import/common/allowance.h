// Holds the process that reads assets to processor time and memory in proportion to its files. In
// any other process these calls do nothing.
#pragma once

#include <csignal>
#include <cstddef>

namespace posewire {

// Its value multiplies both allowances.
inline constexpr const char* kAllowanceVariable = "POSEWIRE_IMPORT_ALLOWANCE";

// How the process ends once it has used up either.
inline constexpr int kOutOfTimeSignal = SIGPROF;
inline constexpr int kOutOfMemoryStatus = 90;

// Makes this the process that reads assets.
void EnforceAllowance();

// Starts the time afresh, for the next asset.
void RenewAllowance();

// Adds time and memory for a file that is about to be read.
void AllowFor(size_t file_bytes);

// Stops the clock, once the readers have finished.
void EndAllowance();

}  // namespace posewire
