// What a session tells its engine's persistence as it changes.
#pragma once

#include <string>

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
  // A step has named this graph, so replaying it needs the graph.
  virtual void OnGraphUsed(const std::string& /*id*/) {}

  // From now on the session may change at any moment.
  virtual void OnActive() {}
  // Its writer has left and it has no clock, so it does not change until a caller comes.
  virtual void OnWriterLeft() {}
};

}  // namespace posewire
