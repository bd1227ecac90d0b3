// The child's arguments are the subcommand, the options, the role maps and the files. It answers
// with the reports of proto/asset_reader.proto.
#include "client/import/isolation.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/import/child_process.h"
#include "client/import/common/allowance.h"
#include "client/import/common/file.h"
#include "client/import/common/scene.h"
#include "client/import/read_assets.h"
#include "client/import/result_message.h"
#include "core/base/status.h"

namespace posewire {
namespace {

constexpr std::string_view kReaderSubcommand = "read-assets";
constexpr size_t kOptionCount = 4;

// Whether this program's main() offers the subcommand.
constinit bool has_reader_subcommand = false;

std::vector<std::string> ChildArguments(std::span<const std::filesystem::path> files,
                                        const ImportOptions& options) {
  std::vector<std::string> arguments = {
      std::string(kReaderSubcommand),
      options.metres_per_unit ? absl::StrFormat("%.17g", *options.metres_per_unit) : "",
      options.up_axis ? absl::StrCat(static_cast<int>(*options.up_axis)) : "",
      options.meshes ? "meshes" : "", absl::StrCat(options.role_maps.size())};
  for (const std::filesystem::path& map : options.role_maps) arguments.push_back(map.string());
  for (const std::filesystem::path& file : files) arguments.push_back(file.string());
  return arguments;
}

void ReadForParent(std::span<char*> arguments) {
  ImportOptions options;
  if (*arguments[0] != '\0') options.metres_per_unit = std::strtod(arguments[0], nullptr);
  if (*arguments[1] != '\0') options.up_axis = static_cast<UpAxis>(*arguments[1] - '0');
  options.meshes = *arguments[2] != '\0';
  options.progress = [](const std::filesystem::path&, size_t, size_t) {
    asset_reader::Report report;
    report.set_next_file(true);
    SendToParent(report.SerializeAsString());
    RenewAllowance();
  };
  options.retarget_progress = [](const std::filesystem::path&, size_t index, size_t count) {
    asset_reader::Report report;
    report.mutable_next_clip()->set_index(index);
    report.mutable_next_clip()->set_count(count);
    SendToParent(report.SerializeAsString());
  };
  const std::span<char*> paths = arguments.subspan(kOptionCount);
  const auto maps =
      std::clamp<ptrdiff_t>(std::strtol(arguments[3], nullptr, 10), 0, std::ssize(paths) - 1);
  options.role_maps.assign(paths.begin(), paths.begin() + maps);
  const std::vector<std::filesystem::path> files(paths.begin() + maps, paths.end());
  EnforceAllowance();
  absl::StatusOr<ImportedRig> imported = ReadAssets(files, options);
  EndAllowance();
  asset_reader::Report report;
  if (imported.ok()) {
    *report.mutable_result() = ToResultMessage(*std::move(imported));
  } else {
    *report.mutable_refusal() = ToError(imported.status());
  }
  SendToParent(report.SerializeAsString());
}

// What came of one child.
struct Attempt {
  // Nothing if it gave no answer.
  std::optional<absl::StatusOr<ImportedRig>> answer;
  size_t file = 0;
  std::optional<int> wait_status;

  int signal() const {
    return wait_status && WIFSIGNALED(*wait_status) ? WTERMSIG(*wait_status) : 0;
  }

  bool out_of_memory() const {
    return wait_status && WIFEXITED(*wait_status) &&
           WEXITSTATUS(*wait_status) == kOutOfMemoryStatus;
  }
};

Attempt AskChild(std::span<const std::filesystem::path> files, const ImportOptions& options) {
  const auto child = ReaderProcess::Start(ChildArguments(files, options));
  if (!child.ok()) return {.answer = InAsset(files[0], child.status())};
  Attempt attempt;
  size_t next_file = 0;
  while (const std::optional<std::string> message = (*child)->Receive()) {
    asset_reader::Report report;
    if (!report.ParseFromString(*message)) continue;
    if (report.has_next_file() && next_file < files.size()) {
      attempt.file = next_file++;
      if (options.progress) options.progress(files[attempt.file], attempt.file, files.size());
    } else if (report.has_next_clip() && options.retarget_progress) {
      options.retarget_progress(files[attempt.file], report.next_clip().index(),
                                report.next_clip().count());
    } else if (report.has_result()) {
      std::optional<ImportedRig> imported = FromResultMessage(std::move(*report.mutable_result()));
      if (imported) attempt.answer.emplace(*std::move(imported));
    } else if (report.has_refusal()) {
      attempt.answer.emplace(FromError(report.refusal()));
    }
  }
  attempt.wait_status = (*child)->Wait();
  return attempt;
}

absl::Status WhyNoAnswer(const Attempt& attempt) {
  const int signal = attempt.signal();
  if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP || signal == SIGKILL) {
    return absl::CancelledError(
        absl::StrCat("reading it was stopped by SIG", sigabbrev_np(signal)));
  }
  if (signal == kOutOfTimeSignal || attempt.out_of_memory()) {
    return BadAsset(absl::StrCat(
        "the file is probably damaged: reading it takes more ",
        signal == kOutOfTimeSignal ? "time" : "memory", " than is allowed for its size. Export it ",
        "again, or if it is sound, set ", kAllowanceVariable, "=10 to allow ten times as much"));
  }
  const char* name = sigabbrev_np(signal);
  return BadAsset(absl::StrCat("the file is damaged, or holds something that its reader cannot ",
                               "take: the reader crashed",
                               name == nullptr ? "" : absl::StrCat(" with SIG", name),
                               ". Export it again, as glTF if you can"));
}

}  // namespace

void HandleReaderSubcommand(int argc, char** argv) {
  has_reader_subcommand = true;
  const std::span<char*> arguments(argv, argc);
  if (arguments.size() <= 2 + kOptionCount || arguments[1] != kReaderSubcommand) return;
  ReadForParent(arguments.subspan(2));
  // The thread that enforces the allowance still runs, so static destructors must not.
  _exit(0);
}

absl::StatusOr<ImportedRig> ReadAssetsApart(std::span<const std::filesystem::path> files,
                                            const ImportOptions& options) {
  if (!has_reader_subcommand || !ReaderProcess::CanStart()) return ReadAssets(files, options);
  Attempt attempt = AskChild(files, options);
  if (attempt.answer) return *std::move(attempt.answer);
  absl::Status failure = InAsset(files[attempt.file], WhyNoAnswer(attempt));

  // Trouble with a mesh is no reason to refuse, but a second wait for a reader that hangs would be.
  const bool mesh_suspected = options.meshes && attempt.file == 0 && IsGltfPath(files[0]) &&
                              absl::IsInvalidArgument(failure) &&
                              attempt.signal() != kOutOfTimeSignal;
  if (!mesh_suspected) return failure;
  ImportOptions without_meshes = options;
  without_meshes.meshes = false;
  absl::StatusOr<ImportedRig> imported = ReadAssetsApart(files, without_meshes);
  if (imported.ok()) {
    imported->warnings.push_back(files[0].string() +
                                 ": its meshes are damaged, and left out; export it again");
  }
  return imported;
}

}  // namespace posewire
