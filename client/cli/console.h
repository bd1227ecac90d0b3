// Standard output for results, standard error for all else, and the signals that cut work short.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "absl/status/status.h"
#include "client/text/json.h"
#include "client/text/source_map.h"

namespace posewire::cli {

// To standard output. Print adds nothing; the other two end the line.
void Print(std::string_view text);
void PrintLine(std::string_view line);
void PrintJson(const text::Json& json);

// Fails if any output could not be written.
absl::Status FlushOutput();

// A line to standard error.
void Tell(std::string_view line);
void Tell(std::span<const text::Diagnostic> diagnostics);

// Shows how far some work has come, at a terminal only and once the program has run for a moment.
// The line goes when anything else is written.
void ShowProgress(std::string_view work, uint64_t done, uint64_t total);

// From now on, the first SIGINT, SIGTERM or SIGHUP only makes KeepGoing() fail, so that the command
// can tidy up. A second ends the program at once.
void DeferInterrupts();

// Fails after such a signal, or once output cannot be written. Long loops call it.
absl::Status KeepGoing();

// Ends the program by the signal that was deferred, if there was one.
void RaiseDeferredInterrupt();

}  // namespace posewire::cli
