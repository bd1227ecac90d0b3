#include "core/session/session.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/limits.h"
#include "core/base/messages.h"
#include "core/base/refusals.h"
#include "core/session/inspection.h"
#include "core/session/saved_state.h"
#include "core/session/state_hash.h"

namespace posewire {
namespace {

constexpr double kLongestHistory = 60;
constexpr uint32_t kDefaultMaxEvents = 100'000;

Time WindowOf(const v1::SessionOptions& options) {
  return options.has_history() ? FromSeconds(options.history()) : kSecond;
}

absl::Status CheckItemCount(std::string_view field, const LimitName& limit, size_t count,
                            size_t most) {
  if (count <= most) return absl::OkStatus();
  return PastLimit(limit, most, field, absl::StrCat("there are ", count));
}

// Root motion and results are written over, so that the messages in them are used again.
void ClearAllButLists(v1::StepResponse* reply) {
  QueryResults results(reply->GetArena());
  google::protobuf::RepeatedPtrField<v1::CharacterMotion> root_motion(reply->GetArena());
  const auto swap_lists = [&] {
    results.Swap(reply->mutable_results());
    root_motion.Swap(reply->mutable_root_motion());
  };
  swap_lists();
  reply->Clear();
  swap_lists();
}

void WriteEvent(const Event& event, v1::Event* out) {
  out->set_character(event.character);
  out->set_kind(event.kind);
  out->set_name(*event.name);
  if (event.source.order < 0) {
    out->set_montage(*event.source.name);
  } else {
    out->set_node(*event.source.name);
  }
  out->set_weight(static_cast<float>(event.source.weight));
  out->set_fraction(event.fraction);
}

}  // namespace

Session::Session(GraphHandle graph, const v1::SessionOptions& options, const SessionLimits& limits)
    : graph_(std::move(graph)), options_(options), limits_(limits), history_(WindowOf(options)) {}

absl::StatusOr<std::unique_ptr<Session>> Session::Create(GraphHandle graph,
                                                         const v1::SessionOptions& options,
                                                         const SessionLimits& limits) {
  POSEWIRE_RETURN_IF_ERROR(Within("options", CheckKnownFields(options)));
  POSEWIRE_RETURN_IF_ERROR(CheckRange("options.history", options.history(), 0, kLongestHistory));
  return std::unique_ptr<Session>(new Session(std::move(graph), options, limits));
}

absl::StatusOr<std::unique_ptr<Session>> Session::Restore(const storage::v1::SessionState& state,
                                                          GraphResolver resolver,
                                                          const SessionLimits& limits) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::vector<GraphHandle> graphs,
                            ResolveSavedGraphs(state, resolver));
  POSEWIRE_ASSIGN_OR_RETURN(std::unique_ptr<Session> session,
                            Create(graphs.front(), state.options(), limits));
  POSEWIRE_ASSIGN_OR_RETURN(session->history_,
                            LoadHistory(state, graphs, WindowOf(state.options()),
                                        session->crowd_.updater().capture_pool()));
  std::vector<Character>& present = session->history_.newest().characters;
  POSEWIRE_RETURN_IF_ERROR(
      CheckItemCount("characters", kCharactersLimit, present.size(), limits.max_characters));
  session->characters_ = present;
  if (!state.options().rollback()) present = std::vector<Character>();
  session->sequence_ = state.sequence();
  session->restored_reply_ = state.last_reply();
  return session;
}

absl::Status Session::Step(const v1::StepRequest& request, GraphResolver resolver,
                           v1::StepResponse* reply) {
  const int64_t start = Now();
  POSEWIRE_RETURN_IF_ERROR(CheckKnownFields(request));
  if (request.sequence() != 0 && request.sequence() == sequence_) {
    // Queries are pure, so a repeat answers them again rather than keep their bytes.
    POSEWIRE_RETURN_IF_ERROR(CheckQueryBatch(request.queries(), {&graph_, 1}));
  } else {
    POSEWIRE_RETURN_IF_ERROR(CheckStep(request, resolver));
    ApplyStep(request);
  }
  const int64_t updated = Now();
  ClearAllButLists(reply);
  WriteOutcome(reply);
  if (request.want_hash()) reply->set_hash(Hash());
  Answer(request.queries(), reply->mutable_results());
  timings_.update_ns = updated - start;
  timings_.encode_ns = Now() - updated - timings_.pose_ns;
  return absl::OkStatus();
}

absl::Status Session::CheckCommands(const Commands& commands, GraphResolver resolver) {
  return PlanCommands(commands, characters_, resolver);
}

absl::Status Session::Query(const Queries& queries, QueryResults* results) {
  const int64_t start = Now();
  POSEWIRE_RETURN_IF_ERROR(CheckQueryBatch(queries, {&graph_, 1}));
  Answer(queries, results);
  timings_.update_ns = 0;
  timings_.encode_ns = Now() - start - timings_.pose_ns;
  return absl::OkStatus();
}

absl::StatusOr<v1::Inspection> Session::Inspect(uint64_t character, NanoClock clock) const {
  const auto found = std::ranges::find(characters_, character, &Character::id);
  if (found == characters_.end()) return NoSuchCharacter(character);
  v1::Inspection inspection = InspectCharacter(*found, history_.newest());
  if (clock != nullptr) MeasureNodeCosts(*found, clock, inspection);
  return inspection;
}

std::function<storage::v1::SessionState()> Session::SaveLater() const {
  v1::StepResponse last_reply;
  WriteOutcome(&last_reply);
  return [history = history_.Share(), characters = characters_, graphs = graphs(),
          options = options_, sequence = sequence_, last_reply = std::move(last_reply)] {
    storage::v1::SessionState state = SaveHistory(history, characters, graphs);
    *state.mutable_options() = options;
    state.set_sequence(sequence);
    *state.mutable_last_reply() = last_reply;
    return state;
  };
}

