#include "client/load/run.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "client/load/load_generator.h"
#include "client/load/processor_meter.h"
#include "core/base/status.h"

namespace posewire::load {
namespace {

using Reading = ProcessorMeter::Reading;

constexpr auto kReadingInterval = std::chrono::milliseconds(250);

Report ReportOn(Tally tally, const Reading& first, const Reading& last) {
  Report report{.seconds = std::chrono::duration<double>(last.time - first.time).count(),
                .tally = std::move(tally)};
  if (report.seconds <= 0) return report;
  report.client_cores = (last.client_seconds - first.client_seconds) / report.seconds;
  if (last.server_answers > first.server_answers) {
    report.server_cores = (last.server_seconds - first.server_seconds) / report.seconds;
  }
  return report;
}

// `seconds` after `time`, where 0 stands for never.
Clock::time_point AfterOrNever(Clock::time_point time, double seconds) {
  return seconds > 0 ? time + Seconds(seconds) : Clock::time_point::max();
}

class LoadTest {
 public:
  LoadTest(const Script& script, const RunOptions& options, Client& client)
      : options_(options),
        content_(script, client),
        generator_(content_, options.keep_going),
        meter_(client) {}

  absl::Status OpenSessions() {
    while (generator_.session_count() < options_.sessions) {
      if (options_.stopped()) return absl::CancelledError("stopped before any tick was measured");
      const absl::Status opened =
          generator_.Add(options_.connect(),
                         std::min(options_.batch, options_.sessions - generator_.session_count()));
      if (opened.ok()) continue;
      if (!options_.keep_going || !absl::IsUnavailable(opened)) return opened;
      Note(opened);
      std::this_thread::sleep_for(kRetryPause);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Outcome> Measure() {
    const Clock::time_point start = Clock::now();
    const Clock::time_point from = start + Seconds(options_.warmup);
    POSEWIRE_RETURN_IF_ERROR(
        generator_.Start(start, {from, AfterOrNever(from, options_.duration)}));
    WaitUntil(from);
    const Reading first = meter_.Read();

    Tally total;
    Reading last = first;
    while (WaitUntil(AfterOrNever(last.time, options_.report_every))) {
      const Tally tally = generator_.TakeTally();
      const Reading reading = meter_.Read();
      options_.on_interval(ReportOn(tally, std::exchange(last, reading), reading));
      total.Merge(tally);
    }
    generator_.Finish();
    Note(generator_.TakeFailure());
    total.Merge(generator_.TakeTally());
    return Outcome{ReportOn(total, first, meter_.Read()),
                   options_.keep_going ? absl::OkStatus() : last_failure_};
  }

 private:
  // False if the run ends first.
  bool WaitUntil(Clock::time_point time) {
    while (true) {
      std::this_thread::sleep_until(
          std::min({time, generator_.window().until, Clock::now() + kReadingInterval}));
      Note(generator_.TakeFailure());
      if (Clock::now() >= generator_.window().until || options_.stopped()) return false;
      if (Clock::now() >= time) return true;
      meter_.Read();
    }
  }

  void Note(const absl::Status& failure) {
    if (failure.ok() || failure == last_failure_) return;
    if (options_.keep_going) {
      last_failure_ = failure;
      options_.on_failure(failure);
    } else {
      last_failure_.Update(failure);
    }
  }

  const RunOptions& options_;
  Content content_;
  LoadGenerator generator_;
  ProcessorMeter meter_;
  absl::Status last_failure_;
};

}  // namespace

absl::StatusOr<Outcome> Run(const Script& script, const RunOptions& options) {
  const std::unique_ptr<Client> client = options.connect();
  LoadTest test(script, options, *client);
  POSEWIRE_RETURN_IF_ERROR(test.OpenSessions());
  return test.Measure();
}

}  // namespace posewire::load
