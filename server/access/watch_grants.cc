#include "server/access/watch_grants.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/naming.h"
#include "core/base/messages.h"
#include "core/base/names.h"
#include "core/base/outcome.h"
#include "core/base/status.h"
#include "engine/sessions/writer_fence.h"

namespace posewire {
namespace {

constexpr double kDefaultLifetime = 3600;
constexpr double kLongestLifetime = 86'400;
// A token with this many of the longest ids still fits gRPC's 8 KiB of headers.
constexpr int kMostVisible = 256;

using Ids = google::protobuf::RepeatedField<uint64_t>;

// Turns everyone into the visible, and refuses any other character.
absl::Status Confine(const std::vector<uint64_t>& visible, bool everyone, Ids& characters) {
  if (everyone && !characters.empty()) {
    return InvalidField("everyone", "cannot be given together with `characters`");
  }
  if (everyone) characters.Add(visible.begin(), visible.end());
  for (const uint64_t id : characters) {
    if (std::ranges::binary_search(visible, id)) continue;
    return Failure(Reason::kNotPermitted, "characters",
                   absl::StrCat("this token may not see the character ", id));
  }
  return absl::OkStatus();
}

uint64_t IncarnationIn(const Principal& principal) {
  return principal.watch ? principal.watch->incarnation : 0;
}

}  // namespace

absl::StatusOr<v1::WatchToken> WatchGrants::CreateWatchToken(
    const Principal& principal, const v1::CreateWatchTokenRequest& request) {
  POSEWIRE_RETURN_IF_ERROR(CheckName("session", request.session()));
  const double lifetime = request.has_lifetime() ? request.lifetime() : kDefaultLifetime;
  POSEWIRE_RETURN_IF_ERROR(CheckRange("lifetime", lifetime, 1, kLongestLifetime));
  if (principal.holder == nullptr) {
    return Failure(Reason::kTokensNotEnabled, "",
                   "this server has no tokens, so anyone may watch; start it with --tokens-file");
  }
  WatchGrant grant{.session = request.session(),
                   .expires_at = static_cast<int64_t>(std::ceil(SecondsSince1970() + lifetime))};
  if (request.has_visible()) {
    const Ids& ids = request.visible().characters();
    if (ids.size() > kMostVisible) {
      return InvalidField("visible.characters",
                          absl::StrCat("has ", ids.size(), " ids; the limit is ", kMostVisible));
    }
    std::ranges::sort(grant.visible.emplace(ids.begin(), ids.end()));
  }
  POSEWIRE_ASSIGN_OR_RETURN(grant.incarnation, IncarnationOf(grant));
  v1::WatchToken reply;
  reply.set_expires_at(grant.expires_at);
  reply.set_token(MakeWatchToken(*principal.holder, grant));
  return reply;
}

absl::StatusOr<v1::SessionInfo> WatchGrants::CreateSession(
    const v1::CreateSessionRequest& request) {
  POSEWIRE_RETURN_IF_ERROR(CheckRequestId(request.request_id()));
  return awaited_.Make(request.name(), request.request_id(), [&](const std::string& id) {
    v1::CreateSessionRequest with_id = request;
    with_id.set_request_id(id);
    return engine_.CreateSession(with_id);
  });
}

absl::StatusOr<v1::SessionInfo> WatchGrants::RestoreSnapshot(
    const v1::RestoreSnapshotRequest& request, std::string_view file) {
  POSEWIRE_RETURN_IF_ERROR(CheckRequestId(request.request_id()));
  return awaited_.Make(request.session(), request.request_id(), [&](const std::string& id) {
    v1::RestoreSnapshotRequest with_id = request;
    with_id.set_request_id(id);
    return engine_.RestoreSnapshot(with_id, file);
  });
}

absl::StatusOr<std::shared_ptr<Watcher>> WatchGrants::Watch(const Principal& principal,
                                                            const v1::WatchRequest& request) {
  v1::WatchRequest confined = request;
  if (principal.watch && principal.watch->visible) {
    const bool packets = request.has_packets();
    POSEWIRE_RETURN_IF_ERROR(
        Confine(*principal.watch->visible,
                packets ? request.packets().everyone() : request.characters().empty(),
                *confined.mutable_characters()));
    if (packets) confined.mutable_packets()->clear_everyone();
    // There, an empty list would be everyone.
    if (!packets && confined.characters().empty()) {
      return Failure(Reason::kNotPermitted, "characters", "this token may see no character");
    }
  }
  return engine_.Watch(confined, IncarnationIn(principal));
}

absl::StatusOr<v1::ChangeWatchResponse> WatchGrants::ChangeWatch(
    const Principal& principal, const v1::ChangeWatchRequest& request) {
  v1::ChangeWatchRequest confined = request;
  if (principal.watch && principal.watch->visible) {
    POSEWIRE_RETURN_IF_ERROR(
        Confine(*principal.watch->visible, request.everyone(), *confined.mutable_characters()));
    confined.clear_everyone();
  }
  return engine_.ChangeWatch(confined, IncarnationIn(principal));
}

absl::StatusOr<uint64_t> WatchGrants::IncarnationOf(const WatchGrant& grant) {
  v1::GetSessionRequest request;
  request.set_session(grant.session);
  absl::StatusOr<v1::SessionInfo> info = engine_.GetSession(request);
  if (HasReason(info.status(), Reason::kSessionNotFound)) {
    // Another replica could make the session unseen, and the token would then be for the next.
    if (has_replicas_) {
      return Failure(
          Reason::kSessionNotFound, "session",
          "no session " + Quoted(grant.session) + "; on Redis, create it before its tokens");
    }
    POSEWIRE_ASSIGN_OR_RETURN(
        const std::string id,
        awaited_.Await(grant.session, static_cast<int64_t>(SecondsSince1970()), grant.expires_at));
    // If it was made meanwhile, the id would be that of the match after it.
    info = engine_.GetSession(request);
    if (HasReason(info.status(), Reason::kSessionNotFound)) return IncarnationFor(id);
  }
  POSEWIRE_RETURN_IF_ERROR(info.status());
  return info->incarnation();
}

}  // namespace posewire
