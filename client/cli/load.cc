#include <chrono>

#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/cli/inputs.h"
#include "client/load/demo_asset.h"
#include "client/load/run.h"
#include "client/render/table.h"
#include "client/text/scalars.h"
#include "common/step_batch.h"
#include "core/base/messages.h"

namespace posewire::cli {
namespace {

struct LoadFlags {
  std::string workload;
  std::optional<uint64_t> sessions;
  std::optional<uint64_t> batch;
  std::optional<uint64_t> characters;
  std::optional<double> tick_rate;
  std::string encoding;
  std::vector<std::filesystem::path> assets;
  std::optional<double> duration;
  std::optional<double> warmup;
  std::optional<double> report_every;
  bool keep_going = false;
  ImportFlags import;
  ConnectionFlags connection;
  bool json = false;
};

// The flag's number, or its default.
absl::StatusOr<double> LoadSetting(const std::string& flag, std::optional<double> given,
                                   double fallback, double least, double most) {
  const double number = given.value_or(fallback);
  const absl::Status status = CheckRange(flag, number, least, most);
  if (!status.ok()) return WrongUsage(std::string(status.message()));
  return number;
}

absl::StatusOr<load::RunOptions> LoadOptions(const LoadFlags& flags) {
  constexpr double kYear = 365 * 86'400.0;
  load::RunOptions options;
  POSEWIRE_ASSIGN_OR_RETURN(options.sessions,
                            LoadSetting("--sessions", flags.sessions, options.sessions, 1, 10'000));
  POSEWIRE_ASSIGN_OR_RETURN(options.batch,
                            LoadSetting("--batch", flags.batch, options.batch, 1, kMostBatchSteps));
  POSEWIRE_ASSIGN_OR_RETURN(options.duration,
                            LoadSetting("--duration", flags.duration, options.duration, 0, kYear));
  POSEWIRE_ASSIGN_OR_RETURN(options.warmup,
                            LoadSetting("--warmup", flags.warmup, options.warmup, 0, kYear));
  if (flags.report_every.has_value()) {
    POSEWIRE_ASSIGN_OR_RETURN(options.report_every,
                              LoadSetting("--report-every", flags.report_every, 0, 0.01, kYear));
  }
  options.keep_going = flags.keep_going;
  return options;
}

absl::StatusOr<load::Script> LoadScript(const LoadFlags& flags) {
  const bool crowd = flags.workload == "crowd";
  if (!crowd && !flags.encoding.empty()) {
    return WrongUsage("--encoding is for --workload crowd; a match asks for no poses");
  }
  POSEWIRE_ASSIGN_OR_RETURN(
      const int characters,
      LoadSetting("--characters", flags.characters, crowd ? 1000 : 10, crowd ? 1 : 2, 1'000'000));
  POSEWIRE_ASSIGN_OR_RETURN(const double rate,
                            LoadSetting("--tick-rate", flags.tick_rate, crowd ? 30 : 128, 1, 1000));
  POSEWIRE_ASSIGN_OR_RETURN(
      const ImportedRig asset,
      !flags.assets.empty()
          ? ImportAndTell(flags.assets, WithImportFlags(flags.import, {.meshes = !crowd}))
          : load::ImportDemoCharacter());
  if (!crowd) return load::Script::Match(asset, characters, rate);
  const int encoding =
      text::ParseEnum(flags.encoding, *v1::Encoding_descriptor()).value_or(v1::ENCODING_FLOATS);
  return load::Script::Crowd(asset.rig, characters, rate, static_cast<v1::Encoding>(encoding));
}

double InMilliseconds(std::chrono::nanoseconds time) {
  return std::chrono::duration<double, std::milli>(time).count();
}

text::Json LoadJson(const load::Report& report, bool final) {
  const load::Tally& tally = report.tally;
  const text::Json latency = {{"p50", InMilliseconds(tally.latencies.Quantile(0.5))},
                              {"p99", InMilliseconds(tally.latencies.Quantile(0.99))},
                              {"p999", InMilliseconds(tally.latencies.Quantile(0.999))},
                              {"max", InMilliseconds(tally.latencies.longest())}};
  return {{"final", final},
          {"seconds", text::JsonNumber(static_cast<float>(report.seconds))},
          {"ticks", tally.latencies.count()},
          {"missed_ticks", tally.missed_ticks},
          {"failures", tally.failures},
          {"hits", tally.hits},
          {"latency_ms", tally.latencies.count() > 0 ? latency : text::Json()},
          {"bytes_sent", tally.bytes_sent},
          {"bytes_received", tally.bytes_received},
          {"client_cores", text::JsonNumber(static_cast<float>(report.client_cores))},
          {"server_cores", report.server_cores
                               ? text::JsonNumber(static_cast<float>(*report.server_cores))
                               : text::Json()}};
}

std::string TicksText(const load::Report& report) {
  const load::Tally& tally = report.tally;
  return Counted(tally.latencies.count(), "tick") + " in " + Fixed(report.seconds, 1) + " s, " +
         std::to_string(tally.missed_ticks) + " missed" +
         (tally.failures > 0 ? ", " + Counted(tally.failures, "failure") : "");
}

std::string LatencyText(const load::Latencies& latencies) {
  if (latencies.count() == 0) return "no latencies";
  const auto at = [&](double share) { return Fixed(InMilliseconds(latencies.Quantile(share)), 3); };
  return "p50 " + at(0.5) + " ms, p99 " + at(0.99) + " ms, p99.9 " + at(0.999) + " ms, max " +
         at(1) + " ms";
}

std::string CoresText(const load::Report& report) {
  return "server " + (report.server_cores ? Fixed(*report.server_cores, 3) + " cores" : "unknown") +
         ", client " + Fixed(report.client_cores, 3) + " cores";
}

void PrintLoadTable(const load::Script& script, int sessions, const load::Report& report) {
  const load::Tally& tally = report.tally;
  const auto traffic = [&](uint64_t bytes) {
    const double rate = report.seconds > 0 ? static_cast<double>(bytes) / report.seconds : 0;
    return ByteSize(bytes) + ", at " + ByteSize(static_cast<uint64_t>(rate)) + " a second";
  };
  Table table;
  table.Add({"Load", Counted(sessions, "session") + " of " +
                         Counted(script.characters(), "character") + " with " +
                         Counted(script.rig().bones_size(), "bone") + ", at " +
                         NumberText(script.rate()) + " Hz"});
  table.Add({"Ticks", TicksText(report)});
  table.Add({"Latency", LatencyText(tally.latencies)});
  if (script.is_match()) table.Add({"Rays", std::to_string(tally.hits) + " hit"});
  table.Add({"Sent", traffic(tally.bytes_sent)});
  table.Add({"Received", traffic(tally.bytes_received)});
  table.Add({"CPU", CoresText(report)});
  Print(table.ToString());
}

absl::Status RunLoad(const LoadFlags& flags) {
  POSEWIRE_ASSIGN_OR_RETURN(load::RunOptions options, LoadOptions(flags));
  POSEWIRE_ASSIGN_OR_RETURN(const RemoteOptions remote, ConnectionOptions(flags.connection));
  DeferInterrupts();
  POSEWIRE_ASSIGN_OR_RETURN(const load::Script script, LoadScript(flags));
  options.connect = [&] { return NewRemoteClient(ServerAddress(flags.connection), remote); };
  options.stopped = [] { return !KeepGoing().ok(); };
  options.on_failure = [](const absl::Status& failure) {
    Tell("note: " + std::string(failure.message()) + "; trying again");
  };
  options.on_interval = [&](const load::Report& report) {
    PrintLine(flags.json ? text::JsonText(LoadJson(report, /*final=*/false))
                         : TicksText(report) + "; " + LatencyText(report.tally.latencies) + "; " +
                               CoresText(report));
    FlushOutput().IgnoreError();  // KeepGoing() will tell.
  };
  POSEWIRE_ASSIGN_OR_RETURN(const load::Outcome outcome, load::Run(script, options));
  if (flags.json) {
    PrintJson(LoadJson(outcome.report, /*final=*/true));
  } else {
    PrintLoadTable(script, options.sessions, outcome.report);
  }
  return outcome.failure;
}

}  // namespace

void AddLoadCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(
      parent, {.name = "load",
               .summary = "Drive a server with sessions at a fixed tick rate, and measure it",
               .details = "Each session, or each batch of them, has its own thread and connection. "
                          "A tick's latency runs from when it fell due, so a stall counts against "
                          "every tick that it held up. A tick is missed if the next falls due "
                          "before its reply. Nothing is left on the server.",
               .examples = {"load --sessions 20", "load --sessions 100 --batch 25",
                            "load --workload crowd --asset hero.glb --encoding quantized --json",
                            "load --duration 0 --keep-going --report-every 60"}});
  const auto flags = std::make_shared<LoadFlags>();
  AddOption(command, "--workload", "match|crowd", flags->workload,
            "In a match (the default) every player moves and fires a rewound ray at each "
            "tick. A crowd has every pose sent back")
      ->check(OneOf({"match", "crowd"}));
  AddOption(command, "--sessions", "M", flags->sessions, "Default: 1");
  AddOption(command, "--batch", "N", flags->batch,
            "Step this many sessions with each message. Default: 1");
  AddOption(command, "--characters", "N", flags->characters,
            "In each session. Default: 10 in a match, 1000 in a crowd");
  AddOption(command, "--tick-rate", "HZ", flags->tick_rate,
            "Default: 128 for a match, 30 for a crowd");
  AddOption(command, "--encoding", "NAME", flags->encoding,
            "Of a crowd's poses: floats (the default), rigid_floats, matrices or quantized")
      ->check(OneOf({"floats", "rigid_floats", "matrices", "quantized"}));
  AddOption(command, "--asset", "FILE", flags->assets,
            "The rig and its clips. Repeat it for more clips. Default: the demo character");
  AddOption(command, "--duration", "SECONDS", flags->duration,
            "How long to measure; 0 for until interrupted. Default: 10");
  AddOption(command, "--warmup", "SECONDS", flags->warmup,
            "How long to step before that. Default: 1");
  AddOption(command, "--report-every", "SECONDS", flags->report_every,
            "Also report on each interval of this length");
  AddFlag(command, "--keep-going", flags->keep_going,
          "Wait for the server to start, and rebuild sessions that fail");
  AddUnitAndAxisOptions(command, flags->import);
  AddImportClipOption(command, flags->import);
  AddServerOptions(command, flags->connection);
  AddJsonFlag(command, flags->json);
  SetAction(command, [flags] { return RunLoad(*flags); });
}

}  // namespace posewire::cli
