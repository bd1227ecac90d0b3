// A recording or a snapshot, shown read-only.
#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "client/import/import.h"
#include "client/viewer/backend.h"
#include "client/viewer/recording_index.h"

namespace posewire::viewer {

// Characters wear the meshes of whichever of `skins` has their bones.
absl::StatusOr<std::unique_ptr<Backend>> OpenRecordingBackend(
    const std::filesystem::path& path, std::span<const ImportedRig> skins,
    const RecordingIndex::Progress& progress);

}  // namespace posewire::viewer
