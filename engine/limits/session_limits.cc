#include "engine/limits/session_limits.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/messages.h"
#include "core/runtime/nodes/state_machine_node.h"
#include "engine/limits/call_scope.h"

namespace posewire {
namespace {

// Rounded up from the core's types. What they miss, measuring finds.
constexpr uint64_t kBytesOfSession = 16 << 10;
constexpr uint64_t kBytesOfFrame = 256;
constexpr uint64_t kBytesOfCharacter = 512;
constexpr uint64_t kBytesOfValue = 8;
constexpr uint64_t kBytesOfAppearance = 64;
constexpr uint64_t kBytesOfOperation = 12;
constexpr uint64_t kBytesOfCapture = 192;
// Few of a large graph's nodes have weight at once.
constexpr uint64_t kUsualOperations = 24;

// While its step runs, if it fails: its plan, and its error in the outcome and in the reply.
constexpr uint64_t kBytesOfCommand = 512;
constexpr uint64_t kUncountedCommands = 1024;

constexpr uint64_t kBytesBetweenReviews = 4 * kMebibyte;

uint64_t FramesHeld(const MessageSession& session) {
  return session.tick() - session.oldest_tick() + 1;
}

// A step of no time, or of very little, says nothing of the rate to come.
uint64_t FramesExpected(const v1::SessionOptions& options, double dt) {
  const double rate = dt >= 1.0 / 256 ? 1 / dt : 60;
  const double frames = std::ceil((options.has_history() ? options.history() : 1) * rate);
  return std::min<uint64_t>(static_cast<uint64_t>(frames), History::kMaxFrames) + 3;
}

// The most poses that one character's transitions and inertial montages hold at once.
uint64_t TransitionCaptures(const CompiledGraph& graph) {
  const auto may_freeze = [](const StateMachineNode::Transition& transition) {
    return transition.duration > 0 && !transition.inertial && transition.restart.value_or(true);
  };
  uint64_t captures = 0;
  for (const GraphNode& node : graph.nodes) {
    if (node.inertia != kNone) captures += 2;
    const auto* machine = dynamic_cast<const StateMachineNode*>(node.switching);
    if (machine == nullptr) continue;
    if (machine->has_inertia) captures += 2;
    if (std::ranges::any_of(machine->transitions, may_freeze)) ++captures;
  }
  return captures;
}

}  // namespace

SessionLimits SessionLimitsOf(const Limits& limits) {
  return {.max_characters = limits.characters,
          .max_commands = limits.commands,
          .max_queries = limits.queries,
          .max_reply_bytes = limits.reply_bytes,
          .max_query_work = limits.query_work,
          .max_working_bytes = limits.working_bytes,
          .check_wanted = CallScope::CheckWanted,
          .reserve_memory = CallScope::ReserveWorkingMemory};
}

v1::SessionOptions WithEventLimit(v1::SessionOptions options, const Limits& limits) {
  if (!options.has_max_events() && limits.events != Limits().events) {
    options.set_max_events(static_cast<uint32_t>(limits.events));
  }
  return options;
}

absl::Status CheckLimits(const v1::SessionOptions& options, const Limits& limits) {
  if (std::isfinite(options.history()) &&
      options.history() > static_cast<double>(limits.history_seconds)) {
    return limits.Refuse(&Limits::history_seconds, "history",
                         "is " + NumberText(options.history()) + " seconds");
  }
  return limits.Check(&Limits::events, "max_events", "the session",
                      options.has_max_events() ? options.max_events() : Limits().events,
                      "events to a step");
}

void SessionMemory::Shape::Include(const CompiledGraph& graph, bool rollback) {
  const uint64_t values = graph.layout.values.size() + 2 * uint64_t{graph.layout.captures.size()};
  const uint64_t state = kBytesOfCharacter + kBytesOfValue * values;
  const uint64_t operations = std::min(graph.nodes.size() + graph.players.size(), kUsualOperations);
  state_bytes = std::max(state_bytes, state);
  frame_bytes = std::max(
      frame_bytes, kBytesOfAppearance + kBytesOfOperation * operations + (rollback ? state : 0));
  const uint64_t capture = kBytesOfCapture + graph.poses.rest.size() * sizeof(PoseBlock) +
                           graph.poses.curve_count * sizeof(float);
  capture_bytes = std::max(capture_bytes, capture);
  capture_slots = std::max<uint64_t>(capture_slots, graph.layout.captures.size());
  transition_bytes = std::max(transition_bytes, TransitionCaptures(graph) * capture);
}

uint64_t SessionMemory::Shape::Bytes() const {
  const uint64_t history = frames * (kBytesOfFrame + characters * frame_bytes);
  // Nothing can refuse a transition, so there is room for everyone to make them at once. The poses
  // of their last ones are freed only after that step, and can take the history's room.
  const uint64_t transitions = characters * transition_bytes;
  return kBytesOfSession + characters * state_bytes + transitions + std::max(history, transitions);
}

SessionMemory::Shape SessionMemory::ShapeOf(const MessageSession& session) {
  Shape shape{.characters = session.character_count(), .frames = FramesHeld(session) + 1};
  for (const GraphHandle& graph : session.graphs()) {
    shape.Include(*graph, session.options().rollback());
  }
  return shape;
}

absl::Status SessionMemory::Reserve(const Quota& quota, const MessageSession& session) {
  quota_ = &quota;
  most_bytes_ = quota.limits().session_memory_bytes;
  measured_bytes_ = session.MemoryBytes();
  return Grow(ShapeOf(session));
}

void SessionMemory::Resume(const Quota& quota, const MessageSession& session,
                           Reservation reserved) {
  quota_ = &quota;
  reserved_ = std::move(reserved);
  shape_ = ShapeOf(session);
  measured_bytes_ = session.MemoryBytes();
  quota.ChargeMemory(reserved_, std::max({reserved_.amount(), shape_.Bytes(), measured_bytes_}));
  most_bytes_ = std::max(quota.limits().session_memory_bytes, reserved_.amount());
}

absl::Status SessionMemory::ReserveForStep(MessageSession& session, const v1::StepRequest& request,
                                           GraphResolver resolver) {
  earlier_shape_ = shape_;
  const bool repeat = request.sequence() != 0 && request.sequence() == session.sequence();
  if (repeat) return absl::OkStatus();

  if (const uint64_t commands = request.commands_size();
      commands > kUncountedCommands && commands <= quota_->limits().commands) {
    POSEWIRE_RETURN_IF_ERROR(
        Within("commands", CallScope::ReserveWorkingMemory(commands * kBytesOfCommand)));
  }
  Shape shape = ShapeAfter(session, request, resolver);
  const uint64_t captured = BytesCapturedBy(request, shape);
  // History keeps the memory of those who have left.
  const bool review = written_bytes_ > kBytesBetweenReviews || shape.characters < shape_.characters;
  if (review) Measure(session);
  written_bytes_ +=
      kBytesOfFrame + captured +
      shape.characters * (shape.state_bytes + shape.frame_bytes + shape.transition_bytes);
  const bool heavier = shape.state_bytes > shape_.state_bytes ||
                       shape.frame_bytes > shape_.frame_bytes ||
                       shape.capture_bytes > shape_.capture_bytes ||
                       shape.transition_bytes > shape_.transition_bytes;
  // What a few leavers free is kept for those who take their places.
  if (shape.Bytes() <= shape_.Bytes() && shape.Bytes() > shape_.Bytes() / 2 && !heavier &&
      !review && captured == 0) {
    return absl::OkStatus();
  }
  absl::Status status = Grow(shape, captured);
  const bool adds =
      heavier || captured > 0 ||
      shape.characters > std::max<uint64_t>(shape_.characters, session.character_count());
  if (status.ok() || adds) return status;
  shape_.characters = shape.characters;
  ShortenHistory(session, request.has_rollback_to() ? request.rollback_to() : session.tick());
  return absl::OkStatus();
}

void SessionMemory::Undo() {
  shape_ = earlier_shape_;
  quota_->ChargeMemory(reserved_, std::max(shape_.Bytes(), measured_bytes_));
}

SessionMemory::Shape SessionMemory::ShapeAfter(const MessageSession& session,
                                               const v1::StepRequest& request,
                                               GraphResolver resolver) const {
  Shape shape = shape_;
  uint64_t spawns = 0;
  const std::string* last_named = nullptr;
  for (const v1::Command& command : request.commands()) {
    if (!command.has_spawn() && !command.has_swap_graph()) continue;
    spawns += command.has_spawn() ? 1 : 0;
    const std::string& named =
        command.has_spawn() ? command.spawn().graph() : command.swap_graph().graph();
    if (named.empty() || (last_named != nullptr && named == *last_named)) continue;
    last_named = &named;
    const absl::StatusOr<GraphHandle> graph = resolver(named);
    // The step will be refused for it.
    if (!graph.ok()) return shape_;
    shape.Include(**graph, session.options().rollback());
  }
  // Past the limit on characters, the step will be refused for that.
  const uint64_t present = session.character_count();
  shape.characters = std::clamp(quota_->limits().characters, present, present + spawns);
  shape.frames = std::max(shape.frames, FramesHeld(session) + 1);
  if (spawns > 0) {
    shape.frames = std::max(shape.frames, FramesExpected(session.options(), request.dt()));
  }
  return shape;
}

uint64_t SessionMemory::BytesCapturedBy(const v1::StepRequest& request, const Shape& shape) {
  // Every graph has the two slots of a swap's blend, and only such a blend fills them.
  constexpr uint64_t kSwapSlots = 2;
  uint64_t captures = 0;
  for (const v1::Command& command : request.commands()) {
    if (command.has_take_pose_snapshot()) ++captures;
    if (command.has_swap_graph()) captures += shape.capture_slots - kSwapSlots;
    if (command.swap_graph().blend_time() > 0) captures += 2 * kSwapSlots;
    if (command.has_set_state()) captures += shape.capture_slots;
  }
  return std::min(captures, shape.characters * shape.capture_slots) * shape.capture_bytes;
}

void SessionMemory::Measure(MessageSession& session) {
  measured_bytes_ = session.MemoryBytes();
  written_bytes_ = 0;
  if (measured_bytes_ / 2 <= shape_.Bytes()) return;
  // Much of it may be kept only for reuse.
  session.ForgetBefore(session.oldest_tick());
  measured_bytes_ = session.MemoryBytes();
}

absl::Status SessionMemory::Grow(const Shape& shape, uint64_t captured_bytes) {
  const uint64_t bytes = std::max(shape.Bytes(), measured_bytes_ + captured_bytes);
  if (bytes > reserved_.amount()) {
    const std::string what = absl::StrCat("a session of ", shape.characters, " characters and ",
                                          shape.frames, " ticks of history");
    if (bytes > most_bytes_) {
      return quota_->limits().Refuse(&Limits::session_memory_bytes, "",
                                     absl::StrCat(what, " needs ", bytes, " bytes of memory"));
    }
    POSEWIRE_RETURN_IF_ERROR(quota_->ReserveMemory(reserved_, bytes, what));
  } else {
    quota_->ChargeMemory(reserved_, bytes);
  }
  shape_ = shape;
  return absl::OkStatus();
}

void SessionMemory::ShortenHistory(MessageSession& session, uint64_t keep_from) {
  measured_bytes_ = session.MemoryBytes();
  // An estimate that is a little low must not cost a match its history, even on a full server.
  const uint64_t room =
      std::max(reserved_.amount(), std::min(most_bytes_, shape_.Bytes() + shape_.Bytes() / 4));
  const uint64_t last = std::clamp(keep_from, session.oldest_tick(), session.tick());
  // The first round frees only what is kept for reuse.
  for (uint64_t tick = session.oldest_tick(); measured_bytes_ > room;) {
    session.ForgetBefore(tick);
    measured_bytes_ = session.MemoryBytes();
    if (tick == last) break;
    tick += (last - tick) / 16 + 1;
  }
  quota_->ChargeMemory(reserved_, std::max(reserved_.amount(), measured_bytes_));
}

}  // namespace posewire
