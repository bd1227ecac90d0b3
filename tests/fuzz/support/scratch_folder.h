// Files for the code that takes paths.
#pragma once

#include <filesystem>
#include <string>

namespace posewire::fuzz {

std::string Contents(const std::filesystem::path& path);

// A new temporary folder, which goes when this does.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  std::filesystem::path Save(const std::string& name, const std::string& bytes) const;

 private:
  std::filesystem::path path_;
};

}  // namespace posewire::fuzz
