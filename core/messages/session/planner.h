// Turns a step's command messages into a plan: checked, and with their names resolved.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "core/messages/state/saved_state.h"
#include "core/runtime/base/executor.h"
#include "core/runtime/session/roster.h"
#include "posewire/v1/session.pb.h"

namespace posewire {

using Commands = google::protobuf::RepeatedPtrField<v1::Command>;

// Holds only scratch space.
class Planner {
 public:
  // Fails if a command is malformed, or if there would be more than `max_characters`. `characters`
  // are those that the commands will meet, in order of id. The plan lasts until the next call,
  // or as long as `commands`.
  // `executor` may be null.
  absl::Status Check(const Commands& commands, std::span<const Character> characters,
                     const GraphHandle& own_graph, GraphResolver resolver, size_t max_characters,
                     Executor* executor);

  // Its graphs are the session's own, and then those that commands name.
  const Plan& plan() const { return plan_; }

 private:
  // What one thread writes as it checks commands.
  struct alignas(64) Part {
    int index = 0;
    size_t last_found = 0;
    std::vector<int> parameter_guesses;
    std::vector<Assignment> assignments;
  };

  // Checks a run of commands as if no spawn, despawn or swap came before them. It leaves those
  // that must be checked in order without an action, and all from the first failure on.
  void CheckAhead(const Commands& commands, size_t first, size_t count, Part& part);
  absl::Status CheckForMember(const v1::Command& message, Part& part, Command& command) const;
  absl::Status CheckInOrder(const v1::Command& message, GraphResolver resolver, Command& command);
  absl::Status CheckSpawn(const v1::Spawn& spawn, GraphResolver resolver, Command& command);
  absl::Status CheckSetState(const v1::SetState& set, Command& command);
  absl::StatusOr<int> ResolveGraph(const std::string& reference, GraphResolver resolver);

  Plan plan_;
  std::vector<Part> parts_;  // The first also serves for commands that are checked in order.
  Roster roster_;
  size_t max_characters_ = 0;
  absl::flat_hash_map<std::string, int> references_;
};

}  // namespace posewire
