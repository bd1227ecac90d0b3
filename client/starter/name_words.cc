#include "client/starter/name_words.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "core/base/names.h"
#include "core/compiler/rig/name_parts.h"

namespace posewire {

NameWords::NameWords(std::string_view name) {
  for (const std::string_view word : SplitWords(BareBoneName(name.substr(name.rfind('|') + 1)))) {
    words_.push_back(absl::AsciiStrToLower(std::string(word)));
  }
}

bool NameWords::HasAny(std::initializer_list<std::string_view> words) const {
  return std::ranges::find_first_of(words_, words) != words_.end();
}

}  // namespace posewire
