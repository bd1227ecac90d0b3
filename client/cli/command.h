// Commands as CLI11 subcommands, with this program's help and ways of failing.
#pragma once

#include <CLI/App.hpp>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/cli/exit_status.h"

namespace posewire::cli {

struct CommandHelp {
  std::string name;
  // One line for the list of commands, and what else its own help should say.
  std::string summary;
  std::string details;
  // Each is what follows `posewire`.
  std::vector<std::string> examples;
};

// Carries a failure out of CLI::App::parse(), which runs the command.
struct CommandFailure : std::exception {
  explicit CommandFailure(absl::Status failure) : status(std::move(failure)) {}

  absl::Status status;
};

CLI::App& AddCommand(CLI::App& parent, const CommandHelp& help);

// `run` is called once every option has been checked and stored.
void SetAction(CLI::App& command, std::function<absl::Status()> run);

// A group has only subcommands, of which one must be given. The program itself is one.
CLI::App& AddCommandGroup(CLI::App& parent, const CommandHelp& help);
void MakeCommandGroup(CLI::App& group, const CommandHelp& help);

// Wrong usage, with a pointer to the command's help.
absl::Status WrongUsageOf(const CLI::App& command, const std::string& message);

}  // namespace posewire::cli
