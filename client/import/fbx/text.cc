#include <algorithm>
#include <bit>
#include <charconv>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "client/import/common/words.h"
#include "client/import/fbx/syntax.h"

namespace posewire {
namespace {

// From this version on, the floats of KeyAttrDataFloat are written as integers with their bits.
constexpr int64_t kFloatBitsVersion = 7200;

// Text has no mark for its end, but the last section is announced by a comment.
bool EndsBetweenSections(std::string_view text) {
  constexpr std::string_view kLastHeading = ";Takes section";
  const size_t start = text.find_first_not_of(" \t\n", text.rfind('}') + 1);
  if (start == std::string_view::npos) return false;
  const std::string_view line = text.substr(start, text.find('\n', start) - start);
  return kLastHeading.starts_with(line) || std::string_view("Takes:  ").starts_with(line);
}

// Such as `Connections:`, with neither values nor children.
bool EndsWithBareName(std::string_view text) {
  const std::string_view trimmed = text.substr(0, text.find_last_not_of(" \t\n") + 1);
  const std::string_view line = trimmed.substr(trimmed.rfind('\n') + 1);
  return line.ends_with(':') && line.find(';') == std::string_view::npos;
}

bool EndsFbxWord(char c) {
  return c == ',' || c == ' ' || c == '\t' || c == '\n' || c == ':' || c == ';' || c == '{' ||
         c == '}' || c == '"';
}

// A record is `Name: value, value {children}`, and an array `Name: *count {a: items}`.
class TextReader {
 public:
  TextReader(bool want_meshes, FbxRecord& root)
      : want_meshes_(want_meshes), open_{&root}, last_(&root) {}

  absl::Status Read(std::string_view text) {
    while (!text.empty()) {
      text.remove_prefix(std::min(ReadToken(text), text.size()));
      if (open_.size() > kDeepestFbxRecord) return FbxNestedTooDeeply();
    }
    return open_.size() > 1 ? FbxCutOff() : CheckFbxVersion(version_);
  }

 private:
  // Gives its length.
  size_t ReadToken(std::string_view text) {
    const char c = text.front();
    if (c == ';') return text.find('\n');
    if (c == '"') {
      const size_t end = std::min(text.find_first_of("\"\n", 1), text.size());
      last_->texts.push_back(absl::StrReplaceAll(
          {text.data() + 1, end - 1}, {{"&quot;", "\""}, {"&cr;", "\r"}, {"&lf;", "\n"}}));
      return end + 1;
    }
    if (c == '{') open_.push_back(last_);
    if (c == '}' && open_.size() > 1) {
      last_ = open_.back();
      open_.pop_back();
      in_array_ = false;
    }
    if (EndsFbxWord(c)) return 1;
    const std::string_view word(text.begin(), std::ranges::find_if(text, EndsFbxWord));
    if (word.size() < text.size() && text[word.size()] == ':') {
      in_array_ = word == "a";
      if (!in_array_) last_ = &open_.back()->children.emplace_back(std::string(word));
      skipping_ = in_array_ && !IsFbxArrayWanted(*last_, want_meshes_);
    } else if (c != '*' && !(in_array_ && skipping_)) {
      AddValue(word);
    }
    return word.size();
  }

  void AddValue(std::string_view word) {
    const bool letter = word.size() == 1 && absl::ascii_isalpha(word[0]) && !in_array_;
    double number = letter ? word[0] : ParseNumber(word);
    int64_t whole = 0;
    const char* const end = word.data() + word.size();
    if (std::from_chars(word.data(), end, whole).ptr == end) {
      // Some writers have ids of 64 bits without a sign.
      if (uint64_t bits = 0; std::from_chars(word.data(), end, bits).ec == std::errc()) {
        whole = static_cast<int64_t>(bits);
      }
      if (!in_array_) last_->ids.push_back(whole);
      if (last_->name == "FBXVersion") version_ = whole;
      if (last_->name == "KeyAttrDataFloat" && version_ >= kFloatBitsVersion) {
        number = std::bit_cast<float>(static_cast<uint32_t>(whole));
      }
    }
    last_->numbers.push_back(number);
  }

  bool want_meshes_;
  std::vector<FbxRecord*> open_;
  // The record that values go to.
  FbxRecord* last_;
  bool in_array_ = false;
  bool skipping_ = false;
  int64_t version_ = kFloatBitsVersion;
};

}  // namespace

absl::Status ReadTextFbx(std::string_view text, bool want_meshes, FbxRecord& root) {
  if (EndsBetweenSections(text) || EndsWithBareName(text)) return FbxCutOff();
  return TextReader(want_meshes, root).Read(text);
}

}  // namespace posewire
