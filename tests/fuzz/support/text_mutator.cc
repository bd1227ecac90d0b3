#include "tests/fuzz/support/text_mutator.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"

namespace posewire::fuzz {
namespace {

bool InWord(char c) { return absl::ascii_isalnum(c) || c == '_' || c == '.'; }

// These give views into `text`. A word is a name, a number, or any one other character.
std::string_view WordAt(std::string_view text, size_t at) {
  if (at == text.size() || !InWord(text[at])) return text.substr(at, 1);
  while (at > 0 && InWord(text[at - 1])) --at;
  return {text.begin() + at, std::find_if_not(text.begin() + at, text.end(), InWord)};
}

std::string_view LineAt(std::string_view text, size_t at) {
  const size_t start = text.substr(0, at).rfind('\n') + 1;
  return text.substr(start, std::min(text.find('\n', at), text.size()) - start + 1);
}

// From a word up to the comma or the closing bracket that ends its item.
std::string_view PhraseAt(std::string_view text, size_t at) {
  const std::string_view rest(WordAt(text, at).begin(), text.end());
  int depth = 0;
  return {rest.begin(), std::ranges::find_if(rest, [&](char c) {
            if (c == '(' || c == '[' || c == '{') ++depth;
            if (c == ')' || c == ']' || c == '}') --depth;
            return depth < 0 || (depth == 0 && (c == ',' || c == '\n'));
          })};
}

}  // namespace

void TextMutator::Learn(const std::string& text) {
  if (!texts_.Add(text)) return;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view word = WordAt(rest, 0);
    if (!absl::ascii_isdigit(word[0])) words_.Add(word);
    rest.remove_prefix(word.size());
  }
}

const std::string& TextMutator::AnyWord(Dice& dice) const {
  return words_[dice.Int(0, words_.size() - 1)];
}

void TextMutator::Mutate(std::string& text, Dice& dice) const {
  if (dice.Chance(0.2)) {
    dice.ChangeBytes(text);
    return;
  }
  const auto part_at = dice.Pick({WordAt, WordAt, PhraseAt, PhraseAt, LineAt});
  const std::string_view old = part_at(text, dice.Index(text.size() + 1));
  const std::string& donor = texts_[dice.Int(0, texts_.size() - 1)];
  std::string fresh;
  switch (dice.Int(0, 6)) {
    case 0:
      break;
    case 1:
      fresh = AnyWord(dice);
      break;
    case 2:
      fresh = AnyWord(dice) + std::string(old);
      break;
    case 3:
      fresh =
          absl::StrFormat("%.17g", dice.NumberFor(std::strtod(std::string(old).c_str(), nullptr)));
      break;
    case 4:
      for (int i = dice.Pick({2, 2, 2, 3, 70}); i > 0; --i) fresh += old.substr(0, 400);
      break;
    default:
      fresh = part_at(donor, dice.Index(donor.size() + 1));
  }
  text.replace(old.data() - text.data(), old.size(), fresh);
}

}  // namespace posewire::fuzz
