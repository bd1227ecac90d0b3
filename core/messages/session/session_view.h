// A session as it stood at one step, which can be queried while the session goes on.
#pragma once

#include <utility>
#include <vector>

#include "core/messages/query/queries.h"
#include "core/messages/session/message_session.h"

namespace posewire {

// It shares the session's frames, and never changes them. One thread at a time.
class SessionView {
 public:
  // Costs a pointer for each frame.
  explicit SessionView(const MessageSession& session)
      : SessionView(session.history(), session.graphs(), session.sequence(), session.limits()) {}
  // `graphs` is not empty.
  SessionView(const History& history, std::vector<GraphHandle> graphs, uint64_t sequence = 0,
              const SessionLimits& limits = {})
      : history_(history.Share()),
        graphs_(std::move(graphs)),
        sequence_(sequence),
        limits_(limits) {}

  // As the session would answer it. Hit queries cache in the frames, so they must not be asked
  // while the session is in use. `character_state` must not be asked at all.
  absl::StatusOr<v1::QueryResult> Ask(const v1::Query& query);

  // Any thread may use these three at any time.
  const History& history() const { return history_; }
  // As MessageSession::graphs().
  const std::vector<GraphHandle>& graphs() const { return graphs_; }
  uint64_t sequence() const { return sequence_; }

 private:
  History history_;
  std::vector<GraphHandle> graphs_;
  uint64_t sequence_;
  SessionLimits limits_;
  QueryScratch query_scratch_;
  ReplyScratch reply_scratch_;
};

}  // namespace posewire
