// One step of a session as all its watchers see it. Those who ask the same share the work.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "common/mutex.h"
#include "core/messages/session/session_view.h"

namespace posewire {

// Thread-safe, and it holds no lock of the session's.
class SharedView {
 public:
  using Answer = std::shared_ptr<const v1::QueryResult>;

  explicit SharedView(const MessageSession& session) : view_(session) {}

  // For poses and pose packets. A failure's field is given as in the watch request, whose fields
  // have the queries' names.
  absl::StatusOr<Answer> Ask(const v1::Query& query);

  const History& history() const { return view_.history(); }
  const std::vector<GraphHandle>& graphs() const { return view_.graphs(); }
  uint64_t sequence() const { return view_.sequence(); }

 private:
  Mutex mutex_;
  SessionView view_;  // Only its Ask() needs the lock.
  // By the query's bytes.
  std::map<std::string, Answer> answers_ ABSL_GUARDED_BY(mutex_);
  size_t kept_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace posewire
