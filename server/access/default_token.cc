#include "server/access/default_token.h"

#include <openssl/rand.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "common/file.h"
#include "core/base/status.h"
#include "server/access/tokens.h"
#include "wire/secret_file.h"

namespace posewire {
namespace {

// The file appears whole or not at all, and never replaces another.
absl::Status MakeTokenFile(const std::filesystem::path& file) {
  std::array<unsigned char, 32> secret{};
  if (RAND_bytes(secret.data(), secret.size()) != 1) {
    return absl::InternalError("the system gives no random numbers");
  }
  const std::string line = absl::BytesToHexString(std::string(secret.begin(), secret.end())) + "\n";
  const auto failure = [&] { return FileError("create", file, {errno, std::generic_category()}); };

  std::string draft = file.string() + ".XXXXXX";
  const int descriptor = mkstemp(draft.data());
  if (descriptor < 0) return failure();
  const absl::Cleanup discard = [&] {
    close(descriptor);
    unlink(draft.c_str());
  };
  if (write(descriptor, line.data(), line.size()) != std::ssize(line) || fsync(descriptor) != 0 ||
      (link(draft.c_str(), file.c_str()) != 0 && errno != EEXIST)) {
    return failure();
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> ReadOrMakeToken(const std::filesystem::path& file) {
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) {
    std::filesystem::create_directories(file.parent_path(), ignored);
    POSEWIRE_RETURN_IF_ERROR(MakeTokenFile(file));
  }
  POSEWIRE_ASSIGN_OR_RETURN(std::string token, ReadSecretFile(file));
  absl::StripAsciiWhitespace(&token);
  if (token.size() < Tokens::kShortest || !std::ranges::all_of(token, absl::ascii_isgraph)) {
    return absl::InvalidArgumentError(
        absl::StrCat(file.string(), " must hold one word of at least ", Tokens::kShortest,
                     " visible ASCII characters; delete it to have a new token made"));
  }
  return token;
}

}  // namespace posewire
