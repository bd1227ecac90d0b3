// A set of characters that step together. Every host runs this one class: the server, the embedded
// SDK, replay, and the builds for a player's machine.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/runtime/fields.h"
#include "core/runtime/query/query_context.h"
#include "core/runtime/session/command_runner.h"
#include "core/runtime/session/crowd_updater.h"

namespace posewire {

struct SessionOptions {
  MaybeError Check() const;

  double history = 1;             // Seconds that queries can reach back, up to 60.
  bool rollback = false;          // Keeps each tick's state too.
  uint32_t max_events = 100'000;  // In one step; further notifies are only counted.

  POSEWIRE_FIELDS(history, rollback, max_events)
};

struct StepOptions {
  double dt = 0;  // Seconds.
  std::optional<uint64_t> rollback_to;

  POSEWIRE_FIELDS(dt, rollback_to)
};

// One thread at a time.
class Session {
 public:
  // The options have passed their Check().
  explicit Session(const SessionOptions& options)
      : options_(options), history_(FromSeconds(options.history)) {}

  // Takes over a sound history, whose newest frame holds the present characters. Its captures may
  // come from capture_maker().
  void Restore(History history);

  // Gives the characters that the step's commands will meet, for a Roster, or why it is refused.
  Result<std::span<const Character>> CheckStep(const StepOptions& step) const;

  // The step has passed CheckStep(), and the plan was made for the characters which that gave.
  void Step(const StepOptions& step, const Plan& plan);

  // Of the last step, until the next.
  const EventSink& events() const { return crowd_.updater().events(); }
  std::span<const CharacterRootMotion> root_motion() const { return crowd_.travels(); }
  std::span<const CommandError> command_errors() const { return outcome_.command_errors; }

  // For one batch of queries, until the next step. With a clock, it times their posing.
  QueryContext BeginQueries(NanoClock clock = nullptr) {
    return {history_, query_scratch_, executor_, clock};
  }

  // Its whole state at a whole tick, by default the latest. Earlier ones need the `rollback`
  // option.
  Result<const Character*> FindState(uint64_t character, std::optional<double> tick) const;

  // See HashState().
  uint64_t Hash() const;

  // Lets large steps and queries use other threads too. It may be null, and changes no result.
  void set_executor(Executor* executor) { executor_ = executor; }
  Executor* executor() const { return executor_; }

  const History& history() const { return history_; }
  // By id.
  const std::vector<Character>& characters() const { return characters_; }
  CaptureMaker& capture_maker() { return crowd_.updater().capture_maker(); }

  // Frees the history before `tick`, which it holds, and memory that is kept for reuse. This
  // changes no state, only how far back queries and rollbacks reach.
  void ForgetBefore(uint64_t tick) {
    history_.ForgetBefore(tick);
    crowd_.ReleaseIdleCaptures();
    query_scratch_ = {};
  }

  // Heap bytes held, approximately, without graphs.
  size_t MemoryBytes() const;

 private:
  SessionOptions options_;
  std::vector<Character> characters_;
  History history_;
  CrowdUpdater crowd_;
  StepOutcome outcome_;
  QueryScratch query_scratch_;
  Executor* executor_ = nullptr;
};

}  // namespace posewire
