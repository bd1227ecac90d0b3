// A JSON value for output, which keeps its members in order and its numbers as written.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace posewire::text {

class Json {
 public:
  Json() = default;  // null
  // NOLINTBEGIN(google-explicit-constructor): values stand for themselves, as in a literal.
  Json(bool value) : text_(value ? "true" : "false") {}
  Json(std::integral auto value) : text_(std::to_string(value)) {}
  // The shortest form that reads back the same; null if not finite.
  Json(double value);
  Json(float value);
  Json(std::string value) : kind_(Kind::kString), text_(std::move(value)) {}
  Json(const char* value) : Json(std::string(value)) {}
  // NOLINTEND(google-explicit-constructor)

  static Json List() { return Json(Kind::kList); }
  static Json Object() { return Json(Kind::kObject); }

  // For a list.
  Json& Add(Json item);
  // For an object: adds the member, or replaces the one of that key.
  Json& Set(std::string key, Json value);

  // On one line.
  std::string ToString() const;

  // Over several lines, wherever a part does not fit on one of 100 columns.
  std::string ToIndentedString() const;

  // As a YAML value on one line.
  std::string ToInlineYaml() const;

  // As a YAML document. Whatever fits on a line of 100 columns is written there in braces.
  std::string ToYaml() const;

 private:
  enum class Kind : uint8_t { kLiteral, kString, kList, kObject };

  explicit Json(Kind kind) : kind_(kind) {}

  void AppendLine(bool yaml, std::string* out) const;
  void AppendIndented(size_t indent, std::string* out) const;
  void AppendBlock(size_t indent, std::string* out) const;
  bool IsListOfObjects() const;

  Kind kind_ = Kind::kLiteral;
  std::string text_ = "null";
  std::vector<std::string> keys_;
  std::vector<Json> items_;
};

}  // namespace posewire::text
