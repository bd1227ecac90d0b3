// Lays out a program's help the same with every version of CLI11, whose own layout varies.
#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace posewire {

class HelpFormatter : public CLI::Formatter {
 public:
  // Where descriptions start.
  static constexpr size_t kColumn = 30;

  std::string make_help(const CLI::App* app, std::string name,
                        CLI::AppFormatMode /*mode*/) const override {
    std::string arguments;
    for (const CLI::Option* option : app->get_options()) {
      if (option->get_positional()) arguments += Row(option->get_name(true), *option);
    }
    std::string text =
        app->get_description() + "\n" + make_usage(app, name) + Section("Arguments", arguments);
    for (const std::string& group : app->get_groups()) {
      std::string rows;
      for (const CLI::Option* option : app->get_options()) {
        if (option->get_positional() || option->get_group() != group) continue;
        rows += Row(option->get_name(false, true), *option);
      }
      text += Section(group == "OPTIONS" ? "Options" : group, rows);
    }
    std::string commands;
    for (const CLI::App* command : app->get_subcommands({})) {
      if (!command->get_group().empty())
        commands += Row(command->get_name(), command->get_description());
    }
    return text + Section("Commands", commands) + "\n" + app->get_footer() + "\n";
  }

  std::string make_usage(const CLI::App* /*app*/, std::string name) const override {
    return "Usage: " + name + " [OPTIONS]\n";
  }

  std::string make_option_opts(const CLI::Option* option) const override {
    std::string text;
    if (!option->get_type_name().empty()) {
      text = " " + option->get_type_name();
      if (!option->get_default_str().empty()) text += "=" + option->get_default_str();
    }
    return option->get_envname().empty() ? text : text + " (Env:" + option->get_envname() + ")";
  }

 private:
  static std::string Section(const std::string& heading, const std::string& rows) {
    return heading.empty() || rows.empty() ? "" : absl::StrCat("\n", heading, ":\n", rows);
  }

  static std::string Row(const std::string& name, const std::string& description) {
    const std::string next_line = "\n" + std::string(kColumn, ' ');
    const size_t used = name.size() + 2;
    return absl::StrCat("  ", name, used < kColumn ? std::string(kColumn - used, ' ') : next_line,
                        absl::StrReplaceAll(description, {{"\n", next_line}}), "\n");
  }

  std::string Row(const std::string& name, const CLI::Option& option) const {
    return Row(name + make_option_opts(&option), make_option_desc(&option));
  }
};

}  // namespace posewire
