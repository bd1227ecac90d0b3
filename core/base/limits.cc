#include "core/base/limits.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "core/base/status.h"

namespace posewire {

absl::Status PastLimit(const LimitName& limit, uint64_t most, std::string_view field,
                       std::string_view what) {
  const std::string name(limit.name);
  v1::Error error = ToError(Failure(
      limit.reason, field, absl::StrCat(std::string(what), "; the limit ", name, " is ", most)));
  error.set_limit(name);
  return FromError(error);
}

}  // namespace posewire
