// Keeps an authorizer's tokens those of a file.
#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <stop_token>
#include <string>
#include <thread>

#include "absl/status/statusor.h"
#include "server/access/authorizer.h"

namespace posewire {

// Follows the file by its content, so it may be edited, replaced or relinked. While it is missing
// or malformed, the last good tokens stay in force.
class TokensFile {
 public:
  // Fails unless the file lists a token now. The authorizer must outlive the result.
  static absl::StatusOr<std::unique_ptr<TokensFile>> Follow(std::filesystem::path path,
                                                            Authorizer& authorizer);

  // Whether the tokens in force are the file's.
  bool ok() const { return ok_; }

 private:
  using Reading = absl::StatusOr<std::string>;

  TokensFile(std::filesystem::path path, Authorizer& authorizer)
      : path_(std::move(path)), authorizer_(authorizer) {}

  Reading Read() const;
  // Gives the number of tokens.
  absl::StatusOr<size_t> Apply(const Reading& reading);
  void Poll(const std::stop_token& stop, Reading applied);

  const std::filesystem::path path_;
  Authorizer& authorizer_;
  std::atomic<bool> ok_ = true;
  std::jthread thread_;
};

}  // namespace posewire
