// A socket's segment or capsule, traced through a span of time.

#include <algorithm>

#include "core/runtime/base/ranges.h"
#include "core/runtime/query/hit_search.h"

namespace posewire {
namespace {

// A blade that turns 30 times a second then leaves its arc by under 2% of its length.
constexpr double kSamplesPerSecond = 480;

// Over all the sweeps of one call, which must not hold its session for long.
constexpr double kMostMeleeSamples = 250'000;

class MeleeSweep {
 public:
  MeleeSweep(const MeleeSweepQuery& query, QueryContext& context)
      : query_(query),
        context_(context),
        history_(context.history),
        search_(query.ignore, context) {}

  Result<std::span<const Hit>> Run() {
    const double to = query_.to_tick.value_or(static_cast<double>(history_.newest().tick));
    const double from =
        query_.from_tick.value_or(std::max(to - 1, static_cast<double>(history_.oldest().tick)));
    if (const MaybeError error = CheckSpan(from, to)) return *error;
    earliest_target_tick_ = from - query_.rewind_ticks;
    const auto last = static_cast<uint64_t>(std::ceil(to));
    // The attacker's bones also depend on the tick before the last.
    const auto earliest = static_cast<uint64_t>(earliest_target_tick_);
    if (const auto error = history_.CheckArrived(std::min(earliest, last - 1), last, "from_tick")) {
      return *error;
    }
    const Frame& first_frame = *history_.Find(static_cast<uint64_t>(from));
    if (const MaybeError error = ChargeSamples(first_frame, *history_.Find(last))) return *error;

    bool found = false;
    for (uint64_t tick = std::min(first_frame.tick + 1, last); tick <= last; ++tick) {
      frame_ = history_.Find(tick);
      attacker_ = frame_->Find(query_.character);
      if (attacker_ == nullptr) continue;
      found = true;
      const double start = static_cast<double>(tick) - 1;
      const MaybeError error = SweepTick(std::max(from - start, 0.0), std::min(to - start, 1.0));
      if (error) return *error;
      if (platform_error_) return *platform_error_;
      if (context_.work.stopped()) break;
    }
    if (!found) return FindCharacter({history_.Find(last)}, query_.character).error();
    return search_.Finish();
  }

 private:
  MaybeError CheckSpan(double from, double to) const {
    if (query_.from_tick && query_.to_tick && from > to) {
      return Error{Reason::kInvalidField, "from_tick", "must not be after to_tick"};
    }
    const double rewind = query_.rewind_ticks;
    if (auto error = RangeError("rewind_ticks", rewind, 0, kLargestCoordinate)) return error;
    for (const auto& [tick, field] :
         {std::pair{to, "to_tick"}, {from, "from_tick"}, {from - rewind, "rewind_ticks"}}) {
      if (const auto instant = history_.Locate(tick, field); !instant.ok()) return instant.error();
    }
    return std::nullopt;
  }

  MaybeError ChargeSamples(const Frame& first, const Frame& last) {
    const double samples = ToSeconds(last.time - first.time) * kSamplesPerSecond +
                           static_cast<double>(last.tick - first.tick);
    if (context_.melee_samples + samples > kMostMeleeSamples) {
      return Error{Reason::kTooManySweeps, "",
                   "one call's melee sweeps may take at most " +
                       std::to_string(static_cast<int>(kMostMeleeSamples)) +
                       " samples; sweep shorter spans"};
    }
    context_.melee_samples += samples;
    return std::nullopt;
  }

  static Error NotInGraph(const std::string& field, std::string_view name) {
    return {Reason::kNotInGraph, field, "this character has no " + field + " {}",
            std::string(name)};
  }

  // `from` and `to` are fractions of the tick that made `frame_`.
  MaybeError SweepTick(double from, double to) {
    const CompiledGraph& graph = frame_->GraphOf(*attacker_);
    const std::optional<int> socket = graph.socket_names.Find(query_.socket);
    if (!socket) return NotInGraph("socket", query_.socket);
    socket_ = &graph.sockets[*socket];
    radius_ = socket_->radius * frame_->RecipeOf(*attacker_).scale();
    platform_ = PlatformIn(*frame_);
    if (platform_error_) return platform_error_;
    const QueryContext::PoseTimer timer(context_);
    if (query_.window.empty()) {
      SweepSpan(from, to);
      return std::nullopt;
    }
    const std::optional<int> window = graph.window_names.Find(query_.window);
    if (!window) return NotInGraph("window", query_.window);
    for (const WindowSpan& open : frame_->WindowsOf(query_.character)) {
      if (open.name == *window && open.from <= to && open.to >= from) {
        SweepSpan(std::max<double>(from, open.from), std::min<double>(to, open.to));
      }
    }
    return std::nullopt;
  }

