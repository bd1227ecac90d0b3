// The failures that choose the program's exit status.
#pragma once

#include <string_view>

#include "absl/status/status.h"

namespace posewire::cli {

// A failure that ends the program with status 2.
absl::Status WrongUsage(std::string_view message);

// A failure that ends it with status 1 and no further word: the output has said it all.
absl::Status AlreadyReported();

// Ends it with status 3 and no further word: the files that were compared are sound, but differ.
absl::Status FoundDifference();

// Prints a failure on standard error, and gives the program's exit status.
int Conclude(const absl::Status& status);

}  // namespace posewire::cli
