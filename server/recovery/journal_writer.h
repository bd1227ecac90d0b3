// Writes sessions' journals to the store, by group commit.
#pragma once

#include <memory>
#include <set>

#include "absl/status/status.h"
#include "common/mutex.h"
#include "server/recovery/checkpoint_writer.h"

namespace posewire {

// One write is under way at a time, and the entries of all who come meanwhile share the next.
// Thread-safe.
class JournalWriter {
 public:
  explicit JournalWriter(OwnedSessions& owned) : owned_(owned), checkpoints_(owned) {}

  // Returns once the store has all that the session's journal had at the call.
  absl::Status Flush(const Hosted& session);

 private:
  struct Group {
    // A failure is the store's own trouble. Any other leaves the entries unstored.
    absl::Status outcome;
    std::set<Hosted> sessions;
    bool done = false;
  };

  absl::Status WriteInGroup(const Hosted& session);
  absl::Status Write(const std::set<Hosted>& sessions) const;

  OwnedSessions& owned_;
  const CheckpointWriter checkpoints_;

  Mutex mutex_;
  CondVar written_;
  bool writing_ ABSL_GUARDED_BY(mutex_) = false;
  std::shared_ptr<Group> next_ ABSL_GUARDED_BY(mutex_) = std::make_shared<Group>();
};

}  // namespace posewire
