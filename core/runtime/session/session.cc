#include "core/runtime/session/session.h"

#include <algorithm>
#include <utility>

#include "core/runtime/base/ranges.h"
#include "core/runtime/session/state_hash.h"

namespace posewire {
namespace {

Error RollbackNotEnabled(const char* field) {
  return {Reason::kRollbackNotEnabled, field,
          "the session was created without the `rollback` option"};
}

}  // namespace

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
  // Checking the commands, which comes next, hides the wait.
  history_.PrefetchForStep();
  if (characters_.size() <= kMostPrefetchedCharacters) {
    Prefetch(std::span(characters_));
    for (const Character& character : characters_) Prefetch(std::span(character.values));
  }
  if (const MaybeError error = RangeError("dt", step.dt, 0, ToSeconds(kLongestStep))) return *error;
  if (history_.newest().time > kOldestSession) {
    return Error{Reason::kSessionTooOld, "dt", "the session's clock has run out"};
  }
  if (!step.rollback_to) return std::span(characters_);
  if (!options_.rollback) return RollbackNotEnabled("rollback_to");
  const Result<Instant> instant =
      history_.Locate(static_cast<double>(*step.rollback_to), "rollback_to");
  if (!instant.ok()) return instant.error();
  return std::span(instant->frame->characters);
}

void Session::Step(const StepOptions& step, const Plan& plan) {
  crowd_.updater().events().Clear();
  outcome_.command_errors.clear();
  outcome_.retired_graphs.clear();
  const Frame& last = history_.newest();
  Lineage lineage = last.lineage;
  if (step.rollback_to) {
    if (*step.rollback_to < last.tick) lineage = {lineage.rollbacks + 1, last.peak_tick()};
    history_.RewindTo(*step.rollback_to);
    characters_ = history_.newest().characters;
  }
  ApplyCommands(plan, crowd_.updater(), executor_, characters_, outcome_);
  const auto warps = [](const GraphHandle& graph) { return !graph->warp_targets.empty(); };
  if (std::ranges::any_of(history_.newest().graphs, warps) ||
      std::ranges::any_of(plan.graphs, warps)) {
    FollowAnchors(characters_);
  }
  const Time dt = FromSeconds(step.dt);
  Frame& frame = history_.Push(dt);
  crowd_.Run(characters_, dt, options_.max_events, executor_, frame);
  if (lineage.replaces_through < frame.tick) lineage.replaces_through = 0;
  frame.lineage = lineage;
  frame.events.AddStep(events().events(), frame.tick);
  if (options_.rollback) frame.characters = characters_;
  history_.Trim();
}

Result<const Character*> Session::FindState(uint64_t character, std::optional<double> tick) const {
  const Result<const Frame*> frame = history_.LocateWhole(tick);
  if (!frame.ok()) return frame.error();
  const bool now = *frame == &history_.newest();
  if (!now && !options_.rollback) return RollbackNotEnabled("tick");
  const std::vector<Character>& all = now ? characters_ : (*frame)->characters;
  const auto found = std::ranges::lower_bound(all, character, {}, &Character::id);
  if (found != all.end() && found->id == character) return &*found;
  return CharacterNotFound(character, " at tick " + std::to_string((*frame)->tick));
}

uint64_t Session::Hash() const {
  return HashState(history_.newest().tick, history_.newest().time, characters_);
}

size_t Session::MemoryBytes() const {
  return MemoryBytesOf(characters_) + history_.MemoryBytes() + crowd_.MemoryBytes() +
         query_scratch_.MemoryBytes();
}

}  // namespace posewire
