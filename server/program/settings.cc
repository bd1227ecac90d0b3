#include "server/program/settings.h"

#include <chrono>

#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/help_formatter.h"
#include "core/runtime/pose/simd.h"
#include "engine/archive/snapshot.h"
#include "server/limits/machine.h"
#include "server/program/flags.h"
#include "server/store/backup.h"

namespace posewire {
namespace {

constexpr int kWrongUsage = 2;

constexpr char kExamples[] =
    R"(A flag wins over its environment variable. A SIZE is in bytes, or ends in KiB, MiB or GiB.

Examples:
  posewire-server
  posewire-server --listen 0.0.0.0:50051 --metrics-listen 0.0.0.0:9464 --data-dir /var/lib/posewire
  POSEWIRE_LOG_FORMAT=text posewire-server --listen 127.0.0.1:0 --metrics-listen off)";

// An origin is a scheme, a host and perhaps a port. An address bar adds a slash.
absl::Status ReadOrigins(const std::string& text, std::vector<std::string>& origins) {
  origins.clear();
  for (const auto item : absl::StrSplit(text, ',')) {
    const std::string origin(absl::StripSuffix(absl::StripAsciiWhitespace(item), "/"));
    const std::vector<std::string> parts = absl::StrSplit(origin, "://");
    if (origin != "*" && (parts.size() != 2 || parts[0].empty() || parts[1].empty() ||
                          parts[1].find_first_of("/*") != std::string::npos)) {
      return absl::InvalidArgumentError("must be * or origins such as https://game.example");
    }
    // A browser leaves these ports out.
    const char* usual_port = origin.starts_with("https:") ? ":443" : ":80";
    origins.emplace_back(absl::StripSuffix(origin, usual_port));
  }
  return absl::OkStatus();
}

// Throws for flags that make no sense together.
void CheckCombination(const Settings& settings) {
  const ServerOptions& server = settings.server;
  if (settings.allow_anonymous && ChecksCallers(server.access)) {
    throw CLI::ValidationError("--allow-anonymous contradicts --tokens-file and --tls-client-ca");
  }
  if (!server.websocket_listen) return;
  if (server.websocket_origins.empty()) {
    throw CLI::ValidationError("--websocket-listen needs --websocket-origin");
  }
  if (!server.access.tls.ca.empty() && server.access.tokens_file.empty()) {
    throw CLI::ValidationError(
        "--websocket-listen needs --tokens-file here, since browsers show no client certificate");
  }
}

void AddListeners(Flags& flags, ServerOptions& server) {
  flags.Group("Listening");
  flags.AddAddress("listen", server.listen, "Where to serve gRPC; port 0 takes a free one");
  flags.AddAddress("metrics-listen", server.metrics_listen, "Where to serve /metrics, or \"off\"");
  flags.AddAddress("health-listen", server.health_listen,
                   "Where to serve only health checks, in plaintext, for probes; or \"off\"");
  flags.AddAddress("websocket-listen", server.websocket_listen,
                   "Where browsers watch sessions, over a WebSocket; or \"off\"");
  flags
      .AddParsed("websocket-origin", "", "The pages that may connect there; * for any",
                 [&server](const std::string& text) {
                   return ReadOrigins(text, server.websocket_origins);
                 })
      ->type_name("ORIGIN[,ORIGIN...]");
}

void AddAccess(Flags& flags, Settings& settings) {
  flags.Group("Access");
  AccessOptions& access = settings.server.access;
  flags.AddSwitch("allow-anonymous", settings.allow_anonymous,
                  "Serves anyone even beyond loopback, where it would otherwise make a token");
  flags.AddPath("tokens-file", access.tokens_file,
                "Lines of NAME ROLE TOKEN; every call then needs a token");
  flags.AddPath("tls-cert", access.tls.cert, "The server's certificate; turns TLS on");
  flags.AddPath("tls-key", access.tls.key, "Its key");
  flags.AddPath("tls-client-ca", access.tls.ca,
                "Every client needs a certificate from these authorities");
  flags.AddPath("tls-peer-ca", access.peer_ca,
                "Vouches for other replicas; default: --tls-client-ca, or the system's");
  flags
      .Add("tls-peer-name", access.peer_name,
           "The name on other replicas' certificates; default: the host that each advertises")
      ->type_name("NAME");
}

void AddLimits(Flags& flags, Limits& limits) {
  flags.Group("Limits");
  // Unless they are given, FitLimitsToMemory() chooses these.
  limits.memory_bytes = limits.session_memory_bytes = limits.buffered_bytes = 0;
  limits.working_bytes = limits.connections = 0;
  for (const LimitSpec& spec : AllLimits()) {
    uint64_t& value = limits.*spec.member;
    const auto read = [&](const std::string& text) {
      return Flags::Store(spec.Parse(text), value);
    };
    flags
        .AddParsed(std::string(spec.id.name), value == 0 ? "" : std::to_string(value),
                   std::string(spec.help), read)
        ->type_name(spec.counts_bytes() ? "SIZE" : "NUMBER");
  }
}

void AddStore(Flags& flags, StoreOptions& store) {
  store.location = "sqlite";
  const auto locate = [&store](const std::string& text) {
    store.location = text;
    return CheckStoreLocation(text);
  };
  flags
      .AddParsed(
          "store", store.location,
          "What keeps rigs, graphs and checkpoints; replicas share a Redis; rediss:// for TLS",
          locate)
      ->type_name("sqlite|none|redis://[USER@]HOST[:PORT][/DB]");
  flags.AddPath("store-password-file", store.password_file,
                "Has Redis's password; or put the password itself in POSEWIRE_STORE_PASSWORD");
  flags.AddPath("store-tls-ca", store.tls.ca,
                "Vouches for a rediss:// store; default: the system's");
  flags.AddPath("store-tls-cert", store.tls.cert, "A certificate, for a store that asks for one");
  flags.AddPath("store-tls-key", store.tls.key, "Its key");
  flags.AddDuration("store-timeout", store.timeout, "The longest wait for the store", 0.001, 3600);
}

void AddStorage(Flags& flags, ServerOptions& server) {
  flags.Group("Storage");
  server.data_dir = kDefaultDataDir;
  flags.AddPath("data-dir", server.data_dir, "Where SQLite's store and recordings are kept")
      ->type_name("DIR");
  AddStore(flags, server.store);
  const auto split = [&server](const std::string& text) {
    server.preload.clear();
    if (text == "off") return absl::OkStatus();
    for (const auto directory : absl::StrSplit(text, ':', absl::SkipEmpty())) {
      server.preload.emplace_back(std::string(directory));
    }
    return absl::OkStatus();
  };
  flags.AddParsed("preload", "", "Rigs and graphs to load before serving, or \"off\"", split)
      ->type_name("DIR[:DIR...]");
}

void AddRecovery(Flags& flags, Settings& settings) {
  flags.Group("Recovery");
  ServerOptions& server = settings.server;
  const auto advertise = [&server](const std::string& text) {
    const bool has_port = text.find(':') != std::string::npos && !text.ends_with(']');
    return Flags::Store(ParseAddress(has_port ? text : text + ":0"), server.advertise);
  };
  flags
      .AddParsed("advertise", "",
                 "Where other replicas reach this one; default: --listen, with this machine's "
                 "name for a wildcard",
                 advertise)
      ->type_name("HOST[:PORT]");
  flags.AddDuration("checkpoint-interval", server.recovery.checkpoint_interval,
                    "How long a session's changes may wait to be stored", 0.01, 3600);
  server.recovery.session_expiry = std::chrono::hours(1);
  flags.AddDuration("session-expiry", server.recovery.session_expiry,
                    "Deletes a session that has had no call or watcher for this long; 0 for never",
                    0, 365 * 86'400);
  flags.AddDuration("drain-delay", settings.drain_delay,
                    "After SIGTERM, how long it serves with readiness failed before it hands over",
                    0, 3600);
}

void AddRunning(Flags& flags, Settings& settings) {
  flags.Group("Running");
  settings.simd = SimdNames().front();
  flags.Add("simd", settings.simd, "The pose kernels' instruction set; all give the same bits")
      ->check(CLI::IsMember(SimdNames()));
  WorkerOptions& workers = settings.server.workers;
  flags.Add("workers", workers.threads, "Threads kept ready for calls; 0 for one per core")
      ->check(CLI::Range(0, workers.max_threads));
}

void AddLogging(Flags& flags, Settings& settings) {
  flags.Group("Logging");
  flags.AddChoice("log-level", settings.log_level, "The least that is logged",
                  {{"debug", LogLevel::kDebug},
                   {"info", LogLevel::kInfo},
                   {"warning", LogLevel::kWarning},
                   {"error", LogLevel::kError}});
  flags.AddChoice("log-format", settings.log_format, "How log lines are written",
                  {{"json", LogFormat::kJson}, {"text", LogFormat::kText}});
}

void AddStoreCommands(CLI::App& app, Settings& settings) {
  const auto add = [&](const char* name, auto* run, const char* help) {
    CLI::App* command = app.add_subcommand(name, help)->fallthrough();
    command->add_option("FILE", settings.backup_file, "The backup, or - for a pipe")->required();
    command->callback([&settings, run] { settings.store_command = run; });
  };
  add("backup", BackUpStore, "Copy the SQLite store to FILE, even while a server uses it");
  add("restore", RestoreStore, "Put the backup FILE in place of a stopped server's store");
  app.require_subcommand(0, 1);
}

}  // namespace

std::optional<int> ReadSettings(int argc, char** argv, Settings& settings) {
  CLI::App app("Holds animation sessions, and serves their poses and hits over gRPC.",
               "posewire-server");
  app.set_version_flag("--version", ReleaseVersion());
  app.formatter(std::make_shared<HelpFormatter>());
  app.footer(kExamples);
  AddStoreCommands(app, settings);
  Flags flags(app);
  AddListeners(flags, settings.server);
  AddStorage(flags, settings.server);
  AddRecovery(flags, settings);
  AddAccess(flags, settings);
  AddRunning(flags, settings);
  AddLogging(flags, settings);
  AddLimits(flags, settings.server.limits);
  try {
    flags.Parse(argc, argv);
    // No flag takes it, since every user of the machine can read a program's arguments.
    settings.server.store.password = Flags::Variable("POSEWIRE_STORE_PASSWORD").value_or("");
    CheckCombination(settings);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kWrongUsage;
  }
  FitLimitsToMemory(MemoryAtHand(), settings.server.limits);
  return std::nullopt;
}

}  // namespace posewire
