#include "client/import/common/allowance.h"

#include <malloc.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <new>
#include <thread>

#include "absl/strings/numbers.h"

namespace posewire {
namespace {

// Sound files take a small part of these. The time is the processor's, so load does not count.
constexpr double kBaseSeconds = 2;
constexpr double kSecondsPerByte = 0.5e-6;
// The part of that time which may pass without progress, whatever the size of the file.
constexpr double kStalledSeconds = 2;
// A change of memory that counts as progress. A loop may well add to a list as it goes.
constexpr int64_t kProgressBytes = int64_t{4} << 20U;
constexpr int kLargeBlockBytes = 128 * 1024;
constexpr double kBaseMemory = 0x1p30;
constexpr double kMemoryPerByte = 200;

struct Allowance {
  // 0 unless it is enforced.
  double factor = 0;
  double address_space = 0;
  // What the process was given, which it must not exceed.
  rlim_t inherited_space = RLIM_INFINITY;
};

constinit Allowance allowance;

double AddressSpaceInUse() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

void AddMemory(double bytes) {
  allowance.address_space += bytes * allowance.factor;
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  limit.rlim_cur = std::min(static_cast<rlim_t>(std::min(allowance.address_space, 0x1p62)),
                            allowance.inherited_space);
  setrlimit(RLIMIT_AS, &limit);
}

double SecondsLeft() {
  itimerval timer{};
  getitimer(ITIMER_PROF, &timer);
  return static_cast<double>(timer.it_value.tv_sec) +
         static_cast<double>(timer.it_value.tv_usec) * 1e-6;
}

// 0 stops the clock.
void SetSecondsLeft(double seconds) {
  const auto microseconds = static_cast<int64_t>(std::ceil(std::min(seconds, 1e9) * 1e6));
  const itimerval timer{.it_value = {microseconds / 1'000'000, microseconds % 1'000'000}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

// A reader that gets anywhere builds something, or takes something down.
struct Footprint {
  static Footprint Now() {
    const struct mallinfo2 heap = mallinfo2();
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return {static_cast<int64_t>(heap.uordblks + heap.hblkhd), usage.ru_minflt,
            static_cast<double>(std::clock()) / CLOCKS_PER_SEC};
  }

  bool HasMovedFrom(const Footprint& earlier) const {
    return std::abs(heap_bytes - earlier.heap_bytes) > kProgressBytes ||
           pages_touched - earlier.pages_touched > kProgressBytes / 4096;
  }

  int64_t heap_bytes;
  int64_t pages_touched;
  double seconds;
};

// A large file is allowed minutes, which nobody should wait for a reader that goes round in a loop.
[[noreturn]] void EndOnceStalled() {
  Footprint last_progress = Footprint::Now();
  while (true) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    const Footprint now = Footprint::Now();
    if (now.HasMovedFrom(last_progress) || SecondsLeft() == 0) last_progress = now;
    if (now.seconds - last_progress.seconds > kStalledSeconds * allowance.factor) {
      kill(getpid(), kOutOfTimeSignal);
    }
  }
}

}  // namespace

void EnforceAllowance() {
  const char* given = std::getenv(kAllowanceVariable);
  if (given == nullptr || !absl::SimpleAtod(given, &allowance.factor) || !(allowance.factor > 0)) {
    allowance.factor = 1;
  }
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  // Otherwise a reader would catch the exception, and give a reason that means nothing.
  std::set_new_handler([] { _exit(kOutOfMemoryStatus); });

  // Filling memory shows as progress only if it faults, so large blocks get fresh, small pages.
  mallopt(M_MMAP_THRESHOLD, kLargeBlockBytes);
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
  std::thread(EndOnceStalled).detach();
  rlimit inherited{};
  getrlimit(RLIMIT_AS, &inherited);
  allowance.inherited_space = inherited.rlim_cur;
  allowance.address_space = AddressSpaceInUse();
  AddMemory(kBaseMemory);
}

void RenewAllowance() {
  if (allowance.factor > 0) SetSecondsLeft(kBaseSeconds * allowance.factor);
}

void AllowFor(size_t file_bytes) {
  if (allowance.factor == 0) return;
  const auto bytes = static_cast<double>(file_bytes);
  SetSecondsLeft(SecondsLeft() + bytes * kSecondsPerByte * allowance.factor);
  AddMemory(bytes * kMemoryPerByte);
}

void EndAllowance() {
  if (allowance.factor > 0) SetSecondsLeft(0);
}

}  // namespace posewire
