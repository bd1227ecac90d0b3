#include "engine/archive/framing.h"

#include <zlib.h>

#include <limits>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "core/base/status.h"
#include "engine/archive/versions.h"

namespace posewire {
namespace {

constexpr size_t kMagicSize = 8;
constexpr uint64_t kLargestBody = std::numeric_limits<int32_t>::max();

// The first byte and the line feed catch a transfer in text mode.
std::string_view MagicOf(ArchiveKind kind) {
  return kind == ArchiveKind::kSnapshot ? "\x89PWSNAP\n" : "\x89PWRECD\n";
}

std::string NounOf(ArchiveKind kind) {
  return kind == ArchiveKind::kSnapshot ? "snapshot" : "recording";
}

std::string LittleEndian(uint64_t value, int size) {
  std::string bytes;
  for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * i));
  return bytes;
}

uint64_t FromLittleEndian(std::string_view bytes) {
  uint64_t value = 0;
  for (size_t i = 0; i < bytes.size(); ++i) {
    value |= uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  }
  return value;
}

absl::Status CutOff(ArchiveKind kind, const std::string& where) {
  return Failure(Reason::kFileCutOff, "", "the " + NounOf(kind) + " is cut off: " + where);
}

}  // namespace

std::string ArchiveHeader(ArchiveKind kind) {
  return std::string(MagicOf(kind)) + LittleEndian(kFormatVersion, 4);
}

std::optional<ArchiveKind> KindOf(std::string_view start) {
  for (const ArchiveKind kind : {ArchiveKind::kSnapshot, ArchiveKind::kRecording}) {
    if (start.starts_with(MagicOf(kind))) return kind;
  }
  return std::nullopt;
}

absl::Status CheckArchiveHeader(ArchiveKind kind, std::string_view start) {
  if (!MagicOf(kind).starts_with(start.substr(0, kMagicSize))) {
    const std::optional<ArchiveKind> other = KindOf(start);
    return Failure(Reason::kWrongFileKind, "",
                   other ? "this is a " + NounOf(*other) + ", not a " + NounOf(kind)
                         : "this is not a Posewire " + NounOf(kind));
  }
  if (start.size() < kArchiveHeaderSize) {
    return CutOff(kind, start.empty() ? "it is empty" : "it ends inside its header");
  }
  const uint64_t format = FromLittleEndian(start.substr(kMagicSize, 4));
  if (format == 0) return DamagedArchive(kind, "its format version is 0");
  return CheckFormatVersion("the " + NounOf(kind), format);
}

absl::Status CheckBlockSize(size_t size) {
  if (size <= kLargestBody) return absl::OkStatus();
  return Failure(Reason::kSnapshotTooLarge, "",
                 absl::StrCat("the session takes ", size, " bytes to save; the limit is 2 GiB"));
}

std::string BlockHeader(std::string_view body) {
  const std::string length = LittleEndian(body.size(), 8);
  return length + LittleEndian(Crc32(length), 4) + LittleEndian(Crc32(body), 4);
}

absl::Status AppendBlock(const google::protobuf::MessageLite& message, std::string* out) {
  POSEWIRE_RETURN_IF_ERROR(CheckBlockSize(message.ByteSizeLong()));
  const size_t start = out->size();
  out->resize(start + kBlockHeaderSize);
  std::ignore = message.AppendToString(out);
  const std::string_view body = std::string_view(*out).substr(start + kBlockHeaderSize);
  out->replace(start, kBlockHeaderSize, BlockHeader(body));
  return absl::OkStatus();
}

absl::StatusOr<uint64_t> BlockSize(ArchiveKind kind, std::string_view start, uint64_t available) {
  if (start.size() < kBlockHeaderSize) return CutOff(kind, "it ends inside a block's header");
  const std::string_view length = start.substr(0, 8);
  if (Crc32(length) != FromLittleEndian(start.substr(8, 4)) ||
      FromLittleEndian(length) > kLargestBody) {
    return DamagedArchive(kind, "a block's length does not match its checksum");
  }
  const uint64_t size = kBlockHeaderSize + FromLittleEndian(length);
  if (size > available) {
    return CutOff(kind, absl::StrCat("its last block has ", available, " of ", size, " bytes"));
  }
  return size;
}

absl::Status ParseBlock(ArchiveKind kind, std::string_view block,
                        google::protobuf::MessageLite* message) {
  if (block.size() < kBlockHeaderSize) return CutOff(kind, "it ends inside a block's header");
  const std::string_view body = block.substr(kBlockHeaderSize);
  if (Crc32(body) != FromLittleEndian(block.substr(12, 4))) {
    return DamagedArchive(kind, "a block does not match its checksum");
  }
  if (!message->ParseFromArray(body.data(), static_cast<int>(body.size()))) {
    return DamagedArchive(kind, "a block is not a " + std::string(message->GetTypeName()));
  }
  return absl::OkStatus();
}

absl::Status DamagedArchive(ArchiveKind kind, std::string_view how) {
  return Failure(Reason::kFileDamaged, "",
                 "the " + NounOf(kind) + " is damaged: " + std::string(how));
}

uint32_t Crc32(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace posewire
