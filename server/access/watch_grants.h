// The calls that tie a watch token to one match, rather than to a name that the next may have, and
// to the characters that it may see.
#pragma once

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "engine/engine.h"
#include "server/access/authorizer.h"
#include "server/access/awaited_sessions.h"

namespace posewire {

// Thread-safe. The engine must outlive it.
class WatchGrants {
 public:
  WatchGrants(Engine& engine, bool has_replicas) : engine_(engine), has_replicas_(has_replicas) {}

  // For the session that has the name now, or else, without replicas, for the next.
  absl::StatusOr<v1::WatchToken> CreateWatchToken(const Principal& principal,
                                                  const v1::CreateWatchTokenRequest& request);

  // As in Engine.
  absl::StatusOr<v1::SessionInfo> CreateSession(const v1::CreateSessionRequest& request);
  absl::StatusOr<v1::SessionInfo> RestoreSnapshot(const v1::RestoreSnapshotRequest& request,
                                                  std::string_view file);
  absl::StatusOr<std::shared_ptr<Watcher>> Watch(const Principal& principal,
                                                 const v1::WatchRequest& request);
  absl::StatusOr<v1::ChangeWatchResponse> ChangeWatch(const Principal& principal,
                                                      const v1::ChangeWatchRequest& request);

 private:
  absl::StatusOr<uint64_t> IncarnationOf(const WatchGrant& grant);

  Engine& engine_;
  const bool has_replicas_;
  AwaitedSessions awaited_;
};

}  // namespace posewire
