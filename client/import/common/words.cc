#include "client/import/common/words.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

namespace posewire {

std::string_view TakeWord(std::string_view& text) {
  const auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  const char* const end = text.data() + text.size();
  const char* first = text.data();
  while (first != end && is_space(*first)) ++first;
  const char* last = first;
  while (last != end && !is_space(*last)) ++last;
  text = {last, end};
  return {first, last};
}

double ParseNumber(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  const char* const end = word.data() + word.size();
  double number = NAN;
  const char* const stop = std::from_chars(word.data(), end, number).ptr;
  if (stop == end) return std::isfinite(number) ? number : NAN;
  if (std::ranges::count(word, ',') != 1) return NAN;
  std::string with_point(word);
  std::ranges::replace(with_point, ',', '.');
  return ParseNumber(with_point);
}

}  // namespace posewire
