#include "core/runtime/session/session.h"

#include <utility>

#include "core/runtime/base/ranges.h"
#include "core/runtime/session/state_hash.h"

namespace posewire {

MaybeError SessionOptions::Check() const {
  constexpr double kLongestHistory = 60;
  return RangeError("history", history, 0, kLongestHistory);
}

void Session::Restore(History history) {
  history_ = std::move(history);
  std::vector<Character>& present = history_.newest().characters;
  characters_ = present;
  if (!options_.rollback) present = std::vector<Character>();
}

Result<std::span<const Character>> Session::CheckStep(const StepOptions& step) const {
  if (const MaybeError error = RangeError("dt", step.dt, 0, ToSeconds(kLongestStep))) return *error;
  if (history_.newest().time > kOldestSession) {
    return Error{Reason::kSessionTooOld, "dt", "the session's clock has run out"};
  }
  if (!step.rollback_to) return std::span(characters_);
  if (!options_.rollback) {
    return Error{Reason::kRollbackNotEnabled, "rollback_to",
                 "the session was created without the `rollback` option"};
  }
  const Result<Instant> instant =
      history_.Locate(static_cast<double>(*step.rollback_to), "rollback_to");
  if (!instant.ok()) return instant.error();
  return std::span(instant->frame->characters);
}

void Session::Step(const StepOptions& step, const Plan& plan) {
  crowd_.updater().events().Clear();
  outcome_.command_errors.clear();
  outcome_.retired_graphs.clear();
  if (step.rollback_to) {
    history_.RewindTo(*step.rollback_to);
    characters_ = history_.newest().characters;
  }
  ApplyCommands(plan, crowd_.updater(), executor_, characters_, outcome_);
  const Time dt = FromSeconds(step.dt);
  Frame& frame = history_.Push(dt);
  crowd_.Run(characters_, dt, options_.max_events, executor_, frame);
  if (options_.rollback) frame.characters = characters_;
  history_.Trim();
}

uint64_t Session::Hash() const {
  return HashState(history_.newest().tick, history_.newest().time, characters_);
}

size_t Session::MemoryBytes() const {
  return MemoryBytesOf(characters_) + history_.MemoryBytes() + crowd_.MemoryBytes() +
         query_scratch_.MemoryBytes();
}

}  // namespace posewire
