// A whole load test: opening the sessions, warming up, measuring and tidying up.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "client/load/script.h"
#include "client/load/tally.h"
#include "posewire/client.h"

namespace posewire::load {

struct Report {
  double seconds = 0;
  Tally tally;
  // Processor time over `seconds`. The server's covers all its work, other clients' too, and is
  // absent if no one process of it answered twice.
  double client_cores = 0;
  std::optional<double> server_cores;
};

// Times are in seconds. The functions are called on the caller's thread.
struct RunOptions {
  int sessions = 1;
  int batch = 1;  // How many of them step together.
  double warmup = 1;
  // 0 runs until `stopped` says so.
  double duration = 10;
  // 0 for no reports but the last.
  double report_every = 0;
  // Waits for a server that is not there yet, and rebuilds sessions that fail.
  bool keep_going = false;

  std::function<std::unique_ptr<Client>()> connect;
  // Asked a few times a second.
  std::function<bool()> stopped = [] { return false; };
  std::function<void(const Report&)> on_interval = [](const Report&) {};
  // With `keep_going`: a failure that differs from the one before.
  std::function<void(const absl::Status&)> on_failure = [](const absl::Status&) {};
};

struct Outcome {
  Report report;
  // What cut the run short, if a failure did.
  absl::Status failure;
};

// Fails if the sessions cannot be opened, and with CANCELLED if it is stopped before they are.
absl::StatusOr<Outcome> Run(const Script& script, const RunOptions& options);

}  // namespace posewire::load
