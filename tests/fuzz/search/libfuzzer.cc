// Hands a target to libFuzzer. The program takes libFuzzer's options, or one of these alone:
//
//   --write-seeds FOLDER
//   --to-text FILE        prints an input as `regressions/` holds it
//   --from-text FILE      the reverse

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string_view>

#include "tests/fuzz/support/quiet.h"
#include "tests/fuzz/support/scratch_folder.h"
#include "tests/fuzz/support/target.h"

namespace {

using posewire::fuzz::Contents;

posewire::fuzz::Target& TheTarget() {
  static const auto kTarget = posewire::fuzz::MakeTarget();
  return *kTarget;
}

// False if the option is not one of ours.
bool RunOption(std::string_view option, const std::filesystem::path& path) {
  if (option == "--write-seeds") {
    int count = 0;
    for (const std::string& seed : TheTarget().Seeds()) {
      std::ofstream(path / ("seed-" + std::to_string(count++)), std::ios::binary) << seed;
    }
  } else if (option == "--to-text") {
    std::cout << TheTarget().ToText(Contents(path));
  } else if (option == "--from-text") {
    std::cout << TheTarget().FromText(Contents(path));
  } else {
    return false;
  }
  return true;
}

}  // namespace

// libFuzzer fixes these names and types.
// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter)
extern "C" {

size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

int LLVMFuzzerInitialize(int* argc, char*** argv) {
  TheTarget();
  if (*argc == 3 && RunOption((*argv)[1], (*argv)[2])) std::exit(0);
  posewire::fuzz::SilenceProtobuf();
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  TheTarget().Run({data, data + size});
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  posewire::fuzz::Dice dice(seed, LLVMFuzzerMutate);
  const std::string changed = TheTarget().Mutate({data, data + size}, dice);
  return changed.copy(reinterpret_cast<char*>(data), capacity);
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
