// What one watcher has been sent, and so what its next message must hold.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/watch/shared_view.h"
#include "engine/watch/watch_news.h"
#include "engine/watch/watched_poses.h"
#include "posewire/v1/watch.pb.h"

namespace posewire {

// Not thread-safe.
class WatchFeed {
 public:
  explicit WatchFeed(const v1::WatchRequest& request);

  // Refuses what none of the session's graphs can give.
  absl::Status Check(const SharedView& view) const { return poses_.Check(view.graphs()); }

  // The next message. `news` is of the steps from the last one up to `view`.
  absl::StatusOr<v1::WatchResponse> Compose(SharedView& view, const WatchNews& news);

 private:
  absl::Status AddPoses(SharedView& view, const std::vector<uint64_t>& present,
                        v1::WatchResponse* update);
  absl::Status AddPacket(SharedView& view, const WatchNews& news, v1::WatchResponse* update);
  // Of the graphs that the characters have had since that tick.
  void AddBundles(const SharedView& view, const WatchedCharacters& characters, uint64_t since,
                  v1::WatchResponse* update);

  const bool packets_;
  const WatchedPoses poses_;

  // As of the last message.
  std::optional<uint64_t> tick_;
  std::vector<uint64_t> present_;
  // With poses, those of that message. With packets, all whose bundles the watcher has.
  std::set<std::string> graphs_;
};

}  // namespace posewire
