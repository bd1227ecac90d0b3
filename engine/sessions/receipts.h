// The receipts on a writer's steps, by which it trims and checks its log for replays.
#pragma once

#include <optional>
#include <vector>

#include "common/mutex.h"
#include "engine/library/resolved_graphs.h"
#include "engine/sessions/session_contents.h"

namespace posewire {

// Any thread may call NoteCheckpoint(). The rest are for one thread at a time.
class Receipts {
 public:
  // A checkpoint of what the session held before is then of no use to its writer.
  void NoteReplaced();
  uint64_t replacements() const;

  // The next receipt tells of this checkpoint, unless the session has been replaced since the copy.
  void NoteCheckpoint(const SessionCopy& copy);
  void ForgetCheckpoint();

  // Of the step that has just been applied.
  void NoteGraphs(const ResolvedGraphs& graphs);

  // Adds a receipt if there is something to tell, or a hash is due.
  void AddTo(v1::StepResponse* reply, const MessageSession& session);

 private:
  mutable Mutex mutex_;
  uint64_t replacements_ ABSL_GUARDED_BY(mutex_) = 0;
  std::optional<v1::Receipt> checkpoint_ ABSL_GUARDED_BY(mutex_);
  std::vector<v1::NamedGraph> named_graphs_;
};

}  // namespace posewire
