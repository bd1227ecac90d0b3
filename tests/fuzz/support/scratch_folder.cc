#include "tests/fuzz/support/scratch_folder.h"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "tests/fuzz/support/promises.h"

namespace posewire::fuzz {

std::string Contents(const std::filesystem::path& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

ScratchFolder::ScratchFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "posewire-fuzz-XXXXXX";
  Require(mkdtemp(pattern.data()) != nullptr, "a temporary folder can be made");
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::Save(const std::string& name, const std::string& bytes) const {
  // Writing over a file makes ext4 wait for the disk.
  std::filesystem::remove(path_ / name);
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

}  // namespace posewire::fuzz
