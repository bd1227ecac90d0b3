#include "core/compiler/expression/tokens.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <functional>
#include <string>

#include "absl/strings/ascii.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {
namespace {

using TokenKind = ExpressionToken::Kind;

constexpr std::array<std::string_view, 8> kLongSymbols = {
    "<=", ">=", "==", "!=", "&&", "||", "**", "<>"};

bool IsNameCharacter(char c) { return absl::ascii_isalnum(c) || c == '_'; }
bool IsUtf8Continuation(char c) { return (c & 0xC0) == 0x80; }

// The start of `text`: `skip` characters, and all that follow and belong.
std::string_view TakeWhile(std::string_view text, size_t skip, bool (*belongs)(char)) {
  while (skip < text.size() && belongs(text[skip])) ++skip;
  return text.substr(0, skip);
}

// Each of these reads the token at the start of `rest`, the unread part of `text`.
absl::StatusOr<ExpressionToken> ReadNumber(std::string_view text, std::string_view rest) {
  ExpressionToken token{TokenKind::kNumber};
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), token.number);
  const auto length = static_cast<size_t>(end - rest.data());
  token.text = TakeWhile(rest, length, [](char c) { return IsNameCharacter(c) || c == '.'; });
  if (token.text.size() != length) {
    return ExpressionError(text, rest, Quoted(token.text) + " is not a number");
  }
  if (error != std::errc()) {
    return ExpressionError(text, rest, "the number " + Quoted(token.text) + " is out of range");
  }
  return token;
}

absl::StatusOr<ExpressionToken> ReadToken(std::string_view text, std::string_view rest) {
  const char first = rest[0];
  if (absl::ascii_isdigit(first) ||
      (first == '.' && rest.size() > 1 && absl::ascii_isdigit(rest[1]))) {
    return ReadNumber(text, rest);
  }
  if (IsNameCharacter(first)) {
    return ExpressionToken{TokenKind::kName, TakeWhile(rest, 1, IsNameCharacter)};
  }
  if (first == '\'' || first == '"') {
    const size_t close = rest.find(first, 1);
    if (close == std::string_view::npos) {
      return ExpressionError(text, rest, "this quote is never closed");
    }
    return ExpressionToken{TokenKind::kQuoted, rest.substr(0, close + 1)};
  }
  // The parser refuses the symbols that it has no use for, with advice where it can.
  const bool is_long = std::ranges::find(kLongSymbols, rest.substr(0, 2)) != kLongSymbols.end();
  return ExpressionToken{TokenKind::kSymbol,
                         is_long ? rest.substr(0, 2) : TakeWhile(rest, 1, IsUtf8Continuation)};
}

}  // namespace

absl::StatusOr<std::vector<ExpressionToken>> TokenizeExpression(std::string_view text) {
  std::vector<ExpressionToken> tokens;
  std::string_view rest = text;
  while (!rest.empty()) {
    if (absl::ascii_isspace(rest[0])) {
      rest.remove_prefix(1);
      continue;
    }
    POSEWIRE_ASSIGN_OR_RETURN(const ExpressionToken token, ReadToken(text, rest));
    tokens.push_back(token);
    rest.remove_prefix(token.text.size());
  }
  tokens.push_back({TokenKind::kEnd, rest});
  return tokens;
}

absl::Status ExpressionError(std::string_view text, std::string_view part, std::string_view cause) {
  const auto column = 1 + std::count_if(text.data(), part.data(), std::not_fn(IsUtf8Continuation));
  return InvalidField("", std::string(cause) + " (at character " + std::to_string(column) + " of " +
                              Quoted(text) + ")");
}

}  // namespace posewire
