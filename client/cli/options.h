// CLI11 options whose values are written as in a scenario, so that a number may be a fraction.
#pragma once

#include <CLI/App.hpp>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace posewire::cli {

// Each stores one value of the option `name`, or throws.
void StoreValue(const std::string& name, const std::string& written, double& target);
void StoreValue(const std::string& name, const std::string& written, uint64_t& target);
void StoreValue(const std::string& name, const std::string& written, std::string& target);
void StoreValue(const std::string& name, const std::string& written, std::filesystem::path& target);

template <typename Value>
void StoreValue(const std::string& name, const std::string& written, std::optional<Value>& target) {
  StoreValue(name, written, target.emplace());
}

template <typename Value>
void StoreValue(const std::string& name, const std::string& written, std::vector<Value>& target) {
  StoreValue(name, written, target.emplace_back());
}

// An option such as `--clip NAME`. It may be repeated if `target` is a vector. An empty value is
// refused, so an empty string means that it was not given. `target` must outlive the parser.
template <typename Target>
CLI::Option* AddOption(CLI::App& command, const std::string& name, const std::string& value_name,
                       Target& target, const std::string& help) {
  CLI::Option* option = command.add_option(name, help)->type_name(value_name);
  if constexpr (requires { target.emplace_back(); }) {
    option->take_all();
    if (option->get_positional()) option->expected(1, -1)->allow_extra_args();
  }
  return option->each([name, &target](const std::string& text) { StoreValue(name, text, target); });
}

// The same, given by position. Its name is in capitals.
template <typename Target>
CLI::Option* AddArgument(CLI::App& command, const std::string& name, Target& target,
                         const std::string& help) {
  return AddOption(command, name, "", target, help);
}

CLI::Option* AddFlag(CLI::App& command, const std::string& name, bool& target,
                     const std::string& help);
void AddJsonFlag(CLI::App& command, bool& json);

// For CLI::Option::check(). Its refusal names the nearest choice.
std::function<std::string(const std::string&)> OneOf(std::vector<std::string> choices);

}  // namespace posewire::cli
