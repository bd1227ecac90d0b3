// The `posewire` program: builds the CLI11 parser, which runs the command that was given.

#include <CLI/CLI.hpp>
#include <csignal>

#include "absl/strings/numbers.h"
#include "client/cli/commands.h"
#include "client/cli/console.h"
#include "client/cli/environment.h"
#include "client/import/common/allowance.h"
#include "client/import/isolation.h"
#include "client/render/table.h"
#include "common/help_formatter.h"
#include "core/base/status.h"

namespace posewire::cli {
namespace {

class CommandFormatter : public HelpFormatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_type_name().empty() ? "" : " " + option->get_type_name();
  }

  std::string make_option_desc(const CLI::Option* option) const override {
    return Wrap(option->get_description(), kLineWidth - kColumn);
  }

  std::string make_usage(const CLI::App* app, std::string name) const override {
    std::string usage = "\nUsage: " + std::move(name);
    for (const CLI::Option* option : app->get_options()) {
      const bool many = option->get_multi_option_policy() == CLI::MultiOptionPolicy::TakeAll;
      const std::string part = option->get_name() + make_option_opts(option) + (many ? "..." : "");
      if (option->get_required()) usage += " " + part;
      if (!option->get_required() && option->get_positional()) usage += " [" + part + "]";
    }
    return usage + (app->get_subcommands({}).empty() ? " [OPTIONS]\n" : " COMMAND\n");
  }
};

// The child process that reads an asset takes it, and has nobody to tell that it is wrong.
absl::Status CheckImportAllowance() {
  POSEWIRE_ASSIGN_OR_RETURN(const std::string text, Variable(kAllowanceVariable));
  if (double factor = 0; text.empty() || (absl::SimpleAtod(text, &factor) && factor > 0)) {
    return absl::OkStatus();
  }
  return WrongUsage(std::string(kAllowanceVariable) + " must be a number above 0");
}

absl::Status Main(int argc, char** argv) {
  POSEWIRE_RETURN_IF_ERROR(CheckImportAllowance());
  const CommandHelp program{
      .name = "posewire",
      .summary = "Imports characters, checks and plays animation graphs, and manages a server.",
      .details =
          "Every command has its own --help. Exit status: 0, or 1 for a refusal, or 2 for "
          "wrong usage.",
      .examples = {"demo my-demo", "info my-demo/hero.glb", "run my-demo/duel.yaml"}};
  CLI::App app(program.summary, program.name);
  app.formatter(std::make_shared<CommandFormatter>());
  app.set_help_flag("-h,--help", "Show this help");
  app.set_version_flag("--version", "posewire " POSEWIRE_VERSION, "Show the version");
  MakeCommandGroup(app, program);
  // In the order that help lists them.
  for (const auto add :
       {AddDemoCommand,       AddInitCommand,     AddViewCommand,   AddInfoCommand,
        AddPoseCommand,       AddHitboxesCommand, AddNodesCommand,  AddSchemaCommand,
        AddValidateCommand,   AddBundleCommand,   AddRunCommand,    AddInspectCommand,
        AddReplayCommand,     AddDiffCommand,     AddUploadCommand, AddRigsCommand,
        AddGraphsCommand,     AddSessionsCommand, AddWatchCommand,  AddSnapshotsCommand,
        AddRecordingsCommand, AddBenchCommand,    AddLoadCommand,   AddHealthCommand,
        AddVersionCommand}) {
    add(app);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    app.exit(help);
  } catch (const CLI::ParseError& error) {
    const CLI::App* command = &app;
    while (!command->get_subcommands().empty()) command = command->get_subcommands().front();
    // CLI11 checks values before it looks for --help.
    if (command->get_help_ptr()->empty()) return WrongUsageOf(*command, error.what());
    app.exit(CLI::CallForHelp());
  } catch (const CommandFailure& failure) {
    return failure.status;
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace posewire::cli

int main(int argc, char** argv) try {
  posewire::HandleReaderSubcommand(argc, argv);
  // A closed pipe becomes a failed write, so that a command can still tidy up after itself.
  std::signal(SIGPIPE, SIG_IGN);
  absl::Status status = posewire::cli::Main(argc, argv);
  status.Update(posewire::cli::FlushOutput());
  const int exit_status = posewire::cli::Conclude(status);
  posewire::cli::RaiseDeferredInterrupt();
  return exit_status;
} catch (const std::exception& exception) {
  return posewire::cli::Conclude(absl::InternalError(exception.what()));
}
