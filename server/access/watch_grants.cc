#include "server/access/watch_grants.h"

#include <cmath>
#include <string>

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
  return engine_.Watch(request, principal.watch ? principal.watch->incarnation : 0);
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
