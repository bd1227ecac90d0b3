#include "engine/limits/session_limits.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/messages.h"

namespace posewire {
namespace {

// Rounded up from the core's types. What they miss, measuring finds.
constexpr uint64_t kBytesOfSession = 16 << 10;
constexpr uint64_t kBytesOfFrame = 256;
constexpr uint64_t kBytesOfCharacter = 512;
constexpr uint64_t kBytesOfValue = 8;
constexpr uint64_t kBytesOfAppearance = 64;
constexpr uint64_t kBytesOfOperation = 12;
// Few of a large graph's nodes have weight at once.
constexpr uint64_t kUsualOperations = 24;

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

uint64_t CountLeavers(const MessageSession& session, const v1::StepRequest& request) {
  std::set<uint64_t> named;
  for (const v1::Command& command : request.commands()) {
    if (command.has_despawn()) named.insert(command.character());
  }
  if (named.empty()) return 0;
  return std::ranges::count_if(session.character_ids(),
                               [&](uint64_t id) { return named.contains(id); });
}

}  // namespace

SessionLimits SessionLimitsOf(const Limits& limits) {
  return {.max_characters = limits.characters,
          .max_commands = limits.commands,
          .max_queries = limits.queries,
          .max_reply_bytes = limits.reply_bytes};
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
}

uint64_t SessionMemory::Shape::Bytes() const {
  return kBytesOfSession + characters * state_bytes +
         frames * (kBytesOfFrame + characters * frame_bytes);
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

absl::Status SessionMemory::ReserveForStep(const MessageSession& session,
                                           const v1::StepRequest& request, GraphResolver resolver) {
  earlier_shape_ = shape_;
  const bool repeat = request.sequence() != 0 && request.sequence() == session.sequence();
  if (repeat) return absl::OkStatus();
  if (written_bytes_ > kBytesBetweenReviews) POSEWIRE_RETURN_IF_ERROR(Review(session));

  Shape shape = ShapeAfter(session, request, resolver);
  written_bytes_ += kBytesOfFrame + shape.characters * (shape.state_bytes + shape.frame_bytes);
  // What a few leavers free is kept for those who take their places.
  if (shape.Bytes() <= shape_.Bytes() && shape.Bytes() > shape_.Bytes() / 2 &&
      shape.state_bytes == shape_.state_bytes && shape.frame_bytes == shape_.frame_bytes) {
    return absl::OkStatus();
  }
  // History keeps the memory of those who have left.
  if (shape.characters < shape_.characters) measured_bytes_ = session.MemoryBytes();
  absl::Status status = Grow(shape);
  if (status.ok() || shape.characters > session.character_count()) return status;
  // A session that has outgrown its room can go on with fewer characters.
  shape.characters -= CountLeavers(session, request);
  measured_bytes_ = session.MemoryBytes();
  return Grow(shape);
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

absl::Status SessionMemory::Grow(const Shape& shape) {
  const uint64_t bytes = std::max(shape.Bytes(), measured_bytes_);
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

// What the estimate missed has been allocated already, and no caller asked for it. So it counts
// against others' growth, but stops this session only if it is far out.
absl::Status SessionMemory::Review(const MessageSession& session) {
  measured_bytes_ = session.MemoryBytes();
  quota_->ChargeMemory(reserved_, std::max(shape_.Bytes(), measured_bytes_));
  if (measured_bytes_ / 2 > most_bytes_) {
    return quota_->limits().Refuse(
        &Limits::session_memory_bytes, "",
        absl::StrCat("the session has grown to ", measured_bytes_, " bytes of memory"));
  }
  written_bytes_ = 0;
  return absl::OkStatus();
}

}  // namespace posewire
