#include "core/messages/session/message_session.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/limits.h"
#include "core/base/messages.h"
#include "core/base/refusals.h"
#include "core/messages/session/inspection.h"
#include "core/messages/state/event_message.h"
#include "core/messages/state/saved_state.h"

namespace posewire {
namespace {

SessionOptions ToSessionOptions(const v1::SessionOptions& message) {
  SessionOptions options{.rollback = message.rollback()};
  if (message.has_history()) options.history = message.history();
  if (message.has_max_events()) options.max_events = message.max_events();
  return options;
}

StepOptions ToStepOptions(const v1::StepRequest& request) {
  StepOptions step{request.dt()};
  if (request.has_rollback_to()) step.rollback_to = request.rollback_to();
  return step;
}

absl::Status CheckItemCount(std::string_view field, const LimitName& limit, size_t count,
                            size_t most) {
  if (count <= most) return absl::OkStatus();
  return PastLimit(limit, most, field, absl::StrCat("there are ", count));
}

// Root motion and results are written over, so that the messages in them are used again.
void ClearAllButLists(v1::StepResponse* reply) {
  // Its lists could only be copied out of an arena.
  if (reply->GetArena() != nullptr) {
    reply->Clear();
    return;
  }
  QueryResults results;
  google::protobuf::RepeatedPtrField<v1::CharacterMotion> root_motion;
  const auto swap_lists = [&] {
    results.Swap(reply->mutable_results());
    root_motion.Swap(reply->mutable_root_motion());
  };
  swap_lists();
  reply->Clear();
  swap_lists();
}

}  // namespace

MessageSession::MessageSession(GraphHandle graph, const v1::SessionOptions& options,
                               const SessionLimits& limits)
    : graph_(std::move(graph)),
      options_(options),
      limits_(limits),
      session_(ToSessionOptions(options)) {}

absl::StatusOr<std::unique_ptr<MessageSession>> MessageSession::Create(
    GraphHandle graph, const v1::SessionOptions& options, const SessionLimits& limits) {
  POSEWIRE_RETURN_IF_ERROR(Within("options", CheckKnownFields(options)));
  POSEWIRE_RETURN_IF_ERROR(Within("options", ToStatus(ToSessionOptions(options).Check())));
  return std::unique_ptr<MessageSession>(new MessageSession(std::move(graph), options, limits));
}

absl::StatusOr<std::unique_ptr<MessageSession>> MessageSession::Restore(
    const storage::v1::SessionState& state, GraphResolver resolver, const SessionLimits& limits) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::vector<GraphHandle> graphs,
                            ResolveSavedGraphs(state, resolver));
  POSEWIRE_ASSIGN_OR_RETURN(std::unique_ptr<MessageSession> session,
                            Create(graphs.front(), state.options(), limits));
  const Time window = FromSeconds(ToSessionOptions(state.options()).history);
  POSEWIRE_ASSIGN_OR_RETURN(History history,
                            LoadHistory(state, graphs, window, session->session_.capture_maker()));
  POSEWIRE_RETURN_IF_ERROR(CheckItemCount(
      "characters", kCharactersLimit, history.newest().characters.size(), limits.max_characters));
  session->session_.Restore(std::move(history));
  session->sequence_ = state.sequence();
  session->restored_reply_ = state.last_reply();
  return session;
}

absl::Status MessageSession::Step(const v1::StepRequest& request, GraphResolver resolver,
                                  v1::StepResponse* reply) {
  const int64_t start = Now();
  POSEWIRE_RETURN_IF_ERROR(CheckKnownFields(request));
  if (request.sequence() != 0 && request.sequence() == sequence_) {
    // Queries are pure, so a repeat answers them again rather than keep their bytes.
    POSEWIRE_RETURN_IF_ERROR(CheckQueryBatch(request.queries(), {&graph_, 1}));
  } else {
    POSEWIRE_RETURN_IF_ERROR(CheckStep(request, resolver));
    ++sequence_;
    restored_reply_.reset();
    session_.Step(ToStepOptions(request), planner_.plan());
  }
  const int64_t updated = Now();
  ClearAllButLists(reply);
  WriteOutcome(reply);
  if (request.want_hash()) reply->set_hash(Hash());
  // The step has been made, so an interruption shows only in the results.
  Answer(request.queries(), reply->mutable_results()).IgnoreError();
  timings_.update_ns = updated - start;
  timings_.encode_ns = Now() - updated - timings_.pose_ns;
  return absl::OkStatus();
}

absl::Status MessageSession::CheckCommands(const Commands& commands, GraphResolver resolver) {
  return PlanCommands(commands, session_.characters(), resolver);
}

absl::Status MessageSession::Query(const Queries& queries, QueryResults* results) {
  const int64_t start = Now();
  POSEWIRE_RETURN_IF_ERROR(CheckQueryBatch(queries, {&graph_, 1}));
  POSEWIRE_RETURN_IF_ERROR(Answer(queries, results));
  timings_.update_ns = 0;
  timings_.encode_ns = Now() - start - timings_.pose_ns;
  return absl::OkStatus();
}

