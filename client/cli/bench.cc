#include <algorithm>

#include "client/bench/crowd.h"
#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/cli/inputs.h"
#include "client/render/table.h"
#include "core/runtime/pose/simd.h"
#include "engine/scheduler/workers.h"

namespace posewire::cli {
namespace {

constexpr int kBenchRounds = 41;
constexpr uint64_t kMostBenchThreads = 256;

struct BenchFlags {
  std::vector<std::filesystem::path> assets;
  std::string workload;
  std::optional<uint64_t> characters;
  std::optional<uint64_t> threads;
  ImportFlags import;
  std::string simd;
  bool json = false;
};

absl::Status RunBench(const BenchFlags& flags) {
  POSEWIRE_RETURN_IF_ERROR(ApplySimd(flags.simd));
  const uint64_t characters = flags.characters.value_or(1000);
  if (characters < 1 || characters > SessionLimits().max_characters) {
    return WrongUsage("--characters must be from 1 to " +
                      std::to_string(SessionLimits().max_characters));
  }
  const uint64_t threads = flags.threads.value_or(1);
  if (threads < 1 || threads > kMostBenchThreads) {
    return WrongUsage("--threads must be from 1 to " + std::to_string(kMostBenchThreads));
  }
  Workers workers({.threads = static_cast<int>(threads)});
  const std::string name = !flags.workload.empty() ? flags.workload : "layered";
  const auto kind = static_cast<bench::WorkloadKind>(
      std::find(bench::kWorkloadNames.begin(), bench::kWorkloadNames.end(), name) -
      bench::kWorkloadNames.begin());
  POSEWIRE_ASSIGN_OR_RETURN(const ImportedRig imported,
                            ImportAndTell(flags.assets, WithImportFlags(flags.import)));
  POSEWIRE_ASSIGN_OR_RETURN(const bench::Workload workload,
                            bench::MakeWorkload(imported.rig, kind));
  POSEWIRE_ASSIGN_OR_RETURN(
      const std::unique_ptr<bench::Crowd> crowd,
      bench::Crowd::Start(imported.rig, workload, static_cast<int>(characters)));

  crowd->set_executor(&workers.executor());

  absl::Status status;
  bench::Stopwatch stopwatch([&] { status.Update(crowd->Step()); }, /*wall_clock=*/threads > 1);
  for (int round = 0; round < kBenchRounds; ++round) {
    ShowProgress("Measuring", round, kBenchRounds);
    stopwatch.RunRound();
    POSEWIRE_RETURN_IF_ERROR(status);
  }
  const double nanoseconds = stopwatch.Median() / static_cast<double>(characters);
  const uint64_t bytes = crowd->session().MemoryBytes() / characters;
  const uint64_t graph_bytes = crowd->session().graph()->MemoryBytes();

  if (flags.json) {
    PrintJson({{"ns_per_character", text::JsonNumber(static_cast<float>(nanoseconds))},
               {"bytes_per_character", bytes},
               {"graph_bytes", graph_bytes},
               {"simd", CurrentSimd()}});
    return absl::OkStatus();
  }
  Table table;
  table.Add({"Workload", name + ", " + Counted(characters, "character") + " of " +
                             Counted(imported.rig.bones_size(), "bone") + ", on " + CurrentSimd()});
  table.Add({"Time", Fixed(nanoseconds, 0) + " ns a character"});
  table.Add({"Memory",
             ByteSize(bytes) + " a character, and " + ByteSize(graph_bytes) + " for the graph"});
  Print(table.ToString());
  return absl::OkStatus();
}

}  // namespace

void AddBenchCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(
      parent,
      {.name = "bench",
       .summary = "Measure whole steps of a crowd on your own rig",
       .details = "Steps run in this process, at 60 Hz with a second of history. The figure is the "
                  "median of 41 rounds: of CPU time on one thread, and of the wall clock on more.",
       .examples = {"bench --asset hero.glb",
                    "bench --asset hero.glb --workload rewind --characters 100 --json"}});
  const auto flags = std::make_shared<BenchFlags>();
  AddOption(command, "--asset", "FILE", flags->assets,
            "The rig and its clips. Repeat it for more clips")
      ->required();
  AddOption(command, "--workload", "NAME", flags->workload,
            "clip; layered (the default), five clips in three layers; rewind, the same at past "
            "ticks; update, the same with no pose; or inertial, with a transition at every "
            "step")
      ->check(OneOf({bench::kWorkloadNames.begin(), bench::kWorkloadNames.end()}));
  AddOption(command, "--characters", "N", flags->characters, "Default: 1000");
  AddOption(command, "--threads", "N", flags->threads,
            "Spread each step over this many, and time it by the wall clock. Default: 1");
  AddUnitAndAxisOptions(command, flags->import);
  AddImportClipOption(command, flags->import);
  AddSimdOption(command, flags->simd);
  AddJsonFlag(command, flags->json);
  SetAction(command, [flags] { return RunBench(*flags); });
}

}  // namespace posewire::cli
