#include "tests/bench/support/harness.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <string>

#include "client/load/demo_asset.h"
#include "core/runtime/pose/simd.h"

namespace posewire::bench {
namespace {

Setting ReadSetting(std::vector<std::string> arguments) {
  Setting setting{.quick = std::erase(arguments, "--quick") > 0};
  if (arguments.size() > 1 || (!arguments.empty() && arguments[0].starts_with('-'))) {
    throw std::runtime_error("the arguments are [--quick] [ASSET]");
  }
  const std::vector<std::filesystem::path> files(arguments.begin(), arguments.end());
  setting.asset =
      Checked(files.empty() ? load::ImportDemoCharacter() : ImportAssets(files, {.meshes = true}));
  return setting;
}

double TakeTurn(const Trial& trial) {
  constexpr double kTurnSeconds = 0.02;
  trial();
  double total = 0;
  int runs = 0;
  for (; total < kTurnSeconds; ++runs) total += trial();
  return total / runs;
}

}  // namespace

int BenchmarkMain(int argc, char** argv, const std::function<void(const Setting&)>& run) {
  try {
    const Setting setting = ReadSetting({argv + 1, argv + argc});
    std::printf("%d bones, %s\n", setting.asset.rig.bones_size(), CurrentSimd().c_str());
    run(setting);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 1;
  }
  return 0;
}

std::vector<Round> Interleave(const std::vector<Trial>& trials, int rounds) {
  std::vector<Round> results(rounds);
  for (Round& round : results) {
    for (const Trial& trial : trials) round.push_back(TakeTurn(trial));
  }
  return results;
}

double MedianOf(const std::vector<Round>& rounds,
                const std::function<double(const Round&)>& figure) {
  std::vector<double> figures(rounds.size());
  std::ranges::transform(rounds, figures.begin(), figure);
  std::ranges::sort(figures);
  return figures[figures.size() / 2];
}

double MedianOf(const std::vector<Round>& rounds, size_t trial) {
  return MedianOf(rounds, [trial](const Round& round) { return round[trial]; });
}

}  // namespace posewire::bench
