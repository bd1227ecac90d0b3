#include "common/naming.h"

#include <algorithm>
#include <random>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "core/base/utf8.h"

namespace posewire {
namespace {

constexpr size_t kLongestName = 128;

}  // namespace

bool LooksLikeId(std::string_view text) {
  return text.size() == kIdDigits && std::ranges::all_of(text, absl::ascii_isxdigit);
}

absl::Status CheckName(std::string_view field, std::string_view name) {
  if (name.empty() || name.size() > kLongestName) {
    return InvalidField(
        field, absl::StrCat("must have 1 to ", kLongestName, " bytes, but has ", name.size()));
  }
  for (std::string_view rest = name; !rest.empty();) {
    const auto [code, size] = FirstCharacter(rest);
    if (!code) return InvalidField(field, Quoted(name) + " is not UTF-8");
    if (IsControlCharacter(*code)) {
      return InvalidField(field, Quoted(name) + " holds a control character");
    }
    rest.remove_prefix(size);
  }
  return absl::OkStatus();
}

absl::Status CheckContentName(std::string_view field, std::string_view name) {
  if (LooksLikeId(name)) {
    return InvalidField(field, Quoted(name) + " is 32 hex digits, and would be taken for an id");
  }
  return CheckName(field, name);
}

std::string MakeUpName(std::string_view prefix) {
  std::random_device random;
  return absl::StrFormat("%s-%08x%04x", std::string(prefix), random(), random() & 0xffffU);
}

}  // namespace posewire
