// Small glTF files that between them use everything that the reader knows.
#pragma once

#include <string>
#include <vector>

namespace posewire::fuzz {

std::vector<std::string> GltfSeeds();

// The one side file that they name. It holds their Draco data, which is thus never mutated: that
// decoder is not ours, and only the importer's child process makes it safe.
inline constexpr const char* kSideFileName = "side file.bin";
const std::string& SideFile();

}  // namespace posewire::fuzz
