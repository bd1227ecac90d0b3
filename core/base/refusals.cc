#include "core/base/refusals.h"

#include <string>

#include "absl/strings/str_replace.h"
#include "core/base/status.h"

namespace posewire {

absl::Status RefuseName(std::string_view field, std::string_view noun, std::string_view name,
                        const NameTable& table) {
  return Failure(Reason::kUnknownName, field, UnknownName(noun, name, table.names()));
}

absl::Status ToStatus(const Error& error) {
  return Failure(error.reason, error.field,
                 absl::StrReplaceAll(error.message, {{"{}", Quoted(error.name)}}));
}

}  // namespace posewire
