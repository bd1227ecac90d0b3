#include "client/text/yaml.h"

#include <yaml-cpp/emitter.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "client/text/scalars.h"

namespace posewire::text {
namespace {

constexpr size_t kTextWidth = 100;

// Whether every YAML reader takes the text, without quotes, for that same string. The emitter alone
// would leave `on` and `1` bare.
bool IsPlainWord(const std::string& text) {
  const auto in_word = [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '.'; };
  return !text.empty() && (absl::ascii_isalpha(text[0]) || text[0] == '_') &&
         std::ranges::all_of(text, in_word) && !ParseBool(text).ok() && !LooksLikeNumber(text) &&
         absl::AsciiStrToLower(text) != "null";
}

void EmitString(const std::string& text, YAML::Emitter& out) {
  if (!IsPlainWord(text)) out << YAML::DoubleQuoted;
  out << text;
}

void EmitFlow(const Json& value, YAML::Emitter& out) {
  if (value.is_structured()) {
    out << YAML::Flow << (value.is_object() ? YAML::BeginMap : YAML::BeginSeq);
    for (auto item = value.begin(); item != value.end(); ++item) {
      if (value.is_object()) EmitString(item.key(), out);
      EmitFlow(*item, out);
    }
    out << (value.is_object() ? YAML::EndMap : YAML::EndSeq);
  } else if (value.is_string()) {
    EmitString(value.get<std::string>(), out);
  } else {
    out << (value.is_number_float() ? ShortestText(value.get<double>()) : JsonText(value));
  }
}

void EmitBlock(const Json& value, size_t indent, YAML::Emitter& out) {
  out << (value.is_object() ? YAML::BeginMap : YAML::BeginSeq);
  for (auto item = value.begin(); item != value.end(); ++item) {
    if (value.is_object()) EmitString(item.key(), out);
    // What stands before the value: "key: " or "- ".
    const size_t column = indent + 2 + (value.is_object() ? InlineYaml(item.key()).size() : 0);
    const bool has_items = item->is_structured() && !item->empty();
    // A section such as `nodes` has a line for each entry, however short they are.
    const bool is_section =
        indent == 0 && has_items && item->is_array() && item->front().is_object();
    if (is_section || (has_items && column + InlineYaml(*item).size() > kTextWidth)) {
      EmitBlock(*item, indent + 2, out);
    } else {
      EmitFlow(*item, out);
    }
  }
  out << (value.is_object() ? YAML::EndMap : YAML::EndSeq);
}

}  // namespace

std::string InlineYaml(const Json& value) {
  YAML::Emitter out;
  EmitFlow(value, out);
  return out.c_str();
}

std::string YamlDocument(const Json& value) {
  if (!value.is_structured() || value.empty()) return InlineYaml(value) + '\n';
  YAML::Emitter out;
  EmitBlock(value, 0, out);
  return std::string(out.c_str()) + '\n';
}

}  // namespace posewire::text
