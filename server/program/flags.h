// Declares settings, each of which is a flag and an environment variable.
#pragma once

#include <CLI/CLI.hpp>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "server/rpc/address.h"

namespace posewire {

// The name `data-dir` makes --data-dir and POSEWIRE_DATA_DIR. Each value starts as its default,
// and must outlive the parsing.
class Flags {
 public:
  explicit Flags(CLI::App& app) : app_(app) {}

  // The heading in the help of the settings that follow.
  void Group(const std::string& heading) { app_.option_defaults()->group(heading); }

  // Throws CLI11's errors. Variables are not left to it, because it skips an empty one, and from
  // 2.4 drops an invalid one without a word.
  void Parse(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::CallForHelp&) {
      for (const auto& [variable, option] : variables_) option->envname(variable);
      throw;
    }
    for (const auto& [variable, option] : variables_) {
      const std::optional<std::string> text = option->empty() ? Variable(variable) : std::nullopt;
      try {
        if (text) option->add_result(*text)->run_callback();
      } catch (const CLI::ParseError& error) {
        throw CLI::ValidationError(variable, error.what());
      }
    }
  }

  // Nothing if it is not set. Throws if it is empty, as from a shell variable that never was set.
  static std::optional<std::string> Variable(const std::string& name) {
    const char* text = std::getenv(name.c_str());
    if (text == nullptr) return std::nullopt;
    if (*text == '\0') throw CLI::ValidationError(name + " is empty; give it a value, or unset it");
    return text;
  }

  // A flag without a value. Its variable is true or false.
  CLI::Option* AddSwitch(const std::string& name, bool& value, const std::string& help) {
    return WithVariable(name, app_.add_flag("--" + name)->description(help))
        ->check([&value](const std::string& text) -> std::string {
          return absl::SimpleAtob(text, &value) ? "" : "must be true or false";
        });
  }

  // A number or a string.
  template <typename Value>
  CLI::Option* Add(const std::string& name, Value& value, const std::string& help) {
    return WithVariable(name, app_.add_option("--" + name, value, help))->capture_default_str();
  }

  // Anything else. `read` stores the value, or says what is wrong with it.
  CLI::Option* AddParsed(const std::string& name, const std::string& default_text,
                         const std::string& help,
                         std::function<absl::Status(const std::string&)> read) {
    const auto check = [read = std::move(read)](const std::string& text) {
      return std::string(read(text).message());
    };
    return WithVariable(name, app_.add_option("--" + name, help))
        ->default_str(default_text)
        ->check(check);
  }

  CLI::Option* AddPath(const std::string& name, std::filesystem::path& value,
                       const std::string& help) {
    const auto read = [&value](const std::string& text) {
      value = text;
      // As from a shell variable that was never set, which must not turn a protection off.
      return text.empty() ? absl::InvalidArgumentError("is empty") : absl::OkStatus();
    };
    return AddParsed(name, value.native(), help, read)->type_name("FILE");
  }

  template <typename Value>
  CLI::Option* AddChoice(const std::string& name, Value& value, const std::string& help,
                         const std::map<std::string, Value>& choices) {
    const auto store = [&value, choices](const std::string& text) { value = choices.at(text); };
    CLI::Option* option =
        WithVariable(name, app_.add_option_function<std::string>("--" + name, store, help));
    for (const auto& [text, choice] : choices) {
      if (choice == value) option->default_str(text);
    }
    return option->check(CLI::IsMember(choices));
  }

  CLI::Option* AddAddress(const std::string& name, Address& value, const std::string& help) {
    const auto read = [&value](const std::string& text) {
      return Store(ParseAddress(text), value);
    };
    return AddParsed(name, value.Text(), help, read)->type_name("HOST:PORT");
  }

  // The same, or "off".
  CLI::Option* AddAddress(const std::string& name, std::optional<Address>& value,
                          const std::string& help) {
    const auto read = [&value](const std::string& text) {
      value.reset();
      return text == "off" ? absl::OkStatus() : Store(ParseAddress(text), value);
    };
    return AddParsed(name, value ? value->Text() : "off", help, read)->type_name("HOST:PORT");
  }

  // Written in seconds.
  CLI::Option* AddDuration(const std::string& name, std::chrono::milliseconds& value,
                           const std::string& help, double least, double most) {
    const auto read = [&value, least, most](const std::string& text) {
      double seconds = 0;
      if (absl::SimpleAtod(text, &seconds) && seconds >= least && seconds <= most) {
        value =
            std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
        return absl::OkStatus();
      }
      return absl::InvalidArgumentError(
          absl::StrFormat("must be from %.10g to %.10g seconds", least, most));
    };
    return AddParsed(name, absl::StrCat(std::chrono::duration<double>(value).count()), help, read)
        ->type_name("SECONDS");
  }

  template <typename Parsed, typename Value>
  static absl::Status Store(const absl::StatusOr<Parsed>& parsed, Value& value) {
    if (parsed.ok()) value = *parsed;
    return parsed.status();
  }

 private:
  CLI::Option* WithVariable(const std::string& name, CLI::Option* option) {
    variables_.emplace_back(
        "POSEWIRE_" + absl::AsciiStrToUpper(absl::StrReplaceAll(name, {{"-", "_"}})), option);
    return option;
  }

  CLI::App& app_;
  std::vector<std::pair<std::string, CLI::Option*>> variables_;
};

}  // namespace posewire
