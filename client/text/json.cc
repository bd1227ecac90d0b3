#include "client/text/json.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "client/text/scalars.h"
#include "core/base/utf8.h"

namespace posewire::text {
namespace {

constexpr size_t kTextWidth = 100;

// Whether every YAML reader takes the text, without quotes, for that same string.
bool IsPlainWord(std::string_view text) {
  const auto in_word = [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '.'; };
  return !text.empty() && (absl::ascii_isalpha(text[0]) || text[0] == '_') &&
         std::ranges::all_of(text, in_word) && !ParseBool(text).ok() && !LooksLikeNumber(text) &&
         absl::AsciiStrToLower(std::string(text)) != "null";
}

void AppendString(std::string_view text, bool yaml, std::string* out) {
  if (yaml && IsPlainWord(text)) {
    *out += text;
    return;
  }
  // A file's name can hold any bytes. Those that are not UTF-8 are shown as Latin-1.
  const bool utf8 = IsUtf8(text);
  *out += '"';
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\') {
      *out += {'\\', c};
    } else if (c == '\n') {
      *out += "\\n";
    } else if (byte < ' ' || byte == 0x7F || (byte > 0x7F && !utf8)) {
      *out += absl::StrFormat("\\u%04x", byte);
    } else {
      *out += c;
    }
  }
  *out += '"';
}

}  // namespace

Json::Json(double value) : text_(std::isfinite(value) ? ShortestText(value) : "null") {}
Json::Json(float value) : text_(std::isfinite(value) ? ShortestText(value) : "null") {}

Json& Json::Add(Json item) {
  items_.push_back(std::move(item));
  return *this;
}

Json& Json::Set(std::string key, Json value) {
  if (const auto found = std::ranges::find(keys_, key); found != keys_.end()) {
    items_[found - keys_.begin()] = std::move(value);
    return *this;
  }
  keys_.push_back(std::move(key));
  return Add(std::move(value));
}

std::string Json::ToString() const {
  std::string out;
  AppendLine(false, &out);
  return out;
}

std::string Json::ToIndentedString() const {
  std::string out;
  AppendIndented(0, &out);
  return out + '\n';
}

std::string Json::ToInlineYaml() const {
  std::string out;
  AppendLine(true, &out);
  return out;
}

std::string Json::ToYaml() const {
  if (items_.empty()) return ToInlineYaml() + '\n';
  std::string out;
  AppendBlock(0, &out);
  return out;
}

void Json::AppendLine(bool yaml, std::string* out) const {
  if (kind_ == Kind::kString) {
    AppendString(text_, yaml, out);
    return;
  }
  if (kind_ == Kind::kLiteral) {
    *out += text_;
    return;
  }
  const bool object = kind_ == Kind::kObject;
  *out += object ? '{' : '[';
  for (size_t i = 0; i < items_.size(); ++i) {
    if (i > 0) *out += ", ";
    if (object) {
      AppendString(keys_[i], yaml, out);
      *out += ": ";
    }
    items_[i].AppendLine(yaml, out);
  }
  *out += object ? '}' : ']';
}

void Json::AppendIndented(size_t indent, std::string* out) const {
  const size_t column = out->size() - (out->rfind('\n') + 1);
  if (const std::string line = ToString(); items_.empty() || column + line.size() < kTextWidth) {
    *out += line;
    return;
  }
  const bool object = kind_ == Kind::kObject;
  *out += object ? '{' : '[';
  for (size_t i = 0; i < items_.size(); ++i) {
    *out += (i > 0 ? ",\n" : "\n") + std::string(indent + 2, ' ');
    if (object) {
      AppendString(keys_[i], false, out);
      *out += ": ";
    }
    items_[i].AppendIndented(indent + 2, out);
  }
  *out += '\n' + std::string(indent, ' ') + (object ? '}' : ']');
}

bool Json::IsListOfObjects() const {
  return kind_ == Kind::kList && !items_.empty() && items_[0].kind_ == Kind::kObject;
}

// The first line is already indented.
void Json::AppendBlock(size_t indent, std::string* out) const {
  const bool object = kind_ == Kind::kObject;
  for (size_t i = 0; i < items_.size(); ++i) {
    const Json& item = items_[i];
    std::string head;
    if (object) AppendString(keys_[i], true, &head);
    head += object ? ":" : "-";
    std::string line = head + ' ';
    item.AppendLine(true, &line);

    if (i > 0) out->append(indent, ' ');
    const bool fits = indent + line.size() <= kTextWidth && (indent > 0 || !item.IsListOfObjects());
    if (fits || item.items_.empty()) {
      *out += line + '\n';
    } else {
      *out += head + (object ? '\n' + std::string(indent + 2, ' ') : " ");
      item.AppendBlock(indent + 2, out);
    }
  }
}

}  // namespace posewire::text
