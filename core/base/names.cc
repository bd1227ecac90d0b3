#include "core/base/names.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <numeric>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/base/utf8.h"

namespace posewire {
namespace {

constexpr size_t kLongestShown = 120;
constexpr size_t kCandidatesListed = 8;
// Normalising takes quadratic time in a run of combining marks.
constexpr size_t kLongestNormalized = 1024;

bool IsAscii(std::string_view name) { return std::ranges::all_of(name, absl::ascii_isascii); }

std::string Normalized(std::string_view name, utf8proc_option_t form) {
  if (name.size() > kLongestNormalized || IsAscii(name)) return std::string(name);
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()),
                                             std::ssize(name), &bytes, form);
  const std::unique_ptr<char, decltype(&std::free)> normalized(reinterpret_cast<char*>(bytes),
                                                               std::free);
  return size < 0 ? std::string(name) : std::string(normalized.get(), size);
}

// Some characters look alike or show nothing, so a difference outside ASCII is spelt out.
std::string HiddenDifference(std::string_view name, std::string_view other) {
  const auto next = [](std::string_view text) {
    return text.empty() ? Utf8Character{0, 0} : FirstCharacter(text);
  };
  while (!name.empty() && next(name).code && next(name).code == next(other).code) {
    other.remove_prefix(next(other).size);
    name.remove_prefix(next(name).size);
  }
  const auto ours = static_cast<uint32_t>(next(name).code.value_or(0));
  const auto theirs = static_cast<uint32_t>(next(other).code.value_or(0));
  if (std::max(ours, theirs) < 0x80) return "";
  const auto spelt = [](uint32_t code) {
    return code == 0 ? "nothing" : absl::StrFormat("U+%04X", code);
  };
  return " It has " + spelt(theirs) + " in place of " + spelt(ours) + ".";
}

// Insertions, deletions, changes and swaps of neighbours between two names, ignoring case.
size_t EditDistance(std::string_view a, std::string_view b) {
  const auto same = [](char x, char y) { return absl::ascii_tolower(x) == absl::ascii_tolower(y); };
  std::vector<size_t> two_back(b.size() + 1);
  std::vector<size_t> previous(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    two_back.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t change = same(a[i - 1], b[j - 1]) ? 0 : 1;
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + change});
      if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], two_back[j - 2] + 1);
      }
    }
  }
  return row.back();
}

const std::string* Nearest(std::string_view name, std::span<const std::string> candidates) {
  if (name.size() > kLongestShown) return nullptr;
  const std::string* nearest = nullptr;
  size_t least = 0;
  for (const std::string& candidate : candidates) {
    if (candidate.size() > kLongestShown) continue;
    const size_t distance = EditDistance(name, candidate);
    const size_t longer = std::max(name.size(), candidate.size());
    const size_t shorter = std::min(name.size(), candidate.size());
    // "Hips" is near "mixamorig:Hips", however long the prefix.
    const bool contained = shorter >= 3 && distance == longer - shorter;
    if ((distance * 2 <= longer || contained) && (nearest == nullptr || distance < least)) {
      nearest = &candidate;
      least = distance;
    }
  }
  return nearest;
}

}  // namespace

std::string Quoted(std::string_view name) {
  std::string quoted = "\"";
  for (size_t shown = 0; shown < name.size();) {
    const auto [code, size] = FirstCharacter(name.substr(shown));
    if (shown + size > kLongestShown) return quoted + "...\"";
    const absl::string_view bytes(&name[shown], size);
    if (!code || *code < 0x80) {
      quoted += code ? absl::CEscape(bytes) : absl::CHexEscape(bytes);
    } else if (IsControlCharacter(*code)) {
      absl::StrAppendFormat(&quoted, "\\u%04x", static_cast<uint32_t>(*code));
    } else {
      absl::StrAppend(&quoted, bytes);
    }
    shown += size;
  }
  return quoted + '"';
}

std::string UnknownName(std::string_view noun, std::string_view name,
                        std::span<const std::string> candidates) {
  std::string text = "no " + std::string(noun) + " " + Quoted(name);
  if (const std::string* nearest = Nearest(name, candidates)) {
    return text + "; did you mean " + Quoted(*nearest) + "?" + HiddenDifference(name, *nearest);
  }
  if (candidates.empty()) return text + "; there are none";
  text += candidates.size() == 1 ? "; there is only " : "; there are ";
  for (size_t i = 0; i < std::min(candidates.size(), kCandidatesListed); ++i) {
    text += (i == 0 ? "" : ", ") + Quoted(candidates[i]);
  }
  if (candidates.size() > kCandidatesListed) {
    text += " and " + std::to_string(candidates.size() - kCandidatesListed) + " more";
  }
  return text;
}

std::string ComposedName(std::string_view name) { return Normalized(name, UTF8PROC_COMPOSE); }

std::string DecomposedName(std::string_view name) { return Normalized(name, UTF8PROC_DECOMPOSE); }

std::optional<int> FindName(const NameTable& table, std::string_view name) {
  const std::optional<int> exact = table.Find(name);
  if (exact || IsAscii(name)) return exact;
  const std::optional<int> composed = table.Find(ComposedName(name));
  return composed ? composed : table.Find(DecomposedName(name));
}

}  // namespace posewire
