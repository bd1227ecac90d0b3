#include "server/access/awaited_sessions.h"

#include <algorithm>
#include <utility>

#include "common/naming.h"
#include "core/base/status.h"

namespace posewire {

absl::StatusOr<std::string> AwaitedSessions::Await(const std::string& name, int64_t now,
                                                   int64_t expires_at) {
  const MutexLock lock(mutex_);
  if (std::exchange(swept_at_, now) != now) {
    std::erase_if(entries_, [now](const auto& named) {
      const Entry& entry = named.second;
      return entry.expires_at <= now && (entry.made || !entry.maker);
    });
  }
  if (entries_.size() >= kMost && !entries_.contains(name)) {
    return Failure(Reason::kSessionNotFound, "session",
                   "too many tokens wait for their sessions; create this one first");
  }
  Entry& entry = entries_[name];
  if (entry.id.empty() || entry.made) entry = {.id = MakeUpName("awaited")};
  entry.expires_at = std::max(entry.expires_at, expires_at);
  return entry.id;
}

absl::StatusOr<v1::SessionInfo> AwaitedSessions::Make(const std::string& name,
                                                      const std::string& request_id,
                                                      const Maker& make) {
  const std::string own = request_id.empty() ? MakeUpName("request") : request_id;
  std::string id = own;
  bool first = false;
  {
    const MutexLock lock(mutex_);
    Entry& entry = entries_[name];
    if (entry.id.empty()) entry.id = own;
    first = !entry.maker;
    if (first) entry.maker = own;
    if (entry.maker == own) id = entry.id;
  }
  absl::StatusOr<v1::SessionInfo> info = make(id);

  const MutexLock lock(mutex_);
  if (first) {
    Entry& entry = entries_[name];
    entry.made = info.ok();
    if (!entry.made) entry.maker.reset();
    if (entry.expires_at == 0) entries_.erase(name);
  }
  // Made under another id, as by a snapshot that brings its name. Its tokens must not pass on.
  if (const auto entry = info.ok() ? entries_.find(info->name()) : entries_.end();
      entry != entries_.end() && entry->second.id != id) {
    entries_.erase(entry);
  }
  return info;
}

}  // namespace posewire
