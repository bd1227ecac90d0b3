#include "client/cli/command.h"

#include <CLI/CLI.hpp>

#include "client/render/table.h"
#include "core/base/names.h"

namespace posewire::cli {
namespace {

std::string FullName(const CLI::App& command) {
  const CLI::App* parent = command.get_parent();
  return (parent == nullptr ? "" : FullName(*parent) + " ") + command.get_name();
}

std::string HelpFooter(const CommandHelp& help) {
  std::string footer = help.details.empty() ? "" : Wrap(help.details, kLineWidth) + "\n\n";
  footer += "Examples:";
  for (const std::string& example : help.examples) footer += "\n  posewire " + example;
  return footer;
}

// A group keeps the words that are none of its commands, so that the nearest one can be named.
void RefuseStrayWords(const CLI::App& group) {
  if (group.get_parent() != nullptr) RefuseStrayWords(*group.get_parent());
  const std::vector<std::string> rest = group.remaining();
  if (rest.empty() || rest[0] == "--") return;
  std::vector<std::string> names;
  for (const CLI::App* command : group.get_subcommands({})) names.push_back(command->get_name());
  throw CommandFailure(WrongUsageOf(group, rest[0].starts_with('-')
                                               ? rest[0] + " must follow a command"
                                               : UnknownName("command", rest[0], names)));
}

}  // namespace

CLI::App& AddCommand(CLI::App& parent, const CommandHelp& help) {
  CLI::App* command = parent.add_subcommand(help.name, help.summary);
  return *command->group("Commands")->footer(HelpFooter(help))->prefix_command(false);
}

void SetAction(CLI::App& command, std::function<absl::Status()> run) {
  command.callback([&command, run = std::move(run)] {
    RefuseStrayWords(*command.get_parent());
    if (absl::Status status = run(); !status.ok()) throw CommandFailure(std::move(status));
  });
}

CLI::App& AddCommandGroup(CLI::App& parent, const CommandHelp& help) {
  CLI::App& group = AddCommand(parent, help);
  MakeCommandGroup(group, help);
  return group;
}

void MakeCommandGroup(CLI::App& group, const CommandHelp& help) {
  group.footer(HelpFooter(help))->prefix_command()->require_subcommand(0, 1);
  group.callback([&group] {
    if (!group.get_subcommands().empty()) return;
    RefuseStrayWords(group);
    const std::string above = group.get_parent() == nullptr ? "" : FullName(*group.get_parent());
    throw CommandFailure(WrongUsage("give a command\n\n" + group.help(above)));
  });
}

absl::Status WrongUsageOf(const CLI::App& command, const std::string& message) {
  return WrongUsage(message + "\nSee `" + FullName(command) + " --help`.");
}

}  // namespace posewire::cli
