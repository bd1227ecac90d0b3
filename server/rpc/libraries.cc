#include "server/rpc/libraries.h"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "absl/synchronization/mutex.h"
#include "server/library_logs/library_logs.h"

namespace posewire {
namespace {

// By default glibc makes eight heaps for each core. Work moves from thread to thread, so each heap
// would in time grow to the largest checkpoint or compile, and keep that memory.
void KeepOneHeapPerCore() {
  if (std::getenv("MALLOC_ARENA_MAX") != nullptr) return;
  mallopt(M_ARENA_MAX, std::max(2, static_cast<int>(std::thread::hardware_concurrency())));
}

}  // namespace

void TakeOverLibraries() {
  KeepOneHeapPerCore();
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  CaptureLibraryLogs();
}

}  // namespace posewire