std::string Session::Hash() const {
  return absl::StrCat(
      absl::Hex(HashState(tick(), history_.newest().time, characters_), absl::kZeroPad16));
}

std::vector<uint64_t> Session::character_ids() const {
  std::vector<uint64_t> ids;
  ids.reserve(characters_.size());
  for (const Character& character : characters_) ids.push_back(character.id);
  return ids;
}

std::vector<GraphHandle> Session::graphs() const {
  std::vector<GraphHandle> graphs = {graph_};
  for (const std::shared_ptr<Frame>& frame : history_.frames()) {
    for (const GraphHandle& graph : frame->graphs) {
      const auto same = [&](const GraphHandle& known) { return known->id() == graph->id(); };
      if (std::none_of(graphs.begin(), graphs.end(), same)) graphs.push_back(graph);
    }
  }
  return graphs;
}

size_t Session::MemoryBytes() const {
  return sizeof(*this) + MemoryBytesOf(characters_) + history_.MemoryBytes() +
         crowd_.MemoryBytes() + query_scratch_.MemoryBytes();
}

absl::Status Session::CheckStep(const v1::StepRequest& request, GraphResolver resolver) {
  if (request.sequence() != 0 && request.sequence() != sequence_ + 1) {
    const bool gap = request.sequence() > sequence_;
    return Failure(absl::StatusCode::kFailedPrecondition, gap ? "SEQUENCE_GAP" : "SEQUENCE_TOO_OLD",
                   "sequence",
                   absl::StrCat("is ", request.sequence(), ", but the next step is ", sequence_ + 1,
                                gap ? "" : " and only the last can be repeated"));
  }
  POSEWIRE_RETURN_IF_ERROR(CheckRange("dt", request.dt(), 0, ToSeconds(kLongestStep)));
  if (history_.newest().time > kOldestSession) {
    return Failure(absl::StatusCode::kOutOfRange, "SESSION_TOO_OLD", "dt",
                   "the session's clock has run out");
  }
  const std::vector<Character>* characters = &characters_;
  if (request.has_rollback_to()) {
    if (!options_.rollback()) {
      return Failure(absl::StatusCode::kFailedPrecondition, "ROLLBACK_NOT_ENABLED", "rollback_to",
                     "the session was created without the `rollback` option");
    }
    POSEWIRE_ASSIGN_OR_RETURN(
        const Instant instant,
        history_.Locate(static_cast<double>(request.rollback_to()), "rollback_to"));
    characters = &instant.frame->characters;
  }
  POSEWIRE_RETURN_IF_ERROR(PlanCommands(request.commands(), *characters, resolver));
  return CheckQueryBatch(request.queries(), planner_.plan().graphs);
}

absl::Status Session::PlanCommands(const Commands& commands,
                                   const std::vector<Character>& characters,
                                   GraphResolver resolver) {
  POSEWIRE_RETURN_IF_ERROR(
      CheckItemCount("commands", kCommandsLimit, commands.size(), limits_.max_commands));
  return planner_.Check(commands, characters, graph_, resolver, limits_.max_characters, executor_);
}

absl::Status Session::CheckQueryBatch(const Queries& queries,
                                      std::span<const GraphHandle> graphs) const {
  POSEWIRE_RETURN_IF_ERROR(
      CheckItemCount("queries", kQueriesLimit, queries.size(), limits_.max_queries));
  return CheckQueries(queries, graphs, history_);
}

void Session::ApplyStep(const v1::StepRequest& request) {
  ++sequence_;
  restored_reply_.reset();
  crowd_.updater().events().Clear();
  outcome_.command_errors.clear();
  outcome_.retired_graphs.clear();
  if (request.has_rollback_to()) {
    history_.RewindTo(request.rollback_to());
    characters_ = history_.newest().characters;
  }
  ApplyCommands(request.commands(), planner_.plan(), crowd_.updater(), executor_, characters_,
                outcome_);

  const Time dt = FromSeconds(request.dt());
  Frame& frame = history_.Push(dt);
  const size_t max_events = options_.has_max_events() ? options_.max_events() : kDefaultMaxEvents;
  crowd_.Run(characters_, dt, max_events, executor_, frame);
  if (options_.rollback()) frame.characters = characters_;
  history_.Trim();
}

void Session::WriteOutcome(v1::StepResponse* reply) const {
  if (restored_reply_) {
    reply->clear_root_motion();
    reply->MergeFrom(*restored_reply_);
    return;
  }
  reply->set_sequence(sequence_);
  reply->set_tick(tick());
  const EventSink& events = crowd_.updater().events();
  for (const Event& event : events.events()) WriteEvent(event, reply->add_events());
  reply->set_dropped_events(events.dropped());
  Overwriter root_motion(reply->mutable_root_motion());
  for (const auto& [character, motion] : crowd_.travels()) {
    v1::CharacterMotion* out = root_motion.Next();
    out->set_character(character);
    Write(motion.translation(), out->mutable_translation());
    Write(motion.rotation(), out->mutable_rotation());
  }
  for (const v1::Error& error : outcome_.command_errors) *reply->add_command_errors() = error;
}

void Session::Answer(const Queries& queries, QueryResults* results) {
  QueryContext context{history_, query_scratch_, limits_.max_reply_bytes, executor_, clock_};
  AnswerQueries(queries, graph_, context, results);
  timings_.pose_ns = context.pose_ns;
}

}  // namespace posewire
