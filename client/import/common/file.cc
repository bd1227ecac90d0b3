#include "client/import/common/file.h"

#include <cerrno>
#include <cstdint>
#include <fstream>
#include <system_error>

#include "client/import/common/allowance.h"
#include "client/import/common/scene.h"
#include "client/unicode/decode.h"
#include "core/base/status.h"

namespace posewire {
namespace {

constexpr uintmax_t kLargestFile = INT32_MAX;

}  // namespace

absl::StatusOr<std::string> ReadAssetBytes(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (status.type() == std::filesystem::file_type::not_found) {
    return Failure(Reason::kFileNotFound, "", "no such file");
  }
  if (std::filesystem::is_directory(status)) return BadAsset("this is a folder, not a file");
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return BadAsset("cannot be read: " + error.message());
  if (size > kLargestFile) return BadAsset("files over 2 GiB are not read");

  AllowFor(size);
  std::string bytes(size, '\0');
  std::ifstream stream(path, std::ios::binary);
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) {
    return BadAsset("cannot be read: " + std::generic_category().message(errno));
  }
  if (bytes.starts_with("version https://git-lfs")) {
    return BadAsset("this is a Git LFS pointer, not the file itself; run `git lfs pull`");
  }
  return bytes;
}

absl::StatusOr<std::string> DecodeAssetText(std::string_view bytes) {
  absl::StatusOr<std::string> text = DecodeText(bytes);
  if (!text.ok()) return BadAsset(std::string(text.status().message()));
  return text;
}

}  // namespace posewire
