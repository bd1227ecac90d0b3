#include "core/base/status.h"

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "core/base/utf8.h"

namespace posewire {
namespace {

constexpr char kErrorPayload[] = "type.googleapis.com/posewire.v1.Error";

absl::StatusCode CodeNamed(const std::string& name) {
  for (int number = 1; number <= static_cast<int>(absl::StatusCode::kUnauthenticated); ++number) {
    const auto code = static_cast<absl::StatusCode>(number);
    if (absl::StatusCodeToString(code) == name) return code;
  }
  return absl::StatusCode::kUnknown;
}

template <typename Fault>
void MendText(Fault& fault) {
  fault.set_field(ValidUtf8(fault.field()));
  fault.set_message(ValidUtf8(fault.message()));
}

}  // namespace

absl::Status Failure(Reason reason, std::string_view field, std::string_view message) {
#define POSEWIRE_REASON(enumerator, text, code) absl::StatusCode::code,
  static constexpr std::array kCodes = {POSEWIRE_REASONS(POSEWIRE_REASON)};
#undef POSEWIRE_REASON
  return Failure(kCodes[static_cast<size_t>(reason)], reason, field, message);
}

absl::Status Failure(absl::StatusCode code, Reason reason, std::string_view field,
                     std::string_view message) {
  v1::Error error;
  error.set_code(absl::StatusCodeToString(code));
  error.set_reason(ReasonText(reason));
  error.set_field(std::string(field));
  error.set_message(std::string(message));
  return FromError(error);
}

absl::Status InvalidField(std::string_view field, std::string_view message) {
  return Failure(Reason::kInvalidField, field, message);
}

absl::Status Within(std::string_view parent, const absl::Status& status) {
  if (status.ok()) return status;
  v1::Error error = ToError(status);
  error.set_field(JoinPath(parent, error.field()));
  return FromError(error);
}

v1::Error ToError(const absl::Status& status) {
  v1::Error error;
  const auto payload = status.GetPayload(kErrorPayload);
  if (payload && error.ParseFromString(std::string(*payload))) return error;
  error.set_code(absl::StatusCodeToString(status.code()));
  error.set_reason(error.code());
  error.set_message(ValidUtf8(std::string(status.message())));
  return error;
}

absl::Status FromError(const v1::Error& error) {
  // One byte that is not UTF-8 would make the whole payload unreadable.
  v1::Error mended = error;
  MendText(mended);
  for (v1::Problem& problem : *mended.mutable_problems()) MendText(problem);
  absl::Status status(CodeNamed(mended.code()), mended.field().empty()
                                                    ? mended.message()
                                                    : mended.field() + ": " + mended.message());
  status.SetPayload(kErrorPayload, absl::Cord(mended.SerializeAsString()));
  return status;
}

std::string JoinPath(std::string_view parent, std::string_view child) {
  std::string path(parent);
  if (!parent.empty() && !child.empty()) path += '.';
  return path.append(child);
}

std::string ItemPath(std::string_view list, size_t index) {
  return absl::StrCat(std::string(list), "[", index, "]");
}

}  // namespace posewire
