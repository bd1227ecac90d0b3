// The thread that keeps a library ahead of its steps' needs.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <set>
#include <string>
#include <thread>

#include "server/library/listing_mirror.h"
#include "server/library/shelf.h"

namespace posewire {

// Until it is destroyed, it reads the store's listing four times a second, and loads what is
// listed. A step then finds its graph in memory, even while the store is away.
class Follower {
 public:
  Follower(ListingMirror& listing, Shelf& shelf);
  ~Follower();
  Follower(const Follower&) = delete;
  Follower& operator=(const Follower&) = delete;

 private:
  void Follow();
  // Returns false if the deadline or the store's absence stopped it.
  bool LoadListed(const Listing& listing, std::chrono::steady_clock::time_point deadline);

  ListingMirror& listing_;
  Shelf& shelf_;
  // These are not tried again here. Whoever asks for one is told why it fails.
  std::set<std::string> unloadable_;

  std::mutex mutex_;
  std::condition_variable stop_asked_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace posewire
