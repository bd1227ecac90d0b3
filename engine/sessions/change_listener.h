// What a session tells its engine's persistence as it changes.
#pragma once

#include <string>

#include "posewire/storage/v1/checkpoint.pb.h"

namespace posewire {

// Each session has its own, and calls it with its lock held: so each call must be brief, and must
// not call the session. This base class ignores everything.
class ChangeListener {
 public:
  virtual ~ChangeListener() = default;

  // The session has changed. This is on each step's path.
  virtual void OnChange() {}
  // The same, for a change that no writer would replay.
  virtual void OnUrgentChange() {}
  // The same, for commands that have been queued.
  virtual void OnQueued(const storage::v1::JournalEntry& /*entry*/) {}
  // A command has named this graph, so replaying it needs the graph.
  virtual void OnGraphUsed(const std::string& /*id*/) {}

  // False while its checkpoint passes for its latest state, from OnWriterLeft() to OnActive().
  virtual bool MayChange() const { return true; }
  // Its epoch has risen, and from now on it may change at any moment.
  virtual void OnActive() {}
  // Its writer has left and it has no clock, so it does not change until a caller comes.
  virtual void OnWriterLeft() {}
};

}  // namespace posewire
