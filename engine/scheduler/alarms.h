// Calls at set times, for the server's clock and for watches with a rate.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <thread>
#include <utility>

#include "absl/status/status.h"
#include "common/mutex.h"

namespace posewire {

// All alarms ring on one thread, which starts when first needed, so they must be brief.
// Thread-safe.
class Alarms {
 public:
  using Clock = std::chrono::steady_clock;
  // Its time, and its place among those of the same time.
  using Id = std::pair<Clock::time_point, uint64_t>;

  Alarms() = default;
  ~Alarms() { Stop(); }
  Alarms(const Alarms&) = delete;
  Alarms& operator=(const Alarms&) = delete;

  // Starts the thread now. Only after this has succeeded is every alarm sure to ring.
  absl::Status Start();

  // Calls `ring` once, no sooner than `time`.
  Id At(Clock::time_point time, std::function<void()> ring);

  // Forgets the alarm, unless it has begun to ring.
  void Cancel(const Id& alarm);

  // Once this returns, none rings.
  void Stop();

  size_t waiting_count() const;

 private:
  void Run();

  mutable Mutex mutex_;
  CondVar changed_;
  std::map<Id, std::function<void()>> alarms_ ABSL_GUARDED_BY(mutex_);
  uint64_t ever_set_ ABSL_GUARDED_BY(mutex_) = 0;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::thread thread_;
};

// The time from one to the next of `rate` moments a second.
inline Alarms::Clock::duration PeriodOf(double rate) {
  return std::chrono::round<Alarms::Clock::duration>(std::chrono::duration<double>(1 / rate));
}

// Nanoseconds on that clock.
inline int64_t NanosecondsNow() {
  return std::chrono::nanoseconds(Alarms::Clock::now().time_since_epoch()).count();
}

}  // namespace posewire
