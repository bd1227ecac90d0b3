// The commands that a session has queued since its last checkpoint.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "common/mutex.h"
#include "server/store/records.h"

namespace posewire {

// Holds the entries that the store does not have yet. Thread-safe, and never waits.
class SessionJournal {
 public:
  struct Position {
    uint64_t serial = 0;
    // How many changes there have been that entries do not describe.
    uint64_t breaks = 0;
  };

  // The store has the entries up to `serial`.
  explicit SessionJournal(uint64_t serial) : position_{.serial = serial}, stored_(position_) {}

  void Append(std::string entry);
  // Later entries could not be replayed on the stored checkpoint, so they need a new one.
  void NoteBreak();
  Position position() const;

  // The entries to write; nothing if only a checkpoint will do.
  std::optional<Journal> Unstored() const;
  bool IsStored(uint64_t serial) const;
  // The store has everything up to there, in a checkpoint or in entries.
  void NoteStored(const Position& position);

  // Whether entries wait that a write has failed to store.
  bool failing() const;
  void NoteFailure(uint64_t serial);

 private:
  mutable Mutex mutex_;
  Position position_ ABSL_GUARDED_BY(mutex_);
  Position stored_ ABSL_GUARDED_BY(mutex_);
  Journal unstored_ ABSL_GUARDED_BY(mutex_);
  uint64_t failed_serial_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace posewire
