#include "core/base/refusals.h"

#include <array>
#include <string>

#include "absl/strings/str_replace.h"
#include "core/base/status.h"

namespace posewire {

absl::Status RefuseName(std::string_view field, std::string_view noun, std::string_view name,
                        const NameTable& table) {
  return Failure(absl::StatusCode::kInvalidArgument, "UNKNOWN_NAME", field,
                 UnknownName(noun, name, table.names()));
}

absl::Status ToStatus(const Error& error) {
#define POSEWIRE_REASON(enumerator, text, code) std::pair{absl::StatusCode::code, text},
  constexpr std::array kReasons = {POSEWIRE_RUNTIME_REASONS(POSEWIRE_REASON)};
#undef POSEWIRE_REASON
  const auto& [code, reason] = kReasons[static_cast<size_t>(error.reason)];
  return Failure(code, reason, error.field,
                 absl::StrReplaceAll(error.message, {{"{}", Quoted(error.name)}}));
}

}  // namespace posewire
