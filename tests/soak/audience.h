// Watchers of one session, well and badly behaved.
#pragma once

#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "posewire/client.h"
#include "tests/support_guard/raw_call.h"
#include "tests/support_server/child_process.h"

namespace posewire::soak {

// One that keeps up, one that is slow, one that never reads, and perhaps a process that is killed
// in mid-watch.
class Audience {
 public:
  // The client must outlive it.
  Audience(Client& client, const std::string& address, const std::string& session,
           bool with_vanisher);
  ~Audience();
  Audience(const Audience&) = delete;
  Audience& operator=(const Audience&) = delete;

  size_t size() const { return readers_.size() + (vanisher_ ? 2 : 1); }

  // Kills the process. Throws if it has failed.
  void LoseVanisher();

  // Ends the watches. Throws if one of them has failed.
  void Leave();

 private:
  struct Reader {
    std::unique_ptr<WatchStream> stream;
    std::future<void> done;
  };

  void AddReader(Client& client, const std::string& fields, std::chrono::milliseconds pause);

  std::vector<Reader> readers_;
  test::RawChannel stalled_channel_;
  test::RawCall stalled_;
  ScratchDirectory scratch_;
  std::optional<ChildProcess> vanisher_;
};

// This program's first argument when it is to be a vanisher. The others are those of the next.
inline constexpr char kVanisherFlag[] = "--watch";
void WatchUntilKilled(const std::string& address, const std::string& session);

}  // namespace posewire::soak