absl::StatusOr<v1::Inspection> MessageSession::Inspect(uint64_t character, NanoClock clock) const {
  const auto found = std::ranges::find(session_.characters(), character, &Character::id);
  if (found == session_.characters().end()) return ToStatus(CharacterNotFound(character));
  v1::Inspection inspection = InspectCharacter(*found, session_.history().newest());
  if (clock != nullptr) MeasureNodeCosts(*found, clock, inspection);
  return inspection;
}

std::function<storage::v1::SessionState()> MessageSession::SaveLater() const {
  v1::StepResponse last_reply;
  WriteOutcome(&last_reply);
  return
      [history = session_.history().Share(), characters = session_.characters(), graphs = graphs(),
       options = options_, sequence = sequence_, last_reply = std::move(last_reply)] {
        storage::v1::SessionState state = SaveHistory(history, characters, graphs);
        *state.mutable_options() = options;
        state.set_sequence(sequence);
        *state.mutable_last_reply() = last_reply;
        return state;
      };
}

std::string MessageSession::Hash() const {
  return absl::StrCat(absl::Hex(session_.Hash(), absl::kZeroPad16));
}

std::vector<uint64_t> MessageSession::character_ids() const {
  std::vector<uint64_t> ids;
  ids.reserve(session_.characters().size());
  for (const Character& character : session_.characters()) ids.push_back(character.id);
  return ids;
}

std::vector<GraphHandle> MessageSession::graphs() const {
  std::vector<GraphHandle> graphs = {graph_};
  for (const std::shared_ptr<Frame>& frame : session_.history().frames()) {
    for (const GraphHandle& graph : frame->graphs) {
      const auto same = [&](const GraphHandle& known) { return known->id() == graph->id(); };
      if (std::none_of(graphs.begin(), graphs.end(), same)) graphs.push_back(graph);
    }
  }
  return graphs;
}

size_t MessageSession::MemoryBytes() const {
  return sizeof(*this) + session_.MemoryBytes() + reply_scratch_.MemoryBytes();
}

absl::Status MessageSession::CheckStep(const v1::StepRequest& request, GraphResolver resolver) {
  if (request.sequence() != 0 && request.sequence() != sequence_ + 1) {
    const bool gap = request.sequence() > sequence_;
    return Failure(gap ? Reason::kSequenceGap : Reason::kSequenceTooOld, "sequence",
                   absl::StrCat("is ", request.sequence(), ", but the next step is ", sequence_ + 1,
                                gap ? "" : " and only the last can be repeated"));
  }
  POSEWIRE_ASSIGN_OR_RETURN(const std::span<const Character> characters,
                            ToStatusOr(session_.CheckStep(ToStepOptions(request))));
  POSEWIRE_RETURN_IF_ERROR(PlanCommands(request.commands(), characters, resolver));
  return CheckQueryBatch(request.queries(), planner_.plan().graphs);
}

absl::Status MessageSession::PlanCommands(const Commands& commands,
                                          std::span<const Character> characters,
                                          GraphResolver resolver) {
  POSEWIRE_RETURN_IF_ERROR(
      CheckItemCount("commands", kCommandsLimit, commands.size(), limits_.max_commands));
  return planner_.Check(commands, characters, graph_, resolver, limits_.max_characters,
                        session_.executor());
}

absl::Status MessageSession::CheckQueryBatch(const Queries& queries,
                                             std::span<const GraphHandle> graphs) const {
  POSEWIRE_RETURN_IF_ERROR(
      CheckItemCount("queries", kQueriesLimit, queries.size(), limits_.max_queries));
  return CheckQueries(queries, graphs, session_.history());
}

void MessageSession::WriteOutcome(v1::StepResponse* reply) const {
  if (restored_reply_) {
    reply->clear_root_motion();
    reply->MergeFrom(*restored_reply_);
    return;
  }
  reply->set_sequence(sequence_);
  reply->set_tick(tick());
  const EventSink& events = session_.events();
  for (const Event& event : events.events()) WriteEvent(ViewOf(event, tick()), reply->add_events());
  reply->set_dropped_events(events.dropped());
  Overwriter root_motion(reply->mutable_root_motion());
  for (const auto& [character, motion] : session_.root_motion()) {
    v1::CharacterMotion* out = root_motion.Next();
    out->set_character(character);
    Write(motion.translation(), out->mutable_translation());
    Write(motion.rotation(), out->mutable_rotation());
  }
  for (const auto& [index, error] : session_.command_errors()) {
    v1::Error& out = *reply->add_command_errors();
    out = ToError(Within(ItemPath("commands", index), ToStatus(error)));
    out.set_command_index(index);
  }
}

absl::Status MessageSession::Answer(const Queries& queries, QueryResults* results) {
  ReplyContext context{session_.BeginQueries(clock_),
                       {{&graph_, 1}, session_.history()},
                       &session_,
                       reply_scratch_,
                       {limits_.max_reply_bytes, limits_.max_query_work, limits_.max_working_bytes,
                        limits_.check_wanted, limits_.reserve_memory}};
  AnswerQueries(queries, context, results);
  timings_.pose_ns = context.runtime.pose_ns;
  return context.interruption;
}

}  // namespace posewire
