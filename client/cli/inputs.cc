#include "client/cli/inputs.h"

#include "client/cli/console.h"
#include "client/text/scalars.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "core/base/utf8.h"

namespace posewire::cli {
namespace {

// From NAME=SOURCE or NAME=SOURCE@START:END. A source's own name may hold any of those signs.
absl::StatusOr<ClipCut> ParseClipCut(const std::string& written) {
  const size_t equals = written.find('=');
  if (equals == 0 || equals == std::string::npos || !IsUtf8(written)) {
    return absl::InvalidArgumentError("expected NAME=SOURCE or NAME=SOURCE@START:END, not " +
                                      Quoted(written));
  }
  ClipCut cut{written.substr(0, equals), written.substr(equals + 1)};
  const size_t at = cut.source.rfind('@');
  const size_t colon = cut.source.find(':', at);
  if (colon == std::string::npos) return cut;
  if (colon > at + 1) {
    POSEWIRE_ASSIGN_OR_RETURN(cut.start,
                              text::ParseDouble(cut.source.substr(at + 1, colon - at - 1)));
  }
  if (colon + 1 < cut.source.size()) {
    POSEWIRE_ASSIGN_OR_RETURN(cut.end, text::ParseDouble(cut.source.substr(colon + 1)));
  }
  cut.source.resize(at);
  return cut;
}

}  // namespace

void AddAssetsArgument(CLI::App& command, std::vector<std::filesystem::path>& files) {
  AddArgument(command, "FILE", files,
              "glTF, VRM, FBX, BVH or Collada. The first gives the skeleton, and the clips of "
              "the others are fitted to it")
      ->required();
}

void AddUnitAndAxisOptions(CLI::App& command, ImportFlags& flags) {
  AddOption(command, "--unit", "METRES", flags.unit,
            "The assets' unit of length: 0.01 for centimetres. Default: what they say");
  AddOption(command, "--up-axis", "x|y|z", flags.up_axis,
            "The assets' axis that points up. Default: what they say")
      ->check(OneOf({"x", "y", "z"}));
}

void AddImportClipOption(CLI::App& command, ImportFlags& flags) {
  AddOption(command, "--import-clip", "NAME=SOURCE", flags.clips,
            "Renames a clip. NAME=SOURCE@START:END cuts one from it, between those seconds. "
            "Repeat it for more")
      ->check(
          [](const std::string& cut) { return std::string(ParseClipCut(cut).status().message()); });
  AddOption(command, "--roles", "FILE", flags.role_maps,
            "A map of bones' roles, for a skeleton whose roles are not found. Repeat it for more");
  AddOption(command, "--capture", "CLIP", flags.captures,
            "Moves a take of raw motion capture to the origin, and gives it a root track and foot "
            "contacts. Repeat it for more");
  AddOption(command, "--capture-loop", "CLIP", flags.looped_captures,
            "The same, and cuts it to one closed cycle");
}

ImportOptions WithImportFlags(const ImportFlags& flags, ImportOptions options) {
  if (flags.unit) options.metres_per_unit = flags.unit;
  if (flags.up_axis == "x") options.up_axis = UpAxis::kX;
  if (flags.up_axis == "y") options.up_axis = UpAxis::kY;
  if (flags.up_axis == "z") options.up_axis = UpAxis::kZ;
  for (const std::string& cut : flags.clips) options.clips.push_back(*ParseClipCut(cut));
  options.role_maps.insert(options.role_maps.begin(), flags.role_maps.begin(),
                           flags.role_maps.end());
  for (const std::string& clip : flags.captures) options.captures.push_back({clip});
  for (const std::string& clip : flags.looped_captures) options.captures.push_back({clip, true});
  options.retarget_progress = [](const std::filesystem::path& file, size_t index, size_t count) {
    if (count > 1) ShowProgress("Retargeting " + file.filename().string(), index, count);
  };
  options.progress = [](const std::filesystem::path& file, size_t index, size_t count) {
    ShowProgress("Reading " + file.filename().string(), index, count);
  };
  return options;
}

void TellOfImport(const ImportedRig& imported) {
  for (const std::string& note : imported.notes) Tell("note: " + note);
  for (const std::string& warning : imported.warnings) Tell("warning: " + warning);
}

absl::StatusOr<ImportedRig> ImportAndTell(std::span<const std::filesystem::path> assets,
                                          const ImportOptions& options) {
  absl::StatusOr<ImportedRig> imported = ImportAssets(assets, options);
  if (imported.ok()) TellOfImport(*imported);
  return imported;
}

absl::StatusOr<GivenFiles> SortFiles(std::span<const std::filesystem::path> paths) {
  GivenFiles files;
  for (const std::filesystem::path& path : paths) {
    if (IsAssetPath(path)) {
      files.assets.push_back(path);
    } else if (files.text) {
      return WrongUsage("give one graph or scenario at a time: neither " + files.text->string() +
                        " nor " + path.string() + " has the extension of an asset");
    } else {
      files.text = path;
    }
  }
  return files;
}

void ShowUploadProgress(uint64_t done, uint64_t total) { ShowProgress("Uploading", done, total); }

absl::StatusOr<Playback> StartPlaying(const ScenarioFile& file, TemporaryResources* resources,
                                      bool record) {
  POSEWIRE_ASSIGN_OR_RETURN(const Staged staged,
                            Stage(file, resources, {TellOfImport, ShowUploadProgress}));
  POSEWIRE_RETURN_IF_ERROR(text::Refusal(staged.errors));
  Tell(staged.warnings);
  return Playback::Start(file, staged, resources, record);
}

absl::Status PlayStep(Playback* playback) {
  POSEWIRE_RETURN_IF_ERROR(KeepGoing());
  if (absl::Status status = playback->Step(); !status.ok()) {
    if (absl::IsUnavailable(status)) return status;
    return text::Refusal(std::vector{playback->Locate(ToError(status))});
  }
  Tell(CommandWarnings(*playback));
  ShowProgress("Playing", playback->steps_taken(), playback->step_count());
  return absl::OkStatus();
}

std::vector<text::Diagnostic> CommandWarnings(const Playback& playback) {
  std::vector<text::Diagnostic> warnings;
  for (const v1::Error& error : playback.reply().command_errors()) {
    warnings.push_back(playback.Locate(error));
    warnings.back().warning = true;
  }
  return warnings;
}

}  // namespace posewire::cli
