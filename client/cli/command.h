// How a command describes itself and receives its arguments.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace posewire::cli {

class Arguments;

struct Flag {
  enum class Count : uint8_t { kAtMostOne, kOne, kAny, kAtLeastOne };
  enum class Type : uint8_t { kText, kNumber, kWhole };

  // `--clip`, or in capitals an argument given by position.
  std::string name;
  // What help calls its value, such as `NAME`. A `--flag` without one takes no value.
  std::string value;
  std::string help;
  Count count = Count::kAtMostOne;
  Type type = Type::kText;
  // If there are any, the only values allowed.
  std::vector<std::string> choices;
  // A further test of each value, whose failure is wrong usage.
  absl::Status (*check)(const std::string& value) = nullptr;
  // For --server: whether a run with these arguments calls a server. If null, every run does.
  bool (*calls_server)(const Arguments&) = nullptr;
};

// The values given, already checked against their flags' counts, types and choices.
class Arguments {
 public:
  void Add(const std::string& flag, std::string value) {
    values_[flag].push_back(std::move(value));
  }

  bool Has(const std::string& flag) const { return values_.contains(flag); }

  // Empty if it was not given.
  std::string Text(const std::string& flag) const;
  std::optional<double> Number(const std::string& flag) const;
  std::optional<uint64_t> Whole(const std::string& flag) const;

  std::vector<std::string> Texts(const std::string& flag) const;
  std::vector<std::filesystem::path> Paths(const std::string& flag) const;
  std::vector<double> Numbers(const std::string& flag) const;
  std::vector<uint64_t> Wholes(const std::string& flag) const;

  bool json() const { return Has("--json"); }

 private:
  std::map<std::string, std::vector<std::string>> values_;
};

struct Command {
  std::string name;
  // One line for the list of commands, and what else its own help should say.
  std::string summary;
  std::string details;
  std::vector<Flag> flags;
  // Each is what follows `posewire`.
  std::vector<std::string> examples;
  // A command has either this or subcommands.
  absl::Status (*run)(const Arguments&) = nullptr;
  std::vector<Command> subcommands;
};

// What Arguments::json() reads.
Flag JsonFlag();

// Checks one value against its flag's type and choices.
absl::Status CheckValue(const Flag& flag, const std::string& value);

// A failure that ends the program with status 2.
absl::Status WrongUsage(std::string_view message);

// A failure that ends it with status 1 and no further word: the output has said it all.
absl::Status AlreadyReported();

// Ends it with status 3 and no further word: the files that were compared are sound, but differ.
absl::Status FoundDifference();

// Prints a failure on standard error, and gives the program's exit status.
int Conclude(const absl::Status& status);

}  // namespace posewire::cli
