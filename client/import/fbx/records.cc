#include "client/import/fbx/records.h"

#include <zlib.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "client/import/common/scene.h"
#include "core/base/status.h"

namespace posewire {
namespace {

constexpr size_t kByteOrderOffset = 22;
constexpr size_t kFirstRecordOffset = 27;
// From this version on, a record's offsets have 64 bits.
constexpr int64_t kWideVersion = 7500;
constexpr int64_t kOldestVersion = 7100;
// Real files nest about six deep, and assimp's parser recurses.
constexpr size_t kDeepestRecord = 64;
// The most that zlib can expand anything.
constexpr size_t kMostExpansion = 1032;
constexpr std::string_view kFooterStart = "\xFA\xBC";
constexpr std::string_view kFooterEnd = "\xEC\xE9\x0C\xE3\x75\x8F\x29\x0B";

absl::Status CutOffFbx() {
  return BadAsset("the file is cut off or damaged: a section never ends");
}

absl::Status NestedTooDeeply() {
  return BadAsset("the file is damaged: its records nest too deeply");
}

absl::Status CheckFbxVersion(int64_t version) {
  if (version >= kOldestVersion) return absl::OkStatus();
  return BadAsset(absl::StrCat("this is FBX version ", version,
                               ", which is too old; export it as FBX 2011 or later, or as glTF"));
}

bool HoldsKeys(const FbxRecord& record) { return record.name.starts_with("Key"); }

// Takes a little-endian value off the front; 0 if there is too little left.
template <typename T>
T Take(std::string_view& bytes) {
  T value{};
  if (bytes.size() >= sizeof value) std::memcpy(&value, bytes.data(), sizeof value);
  bytes.remove_prefix(std::min(sizeof value, bytes.size()));
  return value;
}

std::string_view TakeBytes(std::string_view& bytes, size_t size) {
  const std::string_view taken = bytes.substr(0, size);
  bytes.remove_prefix(taken.size());
  return taken;
}

double TakeNumber(char type, std::string_view& bytes) {
  if (type == 'F' || type == 'f') return Take<float>(bytes);
  if (type == 'D' || type == 'd') return Take<double>(bytes);
  if (type == 'l') return static_cast<double>(Take<int64_t>(bytes));
  if (type == 'Y') return Take<int16_t>(bytes);
  return type == 'i' ? Take<int32_t>(bytes) : Take<uint8_t>(bytes);
}

absl::Status TakeArray(char type, std::string_view& bytes, FbxRecord& record) {
  const size_t count = Take<uint32_t>(bytes);
  const bool deflated = Take<uint32_t>(bytes) != 0;
  std::string_view items = TakeBytes(bytes, Take<uint32_t>(bytes));
  if (!HoldsKeys(record) || count == 0) return absl::OkStatus();
  std::string inflated;
  if (deflated) {
    uLongf size = std::min(count * sizeof(double), items.size() * kMostExpansion);
    inflated.resize(size);
    if (uncompress(reinterpret_cast<Bytef*>(inflated.data()), &size,
                   reinterpret_cast<const Bytef*>(items.data()), items.size()) != Z_OK) {
      return BadAsset("the file is damaged: the keys of a curve cannot be decompressed");
    }
    items = {inflated.data(), size};
  }
  while (!items.empty()) record.numbers.push_back(TakeNumber(type, items));
  return absl::OkStatus();
}

absl::Status ReadValues(std::string_view bytes, FbxRecord& record) {
  while (!bytes.empty()) {
    const char type = Take<char>(bytes);
    if (type == 'S' || type == 'R') {
      const std::string_view text = TakeBytes(bytes, Take<uint32_t>(bytes));
      if (type == 'S') record.texts.emplace_back(text);
    } else if (type == 'L' || type == 'I') {
      record.ids.push_back(type == 'L' ? Take<int64_t>(bytes) : Take<int32_t>(bytes));
      record.numbers.push_back(static_cast<double>(record.ids.back()));
    } else if (type >= 'a') {
      POSEWIRE_RETURN_IF_ERROR(TakeArray(type, bytes, record));
    } else {
      record.numbers.push_back(TakeNumber(type, bytes));
    }
  }
  return absl::OkStatus();
}

// A record is its end's offset, its count of values, their size, its name, the values and then its
// children. One of zeros ends a list, and must end the outermost. Gives the offset after the list.
template <typename Word>
absl::StatusOr<size_t> ReadBinary(std::string_view bytes, size_t offset, size_t depth,
                                  FbxRecord& parent) {
  constexpr size_t kHeader = 3 * sizeof(Word) + 1;
  if (depth > kDeepestRecord) return NestedTooDeeply();
  while (offset + kHeader <= bytes.size()) {
    std::string_view header = bytes.substr(offset, kHeader);
    const auto end = Take<Word>(header);
    if (end == 0) return offset + kHeader;
    Take<Word>(header);
    const auto values_size = Take<Word>(header);
    const size_t name_size = Take<uint8_t>(header);
    const size_t values = offset + kHeader + name_size;
    if (end > bytes.size() || values > end || values_size > end - values) return CutOffFbx();
    FbxRecord& record = parent.children.emplace_back();
    record.name = bytes.substr(offset + kHeader, name_size);
    POSEWIRE_RETURN_IF_ERROR(ReadValues(bytes.substr(values, values_size), record));
    POSEWIRE_RETURN_IF_ERROR(
        ReadBinary<Word>(bytes.substr(0, end), values + values_size, depth + 1, record).status());
    offset = end;
  }
  if (depth == 0) return CutOffFbx();
  return offset;
}

absl::Status ReadBinaryFile(std::string_view bytes, FbxRecord& root) {
  if (bytes.size() < kFirstRecordOffset) return CutOffFbx();
  std::string_view header = bytes.substr(kByteOrderOffset);
  if (Take<char>(header) != 0) return BadAsset("this FBX is big-endian; export it again");
  const int64_t version = Take<uint32_t>(header);
  POSEWIRE_RETURN_IF_ERROR(CheckFbxVersion(version));
  const auto read = version >= kWideVersion ? ReadBinary<uint64_t> : ReadBinary<uint32_t>;
  POSEWIRE_ASSIGN_OR_RETURN(const size_t end, read(bytes, kFirstRecordOffset, 0, root));
  // Some writers leave the footer out, or make up their own.
  const std::string_view footer = bytes.substr(end);
  if (footer.starts_with(kFooterStart) && footer.find(kFooterEnd) == std::string_view::npos) {
    return BadAsset("the file is cut off in its last bytes");
  }
  return absl::OkStatus();
}

void AddTextNumber(std::string_view word, bool in_array, FbxRecord& record) {
  if (in_array && !HoldsKeys(record)) return;
  double number = 0;
  std::from_chars(word.begin(), word.end(), number);
  int64_t whole = 0;
  if (std::from_chars(word.begin(), word.end(), whole).ptr == word.end()) {
    if (!in_array) record.ids.push_back(whole);
    // These floats are mostly written as the integers that have their bits.
    if (record.name == "KeyAttrDataFloat")
      number = std::bit_cast<float>(static_cast<uint32_t>(whole));
  }
  record.numbers.push_back(number);
}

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

// A record is `Name: value, value {children}`, and an array `Name: *count {a: items}`.
absl::Status ReadText(std::string_view text, FbxRecord& root) {
  if (EndsBetweenSections(text) || EndsWithBareName(text)) return CutOffFbx();
  std::vector<FbxRecord*> open = {&root};
  FbxRecord* last = &root;
  bool in_array = false;
  while (!text.empty()) {
    const char c = text.front();
    size_t length = std::max<size_t>(text.find_first_of(" \t\n,:;{}\""), 1);
    if (c == ';') {
      length = text.find('\n');
    } else if (c == '"') {
      length = std::min(text.find_first_of("\"\n", 1), text.size()) + 1;
      last->texts.emplace_back(text.substr(1, length - 2));
    } else if (c == '{') {
      open.push_back(last);
      if (open.size() > kDeepestRecord) return NestedTooDeeply();
    } else if (c == '}' && open.size() > 1) {
      last = open.back();
      open.pop_back();
      in_array = false;
    } else if (length < text.size() && text[length] == ':') {
      in_array = text.substr(0, length) == "a";
      if (!in_array)
        last = &open.back()->children.emplace_back(std::string(text.substr(0, length)));
    } else if (c == '-' || c == '.' || (c >= '0' && c <= '9')) {
      AddTextNumber(text.substr(0, length), in_array, *last);
    }
    TakeBytes(text, length);
  }
  const FbxRecord& version = root.Child("FBXHeaderExtension").Child("FBXVersion");
  if (open.size() > 1) return CutOffFbx();
  return version.ids.empty() ? absl::OkStatus() : CheckFbxVersion(version.Id(0));
}

}  // namespace

const FbxRecord& FbxRecord::Child(std::string_view child_name) const {
  static const FbxRecord kEmpty;
  const auto found = std::ranges::find(children, child_name, &FbxRecord::name);
  return found == children.end() ? kEmpty : *found;
}

std::string_view FbxRecord::Text(size_t index) const {
  return index < texts.size() ? texts[index] : std::string_view();
}

bool IsBinaryFbx(std::string_view bytes) { return bytes.starts_with("Kaydara FBX Binary"); }

absl::StatusOr<FbxRecord> ReadFbxRecords(std::string_view bytes) {
  FbxRecord root;
  POSEWIRE_RETURN_IF_ERROR(IsBinaryFbx(bytes) ? ReadBinaryFile(bytes, root)
                                              : ReadText(bytes, root));
  if (root.Child("Connections").name.empty()) {
    return BadAsset("the file is cut off, or is not FBX: it has no Connections");
  }
  return root;
}

}  // namespace posewire
