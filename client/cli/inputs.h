// The asset, graph and scenario files that commands are given.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "client/cli/command.h"
#include "client/scenario/playback.h"

namespace posewire::cli {

Flag AssetsArgument();
Flag UnitFlag();
Flag UpAxisFlag();
Flag ImportClipFlag();

// `options` with those three flags applied, and with progress shown.
ImportOptions WithImportFlags(const Arguments& arguments, ImportOptions options = {});

// Imports, and tells of the warnings and notes.
absl::StatusOr<ImportedRig> ImportAndTell(std::span<const std::filesystem::path> assets,
                                          const ImportOptions& options);
void TellOfImport(const ImportedRig& imported);

// The FILE arguments, told apart by their extensions.
struct GivenFiles {
  std::vector<std::filesystem::path> assets;
  // A graph or a scenario.
  std::optional<std::filesystem::path> text;
};
absl::StatusOr<GivenFiles> SortFiles(const Arguments& arguments);

void ShowUploadProgress(uint64_t done, uint64_t total);

// Stages the scenario and makes its session. Tells of warnings, and fails with all errors.
absl::StatusOr<Playback> StartPlaying(const ScenarioFile& file, TemporaryResources* resources,
                                      bool record = false);

// Takes one step. A refusal is placed in the file, and commands that had no effect are told of.
absl::Status PlayStep(Playback* playback);

// The last step's command errors, as warnings.
std::vector<text::Diagnostic> CommandWarnings(const Playback& playback);

}  // namespace posewire::cli
