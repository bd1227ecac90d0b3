// Snapshots and recordings, between an engine and files.
#pragma once

#include <filesystem>
#include <string>

#include "client/cli/output_file.h"
#include "posewire/client.h"

namespace posewire::cli {

// Each commits the file, and gives its size.
absl::StatusOr<uint64_t> SaveSnapshotTo(Client& client, const std::string& session,
                                        OutputFile* file);
absl::StatusOr<uint64_t> DownloadRecordingTo(Client& client, const std::string& recording,
                                             OutputFile* file);

// A refusal names the file.
absl::StatusOr<v1::SessionInfo> RestoreSnapshotFrom(Client& client,
                                                    const v1::RestoreSnapshotRequest& request,
                                                    const std::filesystem::path& path);

}  // namespace posewire::cli
