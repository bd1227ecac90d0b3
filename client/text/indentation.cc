#include "client/text/indentation.h"

#include "absl/strings/str_split.h"

namespace posewire::text {

Indentation IndentationOf(std::string_view text) {
  bool tabs = false;
  bool spaces = false;
  bool first = true;
  for (const absl::string_view line :
       absl::StrSplit(absl::string_view(text.data(), text.size()), '\n')) {
    const size_t content = line.find_first_not_of(" \t");
    if (content == absl::string_view::npos || line[content] == '#') continue;
    if (first && (line[content] == '{' || line[content] == '[')) break;
    first = false;
    tabs |= line.find('\t') < content;
    spaces |= line.find(' ') < content;
  }
  if (!tabs) return Indentation::kSpaces;
  return spaces ? Indentation::kMixed : Indentation::kTabs;
}

std::string ExpandLeadingTabs(std::string_view text) {
  std::string expanded;
  bool leading = true;
  for (const char c : text) {
    if (leading && c == '\t') {
      expanded += "  ";
    } else {
      expanded += c;
      leading = c == '\n';
    }
  }
  return expanded;
}

}  // namespace posewire::text
