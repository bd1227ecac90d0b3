// The receipts on a writer's steps, by which it trims and checks its log for replays.
#pragma once

#include <optional>
#include <vector>

#include "engine/library/resolved_graphs.h"
#include "engine/sessions/session_contents.h"

namespace posewire {

// Not thread-safe.
class Receipts {
 public:
  // A checkpoint of what the session held before is then of no use to its writer.
  void NoteReplaced() { ++replacements_; }
  uint64_t replacements() const { return replacements_; }

  // The next receipt tells of this checkpoint, unless the session has been replaced since the copy.
  void NoteCheckpoint(const SessionCopy& copy);
  void ForgetCheckpoint() { checkpoint_.reset(); }

  // Of the step that has just been applied.
  void NoteGraphs(const ResolvedGraphs& graphs);

  // Adds a receipt if there is something to tell, or a hash is due.
  void AddTo(v1::StepResponse* reply, const MessageSession& session);

 private:
  uint64_t replacements_ = 0;
  std::optional<v1::Receipt> checkpoint_;
  std::vector<v1::NamedGraph> named_graphs_;
};

}  // namespace posewire
