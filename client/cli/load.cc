#include <chrono>

#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/cli/inputs.h"
#include "client/load/demo_asset.h"
#include "client/load/run.h"
#include "client/render/table.h"
#include "client/text/scalars.h"
#include "core/base/messages.h"

namespace posewire::cli {
namespace {

// The flag's number, or its default.
absl::StatusOr<double> LoadSetting(const Arguments& arguments, const std::string& flag,
                                   double fallback, double least, double most) {
  const double number = arguments.Number(flag).value_or(fallback);
  const absl::Status status = CheckRange(flag, number, least, most);
  if (!status.ok()) return WrongUsage(std::string(status.message()));
  return number;
}

absl::StatusOr<load::RunOptions> LoadOptions(const Arguments& arguments) {
  constexpr double kYear = 365 * 86'400.0;
  load::RunOptions options;
  POSEWIRE_ASSIGN_OR_RETURN(options.sessions,
                            LoadSetting(arguments, "--sessions", options.sessions, 1, 10'000));
  POSEWIRE_ASSIGN_OR_RETURN(options.duration,
                            LoadSetting(arguments, "--duration", options.duration, 0, kYear));
  POSEWIRE_ASSIGN_OR_RETURN(options.warmup,
                            LoadSetting(arguments, "--warmup", options.warmup, 0, kYear));
  if (arguments.Has("--report-every")) {
    POSEWIRE_ASSIGN_OR_RETURN(options.report_every,
                              LoadSetting(arguments, "--report-every", 0, 0.01, kYear));
  }
  options.keep_going = arguments.Has("--keep-going");
  return options;
}

absl::StatusOr<load::Script> LoadScript(const Arguments& arguments) {
  const bool crowd = arguments.Text("--workload") == "crowd";
  if (!crowd && arguments.Has("--encoding")) {
    return WrongUsage("--encoding is for --workload crowd; a match asks for no poses");
  }
  POSEWIRE_ASSIGN_OR_RETURN(
      const int characters,
      LoadSetting(arguments, "--characters", crowd ? 1000 : 10, crowd ? 1 : 2, 1'000'000));
  POSEWIRE_ASSIGN_OR_RETURN(const double rate,
                            LoadSetting(arguments, "--tick-rate", crowd ? 30 : 128, 1, 1000));
  POSEWIRE_ASSIGN_OR_RETURN(const ImportedRig asset,
                            arguments.Has("--asset")
                                ? ImportAndTell(arguments.Paths("--asset"),
                                                WithImportFlags(arguments, {.meshes = !crowd}))
                                : load::ImportDemoCharacter());
  if (!crowd) return load::Script::Match(asset, characters, rate);
  const int encoding = text::ParseEnum(arguments.Text("--encoding"), *v1::Encoding_descriptor())
                           .value_or(v1::ENCODING_FLOATS);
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

absl::Status RunLoad(const Arguments& arguments) {
  POSEWIRE_ASSIGN_OR_RETURN(load::RunOptions options, LoadOptions(arguments));
  DeferInterrupts();
  POSEWIRE_ASSIGN_OR_RETURN(const load::Script script, LoadScript(arguments));
  options.connect = [&] { return OpenServer(arguments); };
  options.stopped = [] { return !KeepGoing().ok(); };
  options.on_failure = [](const absl::Status& failure) {
    Tell("note: " + std::string(failure.message()) + "; trying again");
  };
  options.on_interval = [&](const load::Report& report) {
    PrintLine(arguments.json() ? text::JsonText(LoadJson(report, /*final=*/false))
                               : TicksText(report) + "; " + LatencyText(report.tally.latencies) +
                                     "; " + CoresText(report));
    FlushOutput().IgnoreError();  // KeepGoing() will tell.
  };
  POSEWIRE_ASSIGN_OR_RETURN(const load::Outcome outcome, load::Run(script, options));
  if (arguments.json()) {
    PrintJson(LoadJson(outcome.report, /*final=*/true));
  } else {
    PrintLoadTable(script, options.sessions, outcome.report);
  }
  return outcome.failure;
}

}  // namespace

Command LoadCommand() {
  constexpr auto kOnce = Flag::Count::kAtMostOne;
  return {
      .name = "load",
      .summary = "Drive a server with sessions at a fixed tick rate, and measure it",
      .details =
          "Each session has its own thread and connection. A tick's latency runs from when it fell "
          "due, so a stall counts against every tick that it held up. A tick is missed if the next "
          "falls due before its reply. Nothing is left on the server.",
      .flags =
          {{.name = "--workload",
            .value = "match|crowd",
            .help = "In a match (the default) every player moves and fires a rewound ray at each "
                    "tick. A crowd has every pose sent back",
            .choices = {"match", "crowd"}},
           {"--sessions", "M", "Default: 1", kOnce, Flag::Type::kWhole},
           {"--characters", "N", "In each session. Default: 10 in a match, 1000 in a crowd", kOnce,
            Flag::Type::kWhole},
           {"--tick-rate", "HZ", "Default: 128 for a match, 30 for a crowd", kOnce,
            Flag::Type::kNumber},
           {.name = "--encoding",
            .value = "NAME",
            .help = "Of a crowd's poses: floats (the default), rigid_floats, matrices or quantized",
            .choices = {"floats", "rigid_floats", "matrices", "quantized"}},
           {"--asset", "FILE",
            "The rig and its clips. Repeat it for more clips. Default: the demo character",
            Flag::Count::kAny},
           {"--duration", "SECONDS", "How long to measure; 0 for until interrupted. Default: 10",
            kOnce, Flag::Type::kNumber},
           {"--warmup", "SECONDS", "How long to step before that. Default: 1", kOnce,
            Flag::Type::kNumber},
           {"--report-every", "SECONDS", "Also report on each interval of this length", kOnce,
            Flag::Type::kNumber},
           {"--keep-going", "", "Wait for the server to start, and rebuild sessions that fail"},
           UnitFlag(),
           UpAxisFlag(),
           ImportClipFlag(),
           ServerFlag(),
           JsonFlag()},
      .examples = {"load --sessions 20",
                   "load --workload crowd --asset hero.glb --encoding quantized --json",
                   "load --duration 0 --keep-going --report-every 60"},
      .run = RunLoad};
}

}  // namespace posewire::cli
