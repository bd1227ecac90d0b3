#include "client/cli/command.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "client/cli/console.h"
#include "client/text/scalars.h"
#include "client/text/source_map.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire::cli {
namespace {

constexpr std::string_view kWrongUsageReason = "WRONG_USAGE";
constexpr std::string_view kAlreadyReportedReason = "ALREADY_REPORTED";
constexpr std::string_view kFoundDifferenceReason = "FOUND_DIFFERENCE";

}  // namespace

std::vector<std::string> Arguments::Texts(const std::string& flag) const {
  const auto found = values_.find(flag);
  return found == values_.end() ? std::vector<std::string>() : found->second;
}

std::vector<std::filesystem::path> Arguments::Paths(const std::string& flag) const {
  const std::vector<std::string> texts = Texts(flag);
  return {texts.begin(), texts.end()};
}

std::vector<double> Arguments::Numbers(const std::string& flag) const {
  std::vector<double> numbers;
  for (const std::string& value : Texts(flag)) numbers.push_back(*text::ParseDouble(value));
  return numbers;
}

std::vector<uint64_t> Arguments::Wholes(const std::string& flag) const {
  std::vector<uint64_t> numbers;
  for (const std::string& value : Texts(flag)) {
    numbers.push_back(*text::ParseUnsigned(value, UINT64_MAX));
  }
  return numbers;
}

std::string Arguments::Text(const std::string& flag) const {
  return Has(flag) ? Texts(flag).front() : "";
}

std::optional<double> Arguments::Number(const std::string& flag) const {
  return Has(flag) ? std::optional(Numbers(flag).front()) : std::nullopt;
}

std::optional<uint64_t> Arguments::Whole(const std::string& flag) const {
  return Has(flag) ? std::optional(Wholes(flag).front()) : std::nullopt;
}

Flag JsonFlag() { return {.name = "--json", .help = "Print JSON, for programs"}; }

absl::Status CheckValue(const Flag& flag, const std::string& value) {
  // As from a shell variable that was never set.
  if (value.empty()) return WrongUsage(flag.name + " is empty");
  if (const absl::Status status = flag.check ? flag.check(value) : absl::OkStatus(); !status.ok()) {
    return WrongUsage(flag.name + ": " + std::string(status.message()));
  }
  if (!flag.choices.empty() && std::ranges::count(flag.choices, value) == 0) {
    return WrongUsage(flag.name + ": " + UnknownName("choice", value, flag.choices));
  }
  absl::Status status;
  if (flag.type == Flag::Type::kNumber) status = text::ParseDouble(value).status();
  if (flag.type == Flag::Type::kWhole) status = text::ParseUnsigned(value, UINT64_MAX).status();
  if (status.ok()) return status;
  // NaN and infinity are refused as they are in a file. Other text is no number at all.
  const std::string message(status.message());
  double number = 0;
  return flag.type == Flag::Type::kNumber && absl::SimpleAtod(value, &number)
             ? InvalidField(flag.name, message)
             : WrongUsage(flag.name + ": " + message);
}

absl::Status WrongUsage(std::string_view message) {
  return Failure(absl::StatusCode::kInvalidArgument, kWrongUsageReason, "", message);
}

absl::Status AlreadyReported() {
  return Failure(absl::StatusCode::kUnknown, kAlreadyReportedReason, "", "");
}

absl::Status FoundDifference() {
  return Failure(absl::StatusCode::kUnknown, kFoundDifferenceReason, "", "");
}

int Conclude(const absl::Status& status) {
  if (status.ok()) return 0;
  const std::string reason = ToError(status).reason();
  if (reason == kFoundDifferenceReason) return 3;
  if (reason != kAlreadyReportedReason) {
    // The lines about a file start with their places, as editors expect.
    Tell((reason == text::kInvalidFileReason ? "" : "posewire: ") + std::string(status.message()));
  }
  return reason == kWrongUsageReason ? 2 : 1;
}

}  // namespace posewire::cli
