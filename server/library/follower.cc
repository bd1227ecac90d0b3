#include "server/library/follower.h"

#include <chrono>

namespace posewire {
namespace {

constexpr std::chrono::milliseconds kFollowInterval(250);

}  // namespace

Follower::Follower(ListingMirror& listing, Shelf& shelf)
    : listing_(listing), shelf_(shelf), thread_([this] { Follow(); }) {}

Follower::~Follower() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  stop_asked_.notify_one();
  thread_.join();
}

void Follower::Follow() {
  // The last listing that left nothing to load.
  ListingHandle settled;
  while (true) {
    const auto next_round = std::chrono::steady_clock::now() + kFollowInterval;
    // The store's failures are counted and logged where it is metered.
    if (listing_.Refresh().ok() && listing_.Known() != settled) {
      const ListingHandle listing = listing_.Known();
      shelf_.Tidy();
      if (LoadListed(*listing, next_round)) settled = listing;
    }
    std::unique_lock lock(mutex_);
    if (stop_asked_.wait_until(lock, next_round, [this] { return stopping_; })) return;
  }
}

bool Follower::LoadListed(const Listing& listing, std::chrono::steady_clock::time_point deadline) {
  std::erase_if(unloadable_, [&](const std::string& id) { return !listing.Lists(id); });
  for (const Catalog* catalog : {&listing.graphs, &listing.rigs}) {
    for (const auto& [id, entry] : catalog->entries()) {
      if (shelf_.LoadedGraph(id) || shelf_.LoadedRig(id) || unloadable_.contains(id)) continue;
      const absl::Status outcome =
          catalog == &listing.rigs ? shelf_.FetchRig(id).status() : shelf_.FetchGraph(id).status();
      if (absl::IsUnavailable(outcome)) return false;
      if (!outcome.ok()) unloadable_.insert(id);
      if (std::chrono::steady_clock::now() >= deadline) return false;
    }
  }
  return true;
}

}  // namespace posewire
