// A target's short test: the regression inputs in a folder, its seeds, and a fixed series of
// mutations. A longer series checks the promises many times as fast as under sanitizers.
//
//   PROGRAM FOLDER [RUNS SEED]

#include <filesystem>
#include <iostream>
#include <stdexcept>

#include "tests/fuzz/support/promises.h"
#include "tests/fuzz/support/quiet.h"
#include "tests/fuzz/support/scratch_folder.h"
#include "tests/fuzz/support/target.h"

namespace posewire::fuzz {
namespace {

bool RunOrShow(Target& target, const std::string& input) {
  try {
    return target.Run(input);
  } catch (const std::exception&) {
    std::cerr << "The input:\n" << target.ToText(input) << '\n';
    throw;
  }
}

// A file's name starts with the outcome that is right for it.
void RunRegressions(Target& target, const std::filesystem::path& folder) {
  if (!std::filesystem::exists(folder)) return;
  for (const std::filesystem::directory_entry& file : std::filesystem::directory_iterator(folder)) {
    const std::string name = file.path().filename();
    std::cout << name << '\n' << std::flush;
    const bool accepted = target.Run(target.FromText(Contents(file)));
    Require(name.starts_with(accepted ? "accepted-" : "refused-"), "the outcome is as named");
  }
}

void RunMutations(Target& target, int runs, uint64_t series) {
  const std::vector<std::string> seeds = target.Seeds();
  for (const std::string& seed : seeds) Require(RunOrShow(target, seed), "a seed is accepted");
  Dice dice(series);
  int accepted = 0;
  std::string input;
  for (int run = 0; run < runs; ++run) {
    if (input.empty() || run % 8 == 0) input = dice.Pick(seeds);
    std::string changed = target.Mutate(input, dice);
    if (!RunOrShow(target, changed)) continue;
    ++accepted;
    input = std::move(changed);
  }
  std::cout << accepted << " of " << runs << " mutations were accepted\n";
  Require(accepted > runs / 10 && accepted < runs, "mutations reach both outcomes");
}

}  // namespace
}  // namespace posewire::fuzz

int main(int argc, char** argv) try {
  posewire::fuzz::SilenceProtobuf();
  const auto target = posewire::fuzz::MakeTarget();
  if (argc > 1) posewire::fuzz::RunRegressions(*target, argv[1]);
  posewire::fuzz::RunMutations(*target, argc > 3 ? std::stoi(argv[2]) : target->quick_runs(),
                               argc > 3 ? std::stoull(argv[3]) : 1);
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
