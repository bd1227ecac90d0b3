// The `posewire` program: turns the commands' descriptions into a CLI11 parser, and runs one.

#include <CLI/CLI.hpp>
#include <csignal>
#include <map>

#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/import/isolation.h"
#include "client/render/table.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire::cli {
namespace {

constexpr size_t kHelpColumn = 30;

class HelpFormatter : public CLI::Formatter {
 public:
  HelpFormatter() {
    column_width(kHelpColumn);
    label("SUBCOMMAND", "COMMAND");
    label("Positionals", "Arguments");
  }

  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_type_name().empty() ? "" : " " + option->get_type_name();
  }

  std::string make_option_desc(const CLI::Option* option) const override {
    return Wrap(option->get_description(), kLineWidth - kHelpColumn);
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

CLI::Option* AddFlag(const Flag& flag, CLI::App* app) {
  const bool positional = !flag.name.starts_with('-');
  if (!positional && flag.value.empty()) {
    return app->add_flag(flag.name, flag.help)->disable_flag_override();
  }
  CLI::Option* option = app->add_option(flag.name, flag.help)->type_name(flag.value);
  option->required(flag.count == Flag::Count::kOne || flag.count == Flag::Count::kAtLeastOne);
  if (flag.count == Flag::Count::kAny || flag.count == Flag::Count::kAtLeastOne) {
    option->take_all();
    if (positional) option->expected(1, -1)->allow_extra_args();
  }
  return option;
}

void AddCommand(const Command& command, CLI::App* app) {
  for (const Flag& flag : command.flags) AddFlag(flag, app);
  for (const Flag& flag : ConnectionFlags(command)) AddFlag(flag, app)->group("Connection");
  std::string footer = command.details.empty() ? "" : Wrap(command.details, kLineWidth) + "\n\n";
  footer += "Examples:";
  for (const std::string& example : command.examples) footer += "\n  posewire " + example;
  app->footer(footer);
  // A word that is no command is kept, so that the nearest command can be named.
  app->prefix_command(!command.subcommands.empty());
  app->require_subcommand(0, 1);
  for (const Command& subcommand : command.subcommands) {
    AddCommand(subcommand,
               app->add_subcommand(subcommand.name, subcommand.summary)->group("Commands"));
  }
}

absl::Status Dispatch(const Command& command, const CLI::App& app, const std::string& name) {
  std::vector<std::string> names;
  names.reserve(command.subcommands.size());
  for (const Command& subcommand : command.subcommands) names.push_back(subcommand.name);
  if (const std::vector<std::string> rest = app.remaining(); !rest.empty() && rest[0] != "--") {
    return WrongUsage((rest[0].starts_with('-') ? rest[0] + " must follow a command"
                                                : UnknownName("command", rest[0], names)) +
                      "\nSee `" + name + " --help`.");
  }
  for (const Command& subcommand : command.subcommands) {
    if (!app.got_subcommand(subcommand.name)) continue;
    return Dispatch(subcommand, *app.get_subcommand(subcommand.name), name + " " + subcommand.name);
  }
  if (command.run == nullptr) {
    return WrongUsage("give a command\n\n" +
                      app.help(app.get_parent() == nullptr ? "" : "posewire"));
  }

  Arguments arguments;
  std::vector<Flag> flags = ConnectionFlags(command);
  flags.insert(flags.begin(), command.flags.begin(), command.flags.end());
  for (const Flag& flag : flags) {
    for (const std::string& value : app.get_option(flag.name)->results()) {
      POSEWIRE_RETURN_IF_ERROR(CheckValue(flag, value));
      arguments.Add(flag.name, value);
    }
  }
  POSEWIRE_RETURN_IF_ERROR(ReadConnection(command, arguments));
  return command.run(arguments);
}

absl::Status Main(int argc, char** argv) {
  const Command program{
      .name = "posewire",
      .summary = "Imports characters, checks and plays animation graphs, and manages a server.",
      .details =
          "Every command has its own --help. Exit status: 0, or 1 for a refusal, or 2 for "
          "wrong usage.",
      .examples = {"demo my-demo", "info my-demo/hero.glb", "run my-demo/duel.yaml"},
      .subcommands = AllCommands()};
  CLI::App app(program.summary, program.name);
  app.formatter(std::make_shared<HelpFormatter>());
  app.set_help_flag("-h,--help", "Show this help");
  app.set_version_flag("--version", "posewire " POSEWIRE_VERSION, "Show the version");
  AddCommand(program, &app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    app.exit(help);
    return absl::OkStatus();
  } catch (const CLI::ParseError& error) {
    std::string name = program.name;
    for (const CLI::App* at = &app; !at->get_subcommands().empty();) {
      at = at->get_subcommands().front();
      name += " " + at->get_name();
    }
    return WrongUsage(error.what() + ("\nSee `" + name + " --help`."));
  }
  return Dispatch(program, app, program.name);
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
