#include "server/limits/machine.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace posewire {
namespace {

// The least number in the files called `name` of a group and of those above it.
uint64_t LeastAllowed(const std::filesystem::path& mount, const std::filesystem::path& group,
                      const char* name) {
  uint64_t least = kBoundlessBytes;
  for (auto at = group.relative_path();; at = at.parent_path()) {
    if (uint64_t bytes = 0; std::ifstream(mount / at / name) >> bytes) {
      least = std::min(least, bytes);
    }
    if (at.empty()) return least;
  }
}

}  // namespace

uint64_t MemoryAtHand(const std::filesystem::path& root) {
  auto least = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  const std::filesystem::path mount = root / "sys/fs/cgroup";
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is NUMBER:CONTROLLERS:PATH; version 2 names no controller.
  for (std::string line; std::getline(groups, line);) {
    const std::string group = line.substr(line.find(':', line.find(':') + 1) + 1);
    if (line.starts_with("0::")) {
      least = std::min(least, LeastAllowed(mount, group, "memory.max"));
    } else if (line.find(":memory:") != std::string::npos) {
      least = std::min(least, LeastAllowed(mount / "memory", group, "memory.limit_in_bytes"));
    }
  }
  return least;
}

void FitLimitsToMemory(uint64_t memory_at_hand, Limits& limits) {
  if (limits.memory_bytes == 0) limits.memory_bytes = memory_at_hand / 100 * 60;
  // A checkpoint briefly takes several times its session, in the memory that is left over.
  if (limits.session_memory_bytes == 0) limits.session_memory_bytes = limits.memory_bytes / 8;
  if (limits.working_bytes == 0) limits.working_bytes = memory_at_hand / 100 * 15;
  // An idle connection holds about a twentieth of this.
  constexpr uint64_t kMemoryPerConnection = 512 << 10;
  if (limits.connections == 0) {
    limits.connections = std::clamp<uint64_t>(memory_at_hand / kMemoryPerConnection, 64,
                                              SpecOf(&Limits::connections).most);
  }
  if (limits.buffered_bytes == 0) limits.buffered_bytes = memory_at_hand / 100 * 15;
}

void RaiseDescriptorLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

uint64_t DescriptorsForConnections() {
  // The listeners, the health port's connections, the store's, and the libraries' own.
  constexpr uint64_t kFixedDescriptors = 48;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return (std::max<uint64_t>(limit.rlim_cur, kFixedDescriptors + 4) - kFixedDescriptors) / 4 * 3;
}

}  // namespace posewire
