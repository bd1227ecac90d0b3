#include "engine/archive/replay.h"

#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/cli/report.h"
#include "client/render/table.h"
#include "core/base/names.h"

namespace posewire::cli {
namespace {

struct ReplayFlags {
  std::string recording;
  bool steps = false;
  std::string simd;
  bool json = false;
};

absl::Status RunReplay(const ReplayFlags& flags) {
  POSEWIRE_RETURN_IF_ERROR(ApplySimd(flags.simd));
  ReplayOptions options;
  options.on_progress = [](uint64_t done, uint64_t total) {
    ShowProgress("Replaying", done, total);
  };
  if (flags.steps) {
    options.on_step = [&](const v1::StepRequest& /*request*/, const v1::StepResponse& reply) {
      PrintStep(reply, flags.json);
    };
  }
  const std::string& path = flags.recording;
  POSEWIRE_ASSIGN_OR_RETURN(const ReplaySummary summary, Replay(path, options));
  if (!summary.finished) {
    Tell("warning: " + path +
         " has no end mark: it was still being made, or its server was killed");
  }
  if (summary.earlier_behavior_version) {
    Tell("warning: " + path + " was recorded with behaviour version " +
         std::to_string(*summary.earlier_behavior_version) +
         "; it is replayed by this release's later one, so its results and hashes may differ");
  }
  if (flags.steps) return absl::OkStatus();
  if (flags.json) {
    PrintJson({{"session", summary.session},
               {"steps", summary.steps},
               {"first_tick", summary.first_tick},
               {"last_tick", summary.last_tick},
               {"hash", summary.hash},
               {"hashes_match", !summary.first_differing_tick.has_value()},
               {"finished", summary.finished}});
  } else {
    PrintLine("Replayed " + Counted(summary.steps, "step") + " of " + Quoted(summary.session) +
              " to tick " + std::to_string(summary.last_tick) + ", hash " + summary.hash +
              (summary.first_differing_tick
                   ? ". The hashes first differ at tick " +
                         std::to_string(*summary.first_differing_tick) + "."
                   : ". Every hash matches."));
  }
  return absl::OkStatus();
}

}  // namespace

void AddReplayCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(
      parent,
      {.name = "replay",
       .summary = "Run a recording again, and verify the hash of every step",
       .details =
           "It fails at the first step whose hash differs, and names its tick. A recording of "
           "an earlier behaviour version replays to its end, with a warning.",
       .examples = {"replay duel.pwrec", "replay duel.pwrec --steps --json"}});
  const auto flags = std::make_shared<ReplayFlags>();
  AddArgument(command, "RECORDING", flags->recording,
              "From `run --record` or `recordings download`")
      ->required();
  AddFlag(command, "--steps", flags->steps, "Print every step as `run` does, instead of a summary");
  AddSimdOption(command, flags->simd);
  AddJsonFlag(command, flags->json);
  SetAction(command, [flags] { return RunReplay(*flags); });
}

}  // namespace posewire::cli
