#include "core/compiler/rig/name_parts.h"

#include <array>
#include <utility>

#include "absl/strings/ascii.h"

namespace posewire {
namespace {

std::string_view OtherSide(std::string_view word) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kSides = {
      {{"l", "r"}, {"L", "R"}, {"left", "right"}, {"Left", "Right"}, {"LEFT", "RIGHT"}}};
  for (const auto& [left, right] : kSides) {
    if (word == left) return right;
    if (word == right) return left;
  }
  return word;
}

}  // namespace

std::vector<std::string_view> SplitWords(std::string_view name) {
  std::vector<std::string_view> words;
  size_t start = 0;
  for (size_t i = 0; i < name.size(); ++i) {
    if (!absl::ascii_isalpha(name[i])) continue;
    const bool after_letter = i > 0 && absl::ascii_isalpha(name[i - 1]);
    // As in `leftFoot` and `LFoot`.
    const bool capitalised = after_letter && absl::ascii_isupper(name[i]) &&
                             (absl::ascii_islower(name[i - 1]) ||
                              (i + 1 < name.size() && absl::ascii_islower(name[i + 1])));
    if (!after_letter || capitalised) {
      words.emplace_back();
      start = i;
    }
    words.back() = name.substr(start, i + 1 - start);
  }
  return words;
}

std::string WithSidesSwapped(std::string_view name) {
  std::string swapped;
  size_t done = 0;
  for (const std::string_view word : SplitWords(name)) {
    const size_t start = word.data() - name.data();
    swapped.append(name.substr(done, start - done)).append(OtherSide(word));
    done = start + word.size();
  }
  return swapped.append(name.substr(done));
}

}  // namespace posewire
