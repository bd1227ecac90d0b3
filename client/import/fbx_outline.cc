#include "client/import/fbx_outline.h"

#include <cstdint>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "client/import/scene.h"
#include "core/base/status.h"

namespace posewire {
namespace {

constexpr size_t kVersionOffset = 23;
constexpr size_t kFirstRecordOffset = 27;
// From this version on, a record's offsets have 64 bits.
constexpr uint64_t kWideVersion = 7500;
constexpr uint64_t kOldestVersion = 7100;
// Real files nest about six deep, and assimp's parser recurses.
constexpr int kDeepestRecord = 64;

absl::Status CutOffFbx() {
  return BadAsset("the file is cut off or damaged: a section never ends");
}

absl::Status CheckFbxVersion(uint64_t version) {
  if (version >= kOldestVersion) return absl::OkStatus();
  return BadAsset(absl::StrCat("this is FBX version ", version,
                               ", which is too old; export it as FBX 2011 or later, or as glTF"));
}

// Counts the records that matter, told of each by its name and depth. Sections are at depth 0.
class Tally {
 public:
  absl::Status Add(std::string_view name, int depth) {
    if (depth > kDeepestRecord) return BadAsset("the file is damaged: its records nest too deeply");
    if (depth == 0) section_ = name;
    connected_ |= section_ == "Connections";
    if (section_ != "Objects") return absl::OkStatus();
    if (name == "AnimationStack") ++outline_.takes;
    if (name == "AnimationLayer") ++outline_.layers;
    if (name == "Constraint" && depth == 1) ++outline_.constraints;
    outline_.extrapolates |= name == "Pre-Extrapolation" || name == "Post-Extrapolation";
    return absl::OkStatus();
  }

  absl::StatusOr<FbxOutline> Finish() const {
    if (!connected_) return BadAsset("the file is cut off, or is not FBX: it has no Connections");
    return outline_;
  }

 private:
  FbxOutline outline_;
  std::string section_;
  bool connected_ = false;
};

uint64_t NumberAt(std::string_view bytes, size_t offset, size_t size) {
  uint64_t number = 0;
  for (size_t i = 0; i < size; ++i) {
    number |= uint64_t{static_cast<uint8_t>(bytes[offset + i])} << (8 * i);
  }
  return number;
}

// A record is its end's offset, its count of values, their size, its name, the values and then its
// children. One of zeros ends a list, and must end the outermost.
absl::Status TallyRecords(std::string_view bytes, size_t offset, size_t word, int depth,
                          Tally& tally) {
  const size_t header = 3 * word + 1;
  while (offset + header <= bytes.size()) {
    const uint64_t end = NumberAt(bytes, offset, word);
    if (end == 0) return absl::OkStatus();
    const uint64_t values_size = NumberAt(bytes, offset + 2 * word, word);
    const uint64_t name_size = NumberAt(bytes, offset + 3 * word, 1);
    const size_t values = offset + header + name_size;
    if (end > bytes.size() || values > end || values_size > end - values) return CutOffFbx();
    POSEWIRE_RETURN_IF_ERROR(tally.Add(bytes.substr(offset + header, name_size), depth));
    POSEWIRE_RETURN_IF_ERROR(
        TallyRecords(bytes.substr(0, end), values + values_size, word, depth + 1, tally));
    offset = end;
  }
  return depth == 0 ? CutOffFbx() : absl::OkStatus();
}

// How many more braces the line opens than it closes, outside strings and comments.
int BracesOpened(std::string_view line) {
  int opened = 0;
  bool quoted = false;
  for (const char c : line) {
    quoted ^= c == '"';
    if (quoted) continue;
    if (c == ';') break;
    if (c == '{') ++opened;
    if (c == '}') --opened;
  }
  return opened;
}

absl::Status TallyLines(std::string_view text, Tally& tally) {
  int depth = 0;
  for (const absl::string_view raw :
       absl::StrSplit(absl::string_view(text.data(), text.size()), '\n')) {
    const absl::string_view stripped = absl::StripAsciiWhitespace(raw);
    const std::string_view line(stripped.data(), stripped.size());
    const size_t colon = line.find(':');
    if (colon != std::string_view::npos && !line.starts_with(';')) {
      POSEWIRE_RETURN_IF_ERROR(tally.Add(line.substr(0, colon), depth));
      uint64_t version = 0;
      if (line.starts_with("FBXVersion") &&
          absl::SimpleAtoi(stripped.substr(colon + 1), &version)) {
        POSEWIRE_RETURN_IF_ERROR(CheckFbxVersion(version));
      }
    }
    depth += BracesOpened(line);
  }
  return depth > 0 ? CutOffFbx() : absl::OkStatus();
}

}  // namespace

bool IsBinaryFbx(std::string_view bytes) { return bytes.starts_with("Kaydara FBX Binary"); }

absl::StatusOr<FbxOutline> OutlineFbx(std::string_view bytes) {
  Tally tally;
  if (IsBinaryFbx(bytes)) {
    if (bytes.size() < kFirstRecordOffset) return CutOffFbx();
    const uint64_t version = NumberAt(bytes, kVersionOffset, 4);
    POSEWIRE_RETURN_IF_ERROR(CheckFbxVersion(version));
    POSEWIRE_RETURN_IF_ERROR(
        TallyRecords(bytes, kFirstRecordOffset, version >= kWideVersion ? 8 : 4, 0, tally));
  } else {
    POSEWIRE_RETURN_IF_ERROR(TallyLines(bytes, tally));
  }
  return tally.Finish();
}

}  // namespace posewire
