#include "wire/secret_file.h"

#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>

#include "core/base/status.h"

namespace posewire {

absl::StatusOr<std::string> ReadSecretFile(const std::filesystem::path& path) {
  constexpr uintmax_t kLargest = 4 << 20;
  const auto refuse = [&](const std::string& cause) {
    // The secret itself is easily given where its file's name belongs.
    std::error_code ignored;
    const bool is_path =
        std::filesystem::exists(path, ignored) || (path.native().find('\n') == std::string::npos &&
                                                   (path.has_extension() || path.is_absolute()));
    return Failure(Reason::kBadCredentials, "",
                   "cannot read " + (is_path ? path.string() : "the file") + ": " + cause);
  };
  std::error_code cause;
  const uintmax_t size = std::filesystem::file_size(path, cause);
  if (cause == std::errc::not_supported) return refuse("it is not a regular file");
  if (cause) return refuse(cause.message());
  if (size > kLargest) return refuse("it is over 4 MiB");
  const std::ifstream file(path, std::ios::binary);
  if (!file) return refuse(std::generic_category().message(errno));
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

}  // namespace posewire
