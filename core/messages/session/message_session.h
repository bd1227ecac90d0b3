// A session that speaks the API's messages. It adds names, limits, sequence numbers and stored
// state to the runtime's Session.
#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/messages/query/queries.h"
#include "core/messages/session/planner.h"
#include "core/runtime/base/version.h"
#include "core/runtime/session/session.h"
#include "posewire/storage/v1/session_state.pb.h"
#include "posewire/v1/inspection.pb.h"

namespace posewire {

struct SessionLimits {
  size_t max_characters = 100'000;
  size_t max_commands = 1'000'000;  // In one step.
  size_t max_queries = 10'000;      // In one step or call.
  size_t max_reply_bytes = size_t{256} << 20;
  // As in AnswerLimits.
  uint64_t max_query_work = 100'000'000;
  size_t max_working_bytes = std::numeric_limits<size_t>::max();
  absl::Status (*check_wanted)() = nullptr;
  absl::Status (*reserve_memory)(size_t bytes) = nullptr;
};

// Where the time of a step or a batch of queries went.
struct StepTimings {
  int64_t update_ns = 0;  // Checks, commands and the graph.
  int64_t pose_ns = 0;    // Kernels and hit tests.
  int64_t encode_ns = 0;  // The state hash, and writing messages.
};

// One thread at a time.
class MessageSession {
 public:
  // `graph` is for spawns that name none.
  static absl::StatusOr<std::unique_ptr<MessageSession>> Create(GraphHandle graph,
                                                                const v1::SessionOptions& options,
                                                                const SessionLimits& limits = {});

  // Checks every field of a saved state, and fails with INVALID_ARGUMENT for one that is out of
  // range.
  static absl::StatusOr<std::unique_ptr<MessageSession>> Restore(
      const storage::v1::SessionState& state, GraphResolver resolver,
      const SessionLimits& limits = {});

  // Applies the step, or answers a repeat of the last one. `request.session` is ignored, and
  // `reply` is overwritten; passing the same one again reuses its memory. After a failure nothing
  // has changed. The resolver is called once per distinct reference.
  absl::Status Step(const v1::StepRequest& request, GraphResolver resolver,
                    v1::StepResponse* reply);

  // Makes a step's checks of these commands, and applies nothing.
  absl::Status CheckCommands(const Commands& commands, GraphResolver resolver);

  // A query of the wrong form fails the call, as does the host's ending it; others fail alone.
  // Changes no state.
  absl::Status Query(const Queries& queries, QueryResults* results);

  // With a clock, also measures each node's cost.
  absl::StatusOr<v1::Inspection> Inspect(uint64_t character, NanoClock clock = nullptr) const;

  // Everything, history included. It names graphs by id, and holds no rig or graph.
  storage::v1::SessionState Save() const { return SaveLater()(); }

  // The same in two parts. This one costs a copy of the present characters. The function that it
  // gives does the rest, on any thread, whatever the session has done since.
  std::function<storage::v1::SessionState()> SaveLater() const;

  // 16 hex digits; see HashState().
  std::string Hash() const;

  // Lets large steps and queries use other threads too. It may be null, and changes no result.
  void set_executor(Executor* executor) { session_.set_executor(executor); }

  // Turns timings on.
  void set_clock(NanoClock clock) { clock_ = clock; }
  // Of the last Step() or Query().
  const StepTimings& timings() const { return timings_; }

  uint64_t tick() const { return session_.history().newest().tick; }
  uint64_t oldest_tick() const { return session_.history().oldest().tick; }
  uint64_t sequence() const { return sequence_; }
  double seconds() const { return ToSeconds(session_.history().newest().time); }
  size_t character_count() const { return session_.characters().size(); }
  std::vector<uint64_t> character_ids() const;
  const GraphHandle& graph() const { return graph_; }
  // Its own, then all others in use now or in history.
  std::vector<GraphHandle> graphs() const;
  const v1::SessionOptions& options() const { return options_; }
  const SessionLimits& limits() const { return limits_; }
  const History& history() const { return session_.history(); }

  // The commands of the last step that was checked, as the runtime takes them.
  const Plan& plan() const { return planner_.plan(); }

  // As Session::ForgetBefore().
  void ForgetBefore(uint64_t tick) {
    session_.ForgetBefore(tick);
    reply_scratch_ = {};
  }

  // Heap bytes held, approximately, without graphs and rigs.
  size_t MemoryBytes() const;

 private:
  MessageSession(GraphHandle graph, const v1::SessionOptions& options, const SessionLimits& limits);

  absl::Status CheckStep(const v1::StepRequest& request, GraphResolver resolver);
  absl::Status PlanCommands(const Commands& commands, std::span<const Character> characters,
                            GraphResolver resolver);
  absl::Status CheckQueryBatch(const Queries& queries, std::span<const GraphHandle> graphs) const;
  void WriteOutcome(v1::StepResponse* reply) const;
  // Returns why the host ended the batch, if it did.
  absl::Status Answer(const Queries& queries, QueryResults* results);
  int64_t Now() const { return clock_ != nullptr ? clock_() : 0; }

  GraphHandle graph_;
  v1::SessionOptions options_;
  SessionLimits limits_;
  uint64_t sequence_ = 0;
  Session session_;
  // After a restore: the last step's reply, without query results.
  std::optional<v1::StepResponse> restored_reply_;

  Planner planner_;
  ReplyScratch reply_scratch_;
  NanoClock clock_ = nullptr;
  StepTimings timings_;
};

}  // namespace posewire
