#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <string>

#include "client/import/common/scene.h"
#include "client/import/fbx/syntax.h"
#include "core/base/status.h"

namespace posewire {
namespace {

constexpr size_t kByteOrderOffset = 22;
constexpr size_t kFirstRecordOffset = 27;
// From this version on, a record's offsets have 64 bits.
constexpr int64_t kWideVersion = 7500;
// The most that zlib can expand anything.
constexpr size_t kMostExpansion = 1032;
constexpr std::string_view kFooterStart = "\xFA\xBC";
constexpr std::string_view kFooterEnd = "\xEC\xE9\x0C\xE3\x75\x8F\x29\x0B";

std::string_view TakeBytes(std::string_view& bytes, size_t size) {
  const std::string_view taken = bytes.substr(0, size);
  bytes.remove_prefix(taken.size());
  return taken;
}

class BinaryReader {
 public:
  BinaryReader(std::string_view file, bool want_meshes) : file_(file), want_meshes_(want_meshes) {}

  absl::Status Read(FbxRecord& root) {
    if (file_.size() < kFirstRecordOffset) return FbxCutOff();
    std::string_view header = file_.substr(kByteOrderOffset);
    swapped_ = (Take<char>(header) != 0) != (std::endian::native == std::endian::big);
    const int64_t version = Take<uint32_t>(header);
    POSEWIRE_RETURN_IF_ERROR(CheckFbxVersion(version));
    wide_ = version >= kWideVersion;
    POSEWIRE_ASSIGN_OR_RETURN(const size_t end,
                              ReadList(kFirstRecordOffset, file_.size(), 0, root));
    // Some writers leave the footer out, or make up their own.
    const std::string_view footer = file_.substr(end);
    if (footer.starts_with(kFooterStart) && footer.find(kFooterEnd) == std::string_view::npos) {
      return BadAsset("the file is cut off in its last bytes");
    }
    return absl::OkStatus();
  }

 private:
  // Takes a value off the front; 0 if there is too little left.
  template <typename T>
  T Take(std::string_view& bytes) const {
    std::array<char, sizeof(T)> raw{};
    if (bytes.size() >= sizeof(T)) std::memcpy(raw.data(), bytes.data(), sizeof(T));
    bytes.remove_prefix(std::min(sizeof(T), bytes.size()));
    if (swapped_) std::ranges::reverse(raw);
    return std::bit_cast<T>(raw);
  }

  uint64_t TakeSize(std::string_view& bytes) const {
    return wide_ ? Take<uint64_t>(bytes) : Take<uint32_t>(bytes);
  }

  double TakeNumber(char type, std::string_view& bytes) const {
    if (type == 'F' || type == 'f') return Take<float>(bytes);
    if (type == 'D' || type == 'd') return Take<double>(bytes);
    if (type == 'l') return static_cast<double>(Take<int64_t>(bytes));
    if (type == 'Y') return Take<int16_t>(bytes);
    return type == 'i' ? Take<int32_t>(bytes) : Take<uint8_t>(bytes);
  }

  void TakeArray(char type, std::string_view& bytes, FbxRecord& record) const {
    const size_t count = Take<uint32_t>(bytes);
    const bool deflated = Take<uint32_t>(bytes) != 0;
    std::string_view items = TakeBytes(bytes, Take<uint32_t>(bytes));
    if (count == 0 || !IsFbxArrayWanted(record, want_meshes_)) return;
    const size_t size = count * (type == 'd' || type == 'l' ? 8 : 4);
    std::string inflated;
    if (deflated && size <= items.size() * kMostExpansion) {
      inflated.resize(size);
      uLongf filled = size;
      const int outcome = uncompress(reinterpret_cast<Bytef*>(inflated.data()), &filled,
                                     reinterpret_cast<const Bytef*>(items.data()), items.size());
      items = {inflated.data(), outcome == Z_OK ? filled : 0};
    }
    if (items.size() != size || std::string_view("dfil").find(type) == std::string_view::npos) {
      record.numbers.push_back(NAN);
      return;
    }
    while (!items.empty()) record.numbers.push_back(TakeNumber(type, items));
  }

  void ReadValues(std::string_view bytes, FbxRecord& record) const {
    while (!bytes.empty()) {
      const char type = Take<char>(bytes);
      if (type == 'S' || type == 'R') {
        const std::string_view text = TakeBytes(bytes, Take<uint32_t>(bytes));
        // Raw bytes matter only as an embedded image.
        if (type == 'S' || (want_meshes_ && record.name == "Content"))
          record.texts.emplace_back(text);
      } else if (type == 'L' || type == 'I') {
        record.ids.push_back(type == 'L' ? Take<int64_t>(bytes) : Take<int32_t>(bytes));
        record.numbers.push_back(static_cast<double>(record.ids.back()));
      } else if (type >= 'a' && type <= 'z') {
        TakeArray(type, bytes, record);
      } else {
        record.numbers.push_back(TakeNumber(type, bytes));
      }
    }
  }

  // A record is its end's offset, its count of values, their size, its name, the values and then
  // its children. One of zeros ends a list, and must end the outermost. Gives the offset after it.
  absl::StatusOr<size_t> ReadList(size_t offset, size_t limit, size_t depth,
                                  FbxRecord& parent) const {
    const size_t header_size = wide_ ? 25 : 13;
    if (depth > kDeepestFbxRecord) return FbxNestedTooDeeply();
    while (offset + header_size <= limit) {
      std::string_view header = file_.substr(offset, header_size);
      const uint64_t end = TakeSize(header);
      if (end == 0) return offset + header_size;
      TakeSize(header);
      const uint64_t values_size = TakeSize(header);
      const size_t name_size = Take<uint8_t>(header);
      const size_t values = offset + header_size + name_size;
      if (end > limit || values > end || values_size > end - values) return FbxCutOff();
      FbxRecord& record = parent.children.emplace_back();
      record.name = file_.substr(offset + header_size, name_size);
      ReadValues(file_.substr(values, values_size), record);
      POSEWIRE_RETURN_IF_ERROR(ReadList(values + values_size, end, depth + 1, record).status());
      offset = end;
    }
    if (depth == 0) return FbxCutOff();
    return offset;
  }

  std::string_view file_;
  bool want_meshes_;
  bool swapped_ = false;
  bool wide_ = false;
};

}  // namespace

absl::Status ReadBinaryFbx(std::string_view bytes, bool want_meshes, FbxRecord& root) {
  return BinaryReader(bytes, want_meshes).Read(root);
}

}  // namespace posewire
