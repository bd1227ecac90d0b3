#include "client/cli/options.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "client/cli/command.h"
#include "client/text/scalars.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire::cli {

void StoreValue(const std::string& name, const std::string& written, double& target) {
  const absl::StatusOr<double> number = text::ParseDouble(written);
  if (!number.ok()) {
    const std::string message(number.status().message());
    // NaN and infinity are refused as they are in a file. Other text is wrong usage.
    if (absl::SimpleAtod(written, &target)) throw CommandFailure(InvalidField(name, message));
    throw CLI::ValidationError(message);
  }
  target = *number;
}

void StoreValue(const std::string& /*name*/, const std::string& written, uint64_t& target) {
  const absl::StatusOr<uint64_t> number = text::ParseUnsigned(written, UINT64_MAX);
  if (!number.ok()) throw CLI::ValidationError(std::string(number.status().message()));
  target = *number;
}

void StoreValue(const std::string& /*name*/, const std::string& written, std::string& target) {
  // As from a shell variable that was never set.
  if (written.empty()) throw CLI::ValidationError("the value is empty");
  target = written;
}

void StoreValue(const std::string& name, const std::string& written,
                std::filesystem::path& target) {
  std::string path;
  StoreValue(name, written, path);
  target = std::move(path);
}

CLI::Option* AddFlag(CLI::App& command, const std::string& name, bool& target,
                     const std::string& help) {
  return command.add_flag(name, target, help)->disable_flag_override();
}

void AddJsonFlag(CLI::App& command, bool& json) {
  AddFlag(command, "--json", json, "Print JSON, for programs");
}

std::function<std::string(const std::string&)> OneOf(std::vector<std::string> choices) {
  return [choices = std::move(choices)](const std::string& value) {
    return std::ranges::count(choices, value) > 0 ? "" : UnknownName("choice", value, choices);
  };
}

}  // namespace posewire::cli
