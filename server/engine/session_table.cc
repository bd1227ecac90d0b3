#include "server/engine/session_table.h"

#include <utility>

#include "core/base/names.h"
#include "core/base/status.h"
#include "server/library/paging.h"

namespace posewire {

SessionTable::NameLock::NameLock(SessionTable& table, std::string name)
    : table_(table), name_(std::move(name)) {
  std::unique_lock lock(table_.names_mutex_);
  table_.name_unlocked_.wait(lock, [this] { return table_.locked_names_.insert(name_).second; });
}

SessionTable::NameLock::~NameLock() {
  const std::lock_guard lock(table_.names_mutex_);
  table_.locked_names_.erase(name_);
  table_.name_unlocked_.notify_all();
}

Hosted SessionTable::Find(const std::string& name) const {
  const std::shared_lock lock(mutex_);
  const auto entry = sessions_.find(name);
  return entry == sessions_.end() ? nullptr : entry->second;
}

std::vector<Hosted> SessionTable::All() const {
  const std::shared_lock lock(mutex_);
  std::vector<Hosted> all;
  all.reserve(sessions_.size());
  for (const auto& entry : sessions_) all.push_back(entry.second);
  return all;
}

absl::StatusOr<v1::ListSessionsResponse> SessionTable::List(
    const v1::ListSessionsRequest& request) const {
  const std::shared_lock lock(mutex_);
  v1::ListSessionsResponse page;
  POSEWIRE_RETURN_IF_ERROR(
      FillPage(sessions_, request, &page, [&](const std::string&, const Hosted& session) {
        *page.add_sessions() = session->DescribeBriefly();
      }));
  return page;
}

absl::Status SessionTable::NotFound(const std::string& name) const {
  if (name.empty()) return InvalidField("session", "must be a session's name");
  constexpr size_t kMostSuggestions = 1000;
  std::vector<std::string> names;
  {
    const std::shared_lock lock(mutex_);
    for (const auto& entry : sessions_) {
      if (names.size() == kMostSuggestions) break;
      names.push_back(entry.first);
    }
  }
  return Failure(absl::StatusCode::kNotFound, "SESSION_NOT_FOUND", "session",
                 UnknownName("session", name, names));
}

void SessionTable::AwaitNameLocks() {
  std::unique_lock lock(names_mutex_);
  const std::set<std::string> locked = locked_names_;
  for (const std::string& name : locked) {
    name_unlocked_.wait(lock, [&] { return !locked_names_.contains(name); });
  }
}

void SessionTable::Insert(const Hosted& session) {
  const std::unique_lock lock(mutex_);
  sessions_[session->name()] = session;
}

void SessionTable::Remove(const std::string& name) {
  const std::unique_lock lock(mutex_);
  sessions_.erase(name);
}

}  // namespace posewire
