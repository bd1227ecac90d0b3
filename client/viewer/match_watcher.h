// Keeps one watch on a server's session for as long as some page is looking.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "client/viewer/backend.h"
#include "client/viewer/journal.h"

namespace posewire::viewer {

// Thread-safe, but only one thread may call Poll().
class MatchWatcher {
 public:
  MatchWatcher(Client* server, std::string session)
      : server_(*server), session_(std::move(session)) {}
  ~MatchWatcher() { Stop(); }
  MatchWatcher(const MatchWatcher&) = delete;
  MatchWatcher& operator=(const MatchWatcher&) = delete;

  // Starts the watch, ends it once nobody calls Now(), and tries again if it broke.
  void Poll();

  Moment Now(uint64_t first_update);

  // These do not keep the watch alive.
  text::Json UpdatesJson(uint64_t first_update);
  void Remember(const v1::Inspection& inspection);
  std::optional<v1::Inspection> InspectionAt(uint64_t character, uint64_t tick);

 private:
  using Clock = std::chrono::steady_clock;

  void Stop();
  // Until the stream ends, which is OK if the session did.
  absl::Status Follow();

  Client& server_;
  const std::string session_;
  std::unique_ptr<WatchStream> stream_;
  std::thread thread_;

  std::mutex mutex_;
  Journal journal_;
  Moment latest_;
  std::optional<Clock::time_point> last_asked_;
  std::optional<Clock::time_point> ended_;
  bool stopping_ = false;
};

}  // namespace posewire::viewer
