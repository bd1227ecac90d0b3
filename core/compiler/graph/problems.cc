#include "core/compiler/graph/problems.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/base/messages.h"

namespace posewire {
namespace {

// Keeps an error small enough for gRPC's trailing metadata.
constexpr size_t kMostProblems = 40;

}  // namespace

void Problems::Fail(std::string_view field, std::string_view message) {
  if (problems_.size() > kMostProblems) return;
  v1::Problem& problem = problems_.emplace_back();
  if (problems_.size() > kMostProblems) {
    problem.set_message("there are more problems; mend these first");
    return;
  }
  problem.set_field(std::string(field));
  problem.set_message(std::string(message));
}

bool Problems::Check(const absl::Status& status, std::string_view field) {
  if (status.ok()) return true;
  const v1::Error error = ToError(status);
  Fail(JoinPath(field, error.field()), error.message());
  return false;
}

bool Problems::CheckCount(std::string_view field, size_t count, size_t most) {
  if (count > most) Fail(field, absl::StrCat("may have at most ", most, " items, but has ", count));
  return count <= most;
}

bool Problems::Declare(std::string_view field, std::string_view noun, const std::string& name,
                       NameTable& names) {
  if (name.empty()) {
    Fail(field, "is required");
    return false;
  }
  if (names.Add(name)) return true;
  Fail(field, "there is already a " + std::string(noun) + " " + Quoted(name));
  return false;
}

std::optional<int> Problems::Find(std::string_view field, std::string_view noun,
                                  const std::string& name, const NameTable& names) {
  const std::optional<int> index = FindName(names, name);
  if (!index && problems_.size() <= kMostProblems) {
    Fail(field, name.empty() ? "is required" : UnknownName(noun, name, names.names()));
  }
  return index;
}

Time Problems::Duration(std::string_view field, double seconds) {
  return Check(CheckRange(field, seconds, 0, kLongestSeconds)) ? FromSeconds(seconds) : 0;
}

Time Problems::ClipTime(std::string_view field, double seconds, Time length) {
  const Time time = Duration(field, seconds);
  if (time <= length + kSecond / 1000) return std::min(time, length);
  Fail(field, absl::StrCat(NumberText(seconds), " s is past the end of the clip, which lasts ",
                           NumberText(ToSeconds(length)), " s"));
  return 0;
}

absl::Status Problems::ToStatus() const {
  v1::Error error = ToError(
      Failure(Reason::kInvalidGraph, problems_.front().field(), problems_.front().message()));
  if (problems_.size() > 1) {
    absl::StrAppend(error.mutable_message(), " (and ", problems_.size() - 1, " more)");
  }
  error.mutable_problems()->Assign(problems_.begin(), problems_.end());
  return FromError(error);
}

}  // namespace posewire
