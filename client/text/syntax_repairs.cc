#include "client/text/syntax_repairs.h"

#include <yaml-cpp/exceptions.h>

#include <algorithm>
#include <charconv>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "client/text/source_text.h"

namespace posewire::text {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kEscapeSize = 6;  // \uXXXX

// The ten bits that a `\uXXXX` at the start of `text` holds, if it is a surrogate from `first` on.
std::optional<unsigned> SurrogateBits(std::string_view text, unsigned first) {
  if (text.size() < kEscapeSize || !text.starts_with("\\u")) return std::nullopt;
  const std::string_view digits = text.substr(2, 4);
  unsigned unit = 0;
  std::from_chars(digits.begin(), digits.end(), unit, 16);
  if (unit >> 10 != first >> 10) return std::nullopt;
  return unit & 0x3FF;
}

// The offset of the quote that ends a string on this line, or kNone.
size_t ClosingQuote(std::string_view text, size_t inside) {
  for (size_t i = inside; i < text.size() && text[i] != '\n'; i += text[i] == '\\' ? 2 : 1) {
    if (text[i] == '"') return i;
  }
  return kNone;
}

// JSON writes a character past U+FFFF as two escapes, and YAML as one that is two bytes shorter.
// Spaces after the string make up the difference.
std::string JoinSurrogates(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  size_t closing = 0;
  for (size_t i = 0; i < text.size();) {
    const auto high = SurrogateBits(text.substr(i), 0xD800);
    const auto low = high ? SurrogateBits(text.substr(i + kEscapeSize), 0xDC00) : std::nullopt;
    if (low && closing <= i) closing = ClosingQuote(text, i);
    if (high && low && closing != kNone) {
      out += absl::StrFormat("\\U%08X", 0x10000 + (*high << 10 | *low));
      i += 2 * kEscapeSize;
      continue;
    }
    const size_t length = text[i] == '\\' ? 2 : 1;
    out += text.substr(i, length);
    if (i == closing) out.resize(i + 1, ' ');
    if (text[i] == '\n') closing = 0;
    i += length;
  }
  return out;
}

std::string_view LineAround(std::string_view text, size_t offset) {
  const size_t start = text.substr(0, offset).rfind('\n') + 1;
  return text.substr(start, text.find('\n', offset) - start);
}

// The last line of `text` that has more than spaces, opening brackets and a comment; or nothing.
std::string_view LastLineWithContent(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = LineAround(text, text.size() - 1);
    const size_t content = line.find_first_not_of(" \t[{");
    if (content != kNone && line[content] != '#') return line;
    text = text.substr(0, line.data() - text.data());
  }
  return "";
}

std::string Unclosed(std::string_view text, size_t offset, size_t open_offset, char closer) {
  const std::string opened = std::string(closer == '}' ? "the {" : "the [") + " on line " +
                             std::to_string(PositionOf(text, open_offset).line);
  if (offset >= text.size()) return "the file ends before " + opened + " is closed";
  return std::string("expected a comma, or a ") + closer + " to close " + opened;
}

// A common mistake that the line shows, or nothing.
std::string_view LikelyCause(std::string_view line) {
  const std::string_view indent = line.substr(0, line.find_first_not_of(" \t"));
  const std::string_view content = line.substr(indent.size());
  const auto has = [line](std::string_view part) { return line.find(part) != kNone; };
  if (content.starts_with("//") || has(" // ") || has("/*")) return "comments start with #";
  if (content.starts_with("```")) return "remove the Markdown fence";
  if (has(": !") || has("- !")) return kQuoteTheNot;
  if (has(" ? ")) return "an expression with ?: must be in quotes";
  if (has("\xC2\xA0")) return "the line has a no-break space; use plain spaces";
  if (has("\xE2\x80\x9C") || has("\xE2\x80\x9D")) return "the line has curly quotes; use \"";
  return "";
}

}  // namespace

std::optional<SyntaxError> FindControlCharacter(std::string_view text) {
  const auto* const found = std::ranges::find_if(
      text, [](unsigned char byte) { return byte < ' ' && byte != '\n' && byte != '\t'; });
  if (found == text.end()) return std::nullopt;
  return SyntaxError{
      static_cast<size_t>(found - text.begin()),
      absl::StrFormat("this is not YAML or JSON text: it has the byte 0x%02X", *found)};
}

std::string PrepareForYaml(std::string_view text) {
  // The parser overlooks a quote that is never closed if a line end comes last.
  return JoinSurrogates(text.substr(0, text.find_last_not_of(" \t\n") + 1));
}

std::string WithSpacesForTabs(std::string_view text, size_t width) {
  std::string spaced;
  size_t line_start = 0;
  bool in_indent = true;
  for (const char c : text) {
    if (c == '\t' && in_indent) {
      spaced.append(width - (spaced.size() - line_start) % width, ' ');
      continue;
    }
    spaced += c;
    in_indent = c == '\n' || (in_indent && c == ' ');
    if (c == '\n') line_start = spaced.size();
  }
  return spaced;
}

size_t LikelyTabWidth(std::string_view text) {
  size_t width = 2;
  for (const absl::string_view line : absl::StrSplit(std::string(text), '\n')) {
    const size_t content = line.find_first_not_of(" \t");
    if (content == kNone || line[content] == '#') continue;
    const size_t spaces = content - (line.rfind('\t', content) + 1);
    while (width <= spaces && width < 8) width *= 2;
  }
  return width;
}

SyntaxError ExplainSyntaxError(std::string_view text, SyntaxError error, size_t open_offset) {
  namespace said = YAML::ErrorMsg;
  const std::string_view line = LineAround(text, error.offset);
  std::string& message = error.message;
  if (message == said::END_OF_MAP_FLOW || message == said::END_OF_SEQ_FLOW) {
    message =
        Unclosed(text, error.offset, open_offset, message == said::END_OF_MAP_FLOW ? '}' : ']');
  } else if (message == said::ALIAS_NOT_FOUND || message == said::CHAR_IN_ALIAS) {
    message = "YAML takes a leading * for an alias; put it in quotes, as in \"*\"";
  } else if (message == said::UNKNOWN_TOKEN) {
    message = "nothing can start with this character here";
  } else if (message == said::EOF_IN_SCALAR) {
    message = "the file ends inside quotes";
  } else if (message == said::END_OF_MAP || message == said::END_OF_SEQ ||
             message == said::MAP_VALUE || message == said::BLOCK_ENTRY ||
             message == said::TAB_IN_INDENTATION) {
    message = line.starts_with('\t')
                  ? "this does not line up with what comes before; indent with spaces, not tabs"
                  : "this does not line up with what comes before; check the indentation, and put "
                    "quotes around a value that has a colon";
  } else if (message.starts_with(said::INVALID_ESCAPE) || message == said::INVALID_HEX) {
    message += "; in double quotes, write a backslash as \\\\";
  }
  // The parser often stumbles only on the line after the mistake.
  std::string_view cause = LikelyCause(line);
  if (cause.empty()) {
    cause = LikelyCause(LastLineWithContent(text.substr(0, line.data() - text.data())));
  }
  if (!cause.empty()) message += " (" + std::string(cause) + ")";
  return error;
}

}  // namespace posewire::text
