// The examples in the manual's pages.
#pragma once

#include <string>
#include <vector>

namespace posewire {

struct FencedBlock {
  std::string language;
  // Each line ends with a newline.
  std::string text;
};

// `page` is relative to docs/.
std::vector<FencedBlock> FencedBlocks(const std::string& page);

}  // namespace posewire
