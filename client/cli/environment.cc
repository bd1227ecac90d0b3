#include "client/cli/environment.h"

#include <cstdlib>

#include "absl/strings/ascii.h"
#include "client/cli/exit_status.h"

namespace posewire::cli {

absl::StatusOr<std::string> Variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr) return "";
  if (!absl::StripAsciiWhitespace(value).empty()) return value;
  return WrongUsage(std::string(name) + " is empty; give it a value, or unset it");
}

absl::StatusOr<std::string> FlagOrVariable(const std::string& flag, const char* name) {
  return flag.empty() ? Variable(name) : flag;
}

}  // namespace posewire::cli
