// Calls at set times, for the server's clock and for watches with a rate.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

namespace posewire {

// All alarms ring on one thread, which starts when first needed, so they must be brief.
// Thread-safe.
class Alarms {
 public:
  using Clock = std::chrono::steady_clock;

  Alarms() = default;
  ~Alarms() { Stop(); }
  Alarms(const Alarms&) = delete;
  Alarms& operator=(const Alarms&) = delete;

  // Calls `ring` once, no sooner than `time`.
  void At(Clock::time_point time, std::function<void()> ring);

  // Once this returns, none rings.
  void Stop();

 private:
  void Run();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::multimap<Clock::time_point, std::function<void()>> alarms_;
  bool stopping_ = false;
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
