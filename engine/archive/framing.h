// The header and the checksummed blocks that posewire/storage/v1/archive.proto documents.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "google/protobuf/message_lite.h"

namespace posewire {

enum class ArchiveKind : uint8_t { kSnapshot, kRecording };

inline constexpr size_t kArchiveHeaderSize = 12;
inline constexpr size_t kBlockHeaderSize = 16;

std::string ArchiveHeader(ArchiveKind kind);

// What a file that starts with these bytes claims to be.
std::optional<ArchiveKind> KindOf(std::string_view start);

// Fails for the reason WRONG_FILE_KIND, FILE_CUT_OFF, FILE_DAMAGED or FORMAT_TOO_NEW.
absl::Status CheckArchiveHeader(ArchiveKind kind, std::string_view start);

std::string BlockHeader(std::string_view body);

// These two fail if the body is over protobuf's 2 GiB.
absl::Status CheckBlockSize(size_t size);
absl::Status AppendBlock(const google::protobuf::MessageLite& message, std::string* out);

// The size, with its header, of the block that starts with these bytes. Fails if that header is
// damaged, or if the block needs more than the `available` bytes.
absl::StatusOr<uint64_t> BlockSize(ArchiveKind kind, std::string_view start, uint64_t available);

// Checks and parses a whole block.
absl::Status ParseBlock(ArchiveKind kind, std::string_view block,
                        google::protobuf::MessageLite* message);

// DATA_LOSS for the reason FILE_DAMAGED.
absl::Status DamagedArchive(ArchiveKind kind, std::string_view how);

uint32_t Crc32(std::string_view bytes);

}  // namespace posewire
