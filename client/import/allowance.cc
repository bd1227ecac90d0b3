#include "client/import/allowance.h"

#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <new>

#include "absl/strings/numbers.h"

namespace posewire {
namespace {

// Sound files take a small part of these. The time is the processor's, so load does not count.
constexpr double kBaseSeconds = 2;
constexpr double kSecondsPerByte = 0.5e-6;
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
