#include "tests/end_to_end/manual.h"

#include <sstream>

#include "tests/end_to_end/shell.h"

namespace posewire {

std::vector<FencedBlock> FencedBlocks(const std::string& page) {
  std::istringstream lines(Contents(std::filesystem::path(POSEWIRE_DOCS_DIR) / page));
  std::vector<FencedBlock> blocks;
  bool inside = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      inside = !inside;
      if (inside) blocks.push_back({.language = line.substr(3)});
    } else if (inside) {
      blocks.back().text += line + "\n";
    }
  }
  return blocks;
}

}  // namespace posewire
