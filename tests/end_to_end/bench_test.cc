// `posewire bench` runs. What it measures is never checked.

#include "client/bench/workload.h"
#include "tests/end_to_end/shell.h"

namespace posewire {
namespace {

class Benchmark : public ShellTest, public testing::WithParamInterface<std::string> {};

TEST_P(Benchmark, Runs) {
  const nlohmann::json result =
      Json("posewire bench --asset hero.glb --characters 300 --threads 2 --json --workload " +
           GetParam());
  EXPECT_GT(result.at("ns_per_character"), 0);
  EXPECT_GT(result.at("bytes_per_character"), 0);
}

INSTANTIATE_TEST_SUITE_P(Workloads, Benchmark,
                         testing::ValuesIn(std::vector<std::string>(bench::kWorkloadNames.begin(),
                                                                    bench::kWorkloadNames.end())),
                         [](const auto& workload) { return workload.param; });

}  // namespace
}  // namespace posewire
