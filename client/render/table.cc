#include "client/render/table.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"

namespace posewire {
namespace {

constexpr size_t kColumnGap = 2;

size_t CharacterCount(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

void Table::Add(std::vector<std::string> cells) {
  for (std::string& cell : cells) {
    std::ranges::replace_if(cell, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  rows_.push_back(std::move(cells));
}

std::string Table::ToString(size_t indent) const {
  std::vector<size_t> widths;
  for (const std::vector<std::string>& row : rows_) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], CharacterCount(row[i]));
  }
  std::string out;
  for (const std::vector<std::string>& row : rows_) {
    out.append(indent, ' ');
    for (size_t i = 0; i < row.size(); ++i) {
      out += row[i];
      if (i + 1 < row.size() && widths[i] > 0) {
        out.append(widths[i] - CharacterCount(row[i]) + kColumnGap, ' ');
      }
    }
    out += '\n';
  }
  return out;
}

std::string Wrap(std::string_view text, size_t width, size_t indent) {
  const std::vector<std::string> words =
      absl::StrSplit(std::string(text), absl::ByAnyChar(" \n"), absl::SkipEmpty());
  std::string out;
  size_t column = indent;
  for (const std::string& word : words) {
    if (!out.empty()) {
      const bool fits = column + 1 + CharacterCount(word) <= width;
      out += fits ? " " : '\n' + std::string(indent, ' ');
      column = fits ? column + 1 : indent;
    }
    out += word;
    column += CharacterCount(word);
  }
  return out;
}

std::string Fixed(double number, int decimals) {
  const std::string text = absl::StrFormat("%.*f", decimals, number);
  return text.find_first_not_of("-0.") == std::string::npos && text[0] == '-' ? text.substr(1)
                                                                              : text;
}

std::string Counted(uint64_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun).append(count == 1 ? "" : "s");
}

std::string ByteSize(uint64_t bytes) {
  const auto size = static_cast<double>(bytes);
  if (size < 1e3) return std::to_string(bytes) + " B";
  return size < 1e6 ? Fixed(size / 1e3, 1) + " kB" : Fixed(size / 1e6, 1) + " MB";
}

}  // namespace posewire
