// The asset, graph and scenario files that commands are given.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "client/cli/exit_status.h"
#include "client/cli/options.h"
#include "client/scenario/playback.h"

namespace posewire::cli {

struct ImportFlags {
  std::optional<double> unit;
  std::string up_axis;
  // As written, and known to parse.
  std::vector<std::string> clips;
  std::vector<std::filesystem::path> role_maps;
  std::vector<std::string> captures;
  std::vector<std::string> looped_captures;
};

void AddAssetsArgument(CLI::App& command, std::vector<std::filesystem::path>& files);
void AddUnitAndAxisOptions(CLI::App& command, ImportFlags& flags);
// Those that make, change or fit clips.
void AddImportClipOption(CLI::App& command, ImportFlags& flags);

// `options` with the flags applied, and with progress shown.
ImportOptions WithImportFlags(const ImportFlags& flags, ImportOptions options = {});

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
absl::StatusOr<GivenFiles> SortFiles(std::span<const std::filesystem::path> paths);

void ShowUploadProgress(uint64_t done, uint64_t total);

// Stages the scenario and makes its session. Tells of warnings, and fails with all errors.
absl::StatusOr<Playback> StartPlaying(const ScenarioFile& file, TemporaryResources* resources,
                                      bool record = false);

// Takes one step. A refusal is placed in the file, and commands that had no effect are told of.
absl::Status PlayStep(Playback* playback);

// The last step's command errors, as warnings.
std::vector<text::Diagnostic> CommandWarnings(const Playback& playback);

}  // namespace posewire::cli