  // Null if the query has none, and after an error.
  const CharacterFrame* PlatformIn(const Frame& frame) {
    if (!query_.platform) return nullptr;
    const CharacterFrame* platform = frame.Find(*query_.platform);
    if (platform != nullptr) return platform;
    platform_error_ = FindCharacter({&frame}, *query_.platform).error();
    platform_error_->field = "platform";
    return nullptr;
  }

  // With a platform, the blade is traced in that one's model space.
  void SweepSpan(double from, double to) {
    // After a jump at the end of a tick, that last instant by itself has the new pose, as it does
    // in every other query.
    const bool after_jump = from == 1 && attacker_->jumps.at_end;
    const Frame* before = after_jump ? nullptr : history_.Find(frame_->tick - 1);
    const double seconds =
        before == nullptr ? 0 : ToSeconds(frame_->time - before->time) * (to - from);
    const int steps = std::max(1, static_cast<int>(std::ceil(seconds * kSamplesPerSecond)));
    const auto blade_at = [&](double fraction) {
      Affine bone = context_.scratch.bones.BoneInsideTick(before, *frame_, *attacker_,
                                                          socket_->bone, fraction);
      if (platform_ != nullptr) {
        bone = Inverse(ToAffine(PlaceInsideTick(before, *platform_, fraction))).value_or(Affine{}) *
               bone;
      }
      return Segment{TransformPoint(bone, socket_->placement.position),
                     TransformPoint(bone, socket_->tip)};
    };
    const double start = static_cast<double>(frame_->tick) - 1;
    Segment last = blade_at(from);
    const uint64_t sample_work = 2 * PoseWork(*frame_, *attacker_);
    for (int step = 0; step < steps && context_.work.Spend(sample_work); ++step) {
      const double begin = Lerp(from, to, static_cast<double>(step) / steps);
      const double end = Lerp(from, to, static_cast<double>(step + 1) / steps);
      const Segment next = blade_at(end);
      SweepStep(last, next, start + begin, start + end);
      last = next;
    }
  }

  // Targets stand still, where they are halfway through this short step.
  void SweepStep(Segment from, Segment to, double from_tick, double to_tick) {
    const double target_tick =
        std::clamp((from_tick + to_tick) / 2 - query_.rewind_ticks, earliest_target_tick_,
                   static_cast<double>(history_.newest().tick));
    const Instant instant = *history_.Locate(target_tick);
    if (const CharacterFrame* platform = PlatformIn(*instant.frame)) {
      const Affine place = ToAffine(CharacterInstant(instant, *platform).Place());
      for (Vec3* end : {&from.a, &from.b, &to.a, &to.b}) *end = TransformPoint(place, *end);
    }
    const double reach = radius_ + std::max(Length(to.a - from.a), Length(to.b - from.b));
    const Corridor path(from, reach);
    search_.ForEachNear(instant, path, [&](const CharacterInstant& target) {
      const uint64_t id = target.character_frame->id;
      if (id == query_.character || search_.BestOrder(id) <= from_tick) return;
      search_.ForEachHitbox(target, path, [&](const Hitbox& hitbox, const PlacedShape& shape) {
        if (const auto touch = SweepSegment(shape, from, to, radius_)) {
          search_.Offer(target, hitbox, touch->contact, Lerp(from_tick, to_tick, touch->fraction));
        }
      });
    });
  }

  const MeleeSweepQuery& query_;
  QueryContext& context_;
  const History& history_;
  HitSearch search_;
  double earliest_target_tick_ = 0;
  MaybeError platform_error_;
  // Of the tick being swept.
  const Frame* frame_ = nullptr;
  const CharacterFrame* attacker_ = nullptr;
  const CharacterFrame* platform_ = nullptr;
  const Socket* socket_ = nullptr;
  double radius_ = 0;
};

}  // namespace

Result<std::span<const Hit>> FindHits(const MeleeSweepQuery& query, QueryContext& context) {
  return MeleeSweep(query, context).Run();
}

}  // namespace posewire
