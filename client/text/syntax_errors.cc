#include "client/text/syntax_errors.h"

#include <yaml-cpp/exceptions.h>

#include <algorithm>

#include "absl/strings/str_format.h"
#include "client/text/source_text.h"

namespace posewire::text {
namespace {

constexpr size_t kNone = std::string_view::npos;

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
    message =
        "this does not line up with what comes before; check the indentation, and put "
        "quotes around a value that has a colon";
  } else if (message.starts_with(said::INVALID_UNICODE)) {
    message = "this escape is half of a surrogate pair, or no character at all";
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
