// What the targets of asset files share. What the importer accepts, the engine loads and the viewer
// can draw.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "client/import/import.h"
#include "tests/fuzz/support/target.h"
#include "tests/fuzz/support/text_mutator.h"

namespace posewire::fuzz {

// These are all the files there are, so no path can reach the disk.
std::map<std::string, std::string>& Files();

// Reads some of them in this process. Whether they are accepted.
bool Import(const std::vector<std::filesystem::path>& files, const ImportOptions& options);

// A format that is changed word by word, or byte by byte where a file is not text.
class AssetTarget final : public Target {
 public:
  AssetTarget(const std::string& extension, std::vector<std::string> seeds);

  std::vector<std::string> Seeds() override { return seeds_; }
  std::string Mutate(std::string input, Dice& dice) override;
  bool Run(const std::string& input) override;
  int quick_runs() const override { return 1000; }

 private:
  std::string name_;
  std::vector<std::string> seeds_;
  TextMutator text_;
};

}  // namespace posewire::fuzz
