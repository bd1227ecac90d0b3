#include "client/cli/output_file.h"

#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>

#include "core/base/status.h"

namespace posewire::cli {

absl::StatusOr<std::unique_ptr<OutputFile>> OutputFile::Open(const std::filesystem::path& path) {
  std::unique_ptr<OutputFile> output(new OutputFile());
  std::error_code error;
  const std::filesystem::file_status found = std::filesystem::status(path, error);
  const bool regular = std::filesystem::is_regular_file(found);
  // A link to a file stays a link.
  output->path_ = regular && std::filesystem::is_symlink(path, error)
                      ? std::filesystem::canonical(path, error)
                      : path;
  if (std::filesystem::exists(found) && !regular) {
    output->file_ = std::fopen(path.c_str(), "wb");
  } else {
    output->draft_ =
        output->path_.string() + "." + std::to_string(std::random_device()()) + ".part";
    output->file_ = std::fopen(output->draft_.c_str(), "wbx");
  }
  if (output->file_ == nullptr) return output->LastError();
  return output;
}

OutputFile::~OutputFile() {
  if (file_ == nullptr) return;
  std::fclose(file_);
  if (!draft_.empty()) std::remove(draft_.c_str());
}

absl::Status OutputFile::Write(std::string_view bytes) {
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file_) == bytes.size();
  return written ? absl::OkStatus() : LastError();
}

absl::Status OutputFile::Commit() {
  if (std::fflush(file_) != 0) return LastError();
  if (draft_.empty()) return absl::OkStatus();
  if (fsync(fileno(file_)) != 0 || std::rename(draft_.c_str(), path_.c_str()) != 0) {
    return LastError();
  }
  draft_.clear();
  return absl::OkStatus();
}

absl::Status OutputFile::LastError() const {
  const std::string cause = std::generic_category().message(errno);
  return absl::FailedPreconditionError("cannot write " + path_.string() + ": " + cause);
}

absl::Status MakeFolder(const std::filesystem::path& folder) {
  std::error_code error;
  if (!folder.empty()) std::filesystem::create_directories(folder, error);
  if (!error) return absl::OkStatus();
  return absl::FailedPreconditionError("cannot make " + folder.string() + ": " + error.message());
}

absl::Status WriteWholeFile(const std::filesystem::path& path, std::string_view bytes) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> file, OutputFile::Open(path));
  POSEWIRE_RETURN_IF_ERROR(file->Write(bytes));
  return file->Commit();
}

}  // namespace posewire::cli
