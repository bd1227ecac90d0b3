#include "client/starter/name_words.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "core/base/names.h"

namespace posewire {

NameWords::NameWords(std::string_view name) {
  name = BareBoneName(name.substr(name.rfind('|') + 1));
  for (size_t i = 0; i < name.size(); ++i) {
    if (!absl::ascii_isalpha(name[i])) continue;
    const bool after_letter = i > 0 && absl::ascii_isalpha(name[i - 1]);
    // As in `leftFoot` and `LFoot`.
    const bool capitalised = after_letter && absl::ascii_isupper(name[i]) &&
                             (absl::ascii_islower(name[i - 1]) ||
                              (i + 1 < name.size() && absl::ascii_islower(name[i + 1])));
    if (!after_letter || capitalised) words_.emplace_back();
    words_.back() += absl::ascii_tolower(name[i]);
  }
}

bool NameWords::HasAny(std::initializer_list<std::string_view> words) const {
  return std::ranges::find_first_of(words_, words) != words_.end();
}

}  // namespace posewire
