// SQLiteCpp's exceptions as the failures of store.h.
#pragma once

#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace posewire {

// Gives what `work` returns, or the failure for what it throws. `place` names the database.
absl::Status CatchSqliteErrors(std::string_view place, absl::FunctionRef<absl::Status()> work);

}  // namespace posewire
