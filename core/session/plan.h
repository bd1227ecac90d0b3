// A step's commands, checked and with their names resolved, before anything is applied.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/base/executor.h"
#include "core/graph/compiled_graph.h"
#include "posewire/v1/session.pb.h"

namespace posewire {

using Commands = google::protobuf::RepeatedPtrField<v1::Command>;

// Finds the graph that a spawn or swap command, or a saved state, names: an id or a movable name.
using GraphResolver = absl::FunctionRef<absl::StatusOr<GraphHandle>(const std::string& reference)>;

// What one command will do.
struct Action {
  v1::Command::KindCase kind = v1::Command::KIND_NOT_SET;
  // The character's index, with those that this step spawns following the rest; kNone if the
  // command is to fail because its character is missing, or for a spawn present.
  int character = kNone;
  // What the command names, in the order of its fields: indices into the character's graph. A graph
  // is an index into Plan::graphs, and `set` has a list of Plan::assignments and its range there.
  std::array<int, 3> names{};
};

// A number for one of a character's values.
struct Assignment {
  uint32_t value = 0;
  double number = 0;
};

struct Plan {
  std::vector<Action> actions;  // As the commands.
  std::vector<std::span<const Assignment>> assignments;
  std::vector<GraphHandle> graphs;  // The session's own, then those that commands name.
};

// Holds only scratch space.
class Planner {
 public:
  // Fails if a command is malformed, or if there would be more than `max_characters`. `characters`
  // are those that the commands will meet, in order of id. The plan lasts until the next call.
  // `executor` may be null.
  absl::Status Check(const Commands& commands, std::span<const Character> characters,
                     const GraphHandle& own_graph, GraphResolver resolver, size_t max_characters,
                     Executor* executor);

  const Plan& plan() const { return plan_; }

 private:
  // A character as the commands so far leave it.
  struct Member {
    int index = kNone;
    const CompiledGraph* graph = nullptr;
  };

  // What one thread writes as it checks commands.
  struct alignas(64) Part {
    int index = 0;
    size_t last_found = 0;
    std::vector<int> parameter_guesses;
    std::vector<Assignment> assignments;
  };

  // Checks a run of commands as if no spawn, despawn or swap came before them. It leaves those
  // three without a kind, and all from the first failure on.
  void CheckAhead(const Commands& commands, size_t first, size_t count, Part& part);
  Member Find(uint64_t id, Part& part) const;
  absl::Status CheckForMember(const v1::Command& command, Part& part, Action& action) const;
  absl::Status CheckRosterChange(const v1::Command& command, GraphResolver resolver,
                                 Action& action);
  absl::Status CheckSpawn(uint64_t id, const v1::Spawn& spawn, GraphResolver resolver,
                          Action& action);
  absl::StatusOr<int> ResolveGraph(const std::string& reference, GraphResolver resolver);

  Plan plan_;
  std::vector<Part> parts_;  // The first also serves for commands that are checked in order.
  std::span<const Character> characters_;
  size_t max_characters_ = 0;
  int next_index_ = 0;
  size_t population_ = 0;
  absl::flat_hash_map<uint64_t, Member> changed_;
  absl::flat_hash_map<std::string, int> references_;
};

}  // namespace posewire
