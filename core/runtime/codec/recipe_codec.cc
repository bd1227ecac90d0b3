#include "core/runtime/codec/recipe_codec.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/runtime/base/ranges.h"
#include "core/runtime/graph/player.h"

namespace posewire {
namespace {

// Exponents of what usually changes in a tick. A wrong one costs bits, and never exactness.
constexpr int kWeightChange = -6;
constexpr int kArgumentChange = -5;
constexpr int kRateChange = -7;

// How far from its expected place an operation's twin is looked for.
constexpr size_t kSearchDistance = 32;

// All of an operation but its numbers.
struct OpShape {
  bool operator==(const OpShape&) const = default;
  bool DoesTheSame(const OpShape& other) const {
    return kind == other.kind && subject == other.subject && loop == other.loop;
  }

  OpKind kind = OpKind::kRest;
  size_t subject = 0;
  bool loop = false;
  // How far back each input is, less one. That stays the same as operations before it come and go.
  std::array<size_t, 2> inputs{};
};

OpShape ShapeOf(std::span<const Op> ops, size_t index) {
  const Op& op = ops[index];
  OpShape shape{op.kind(), static_cast<size_t>(op.subject()), op.loop()};
  if (op.inputs() > 0) shape.inputs[0] = index - 1 - op.a();
  if (op.inputs() > 1) shape.inputs[1] = index - 1 - op.b();
  return shape;
}

int BitsOf(double magnitude) {
  return static_cast<int>(std::bit_width(static_cast<uint64_t>(std::abs(magnitude))));
}

// Predicts each clip's time and rate from the earlier recipe's.
class SampleCoder {
 public:
  SampleCoder(BitStream& stream, Age age) : stream_(stream), age_(age) {}

  // `twin` is the same clip's sample in the earlier recipe, or null.
  Op Code(const OpShape& shape, const PackedClip& clip, const Op& op, const Op* twin) {
    const bool may_follow = twin != nullptr && shape.loop && last_loop_.has_value();
    const float rate = CodeRate(op.rate(), twin, may_follow);
    const Time time = twin == nullptr ? stream_.Difference(
                                            op.time(), BitsOf(static_cast<double>(clip.length)) - 1)
                                      : CodeTime(op.time(), rate, clip, *twin, may_follow);
    return Op::Sample(static_cast<int>(shape.subject), time, shape.loop, rate);
  }

 private:
  // What the last looping clip did. One that is synchronised with it does the same.
  struct Loop {
    double laps = 0;
    double rate_ratio = 1;
  };

  // Keeps products of times and rates within an integer.
  static double Bounded(double number) { return std::clamp(number, -0x1p50, 0x1p50); }

  // Whether the second prediction is the better.
  bool Choose(double value, double first, double second) {
    return first != second && stream_.Flag(std::abs(value - second) < std::abs(value - first));
  }

  float CodeRate(float rate, const Op* twin, bool may_follow) {
    float predicted = twin != nullptr ? twin->rate() : 1;
    int change = twin != nullptr ? age_.UsualChange(kRateChange) : -1;
    if (may_follow) {
      const auto scaled = static_cast<float>(Bounded(predicted * last_loop_->rate_ratio));
      if (Choose(rate, predicted, scaled)) {
        predicted = scaled;
        change = -Op::kRateZeroBits;
      }
    }
    rate = stream_.Float(rate, predicted, change, Op::kRateZeroBits);
    return stream_.Require(std::abs(rate) <= 2 * kFastestRate) ? rate : 0;
  }

  Time CodeTime(Time time, float rate, const PackedClip& clip, const Op& twin, bool may_follow) {
    const auto after = [&](double advance) {
      return twin.loop() ? clip.InLoop(twin.time() + RoundToTime(advance))
                         : std::clamp<Time>(twin.time(), 0, clip.length) + RoundToTime(advance);
    };
    // Each tick plays at its own rate, and those are taken to have changed evenly.
    const auto elapsed = static_cast<double>(age_.time);
    const auto ticks = static_cast<double>(std::max<uint64_t>(age_.ticks, 1));
    const double lag = Bounded(elapsed * (rate - twin.rate()) * (ticks - 1) / (2 * ticks));
    double advance = Bounded(elapsed * rate - lag);
    // The rate has been rounded.
    int error_bits = std::max(BitsOf(advance) - Op::kRateZeroBits - 2, BitsOf(lag) - 2);

    const auto lap = static_cast<double>(clip.length - clip.loop_start);
    if (may_follow) {
      const double in_step = Bounded(last_loop_->laps * lap);
      if (Choose(static_cast<double>(time), static_cast<double>(after(advance)),
                 static_cast<double>(after(in_step)))) {
        advance = in_step;
        error_bits = 1;
      }
    }
    const Time error = stream_.Difference(time - after(advance), error_bits);
    if (twin.loop() && lap > 0 && twin.rate() != 0) {
      last_loop_ = {static_cast<double>(RoundToTime(advance) + error) / lap,
                    static_cast<double>(rate) / twin.rate()};
    }
    return after(advance) + error;
  }

  BitStream& stream_;
  Age age_;
  std::optional<Loop> last_loop_;
};

class RecipeCoder {
 public:
  RecipeCoder(BitStream& stream, const PoseAssets& assets, size_t captures,
              std::span<const Op> earlier, Age age)
      : stream_(stream),
        assets_(assets),
        captures_(captures),
        earlier_(earlier),
        age_(age),
        samples_(stream, age) {}

  void Code(std::vector<Op>& ops) {
    const bool same_shape = !earlier_.empty() && stream_.Flag(!stream_.reads() && SameShape(ops));
    const size_t count =
        same_shape ? earlier_.size() : 1 + stream_.Count(ops.size() - 1, kNoPose - 1);
    if (!stream_.Charge(count * sizeof(Op))) return;
    if (stream_.reads()) ops.assign(count, Op::Make(OpKind::kRest));
    for (size_t i = 0; i < count; ++i) {
      const std::optional<size_t> twin = same_shape ? i : CodeTwin(ShapeOf(ops, i));
      const OpShape shape = same_shape ? ShapeOf(earlier_, i) : CodeShape(ShapeOf(ops, i), twin);
      if (!stream_.Require(Fits(shape, std::span(ops).first(i)))) return;
      ops[i] = CodeNumbers(shape, i, ops[i], twin ? &earlier_[*twin] : nullptr);
      if (stream_.reads() && !stream_.Require(InRange(ops, i))) return;
    }
    stream_.Require(ops.back().kind() != OpKind::kArguments);
  }

 private:
  bool SameShape(std::span<const Op> ops) const {
    if (ops.size() != earlier_.size()) return false;
    for (size_t i = 0; i < ops.size(); ++i) {
      if (ShapeOf(ops, i) != ShapeOf(earlier_, i)) return false;
    }
    return true;
  }

  // The nearest operation of the earlier recipe that does the same, looking forward first.
  std::optional<size_t> FindTwin(const OpShape& shape) const {
    for (size_t distance = 0; distance < kSearchDistance; ++distance) {
      for (const size_t index : {next_twin_ + distance, next_twin_ - distance - 1}) {
        if (index < earlier_.size() && ShapeOf(earlier_, index).DoesTheSame(shape)) return index;
      }
    }
    return std::nullopt;
  }

  std::optional<size_t> CodeTwin(const OpShape& shape) {
    const std::optional<size_t> found = stream_.reads() ? std::nullopt : FindTwin(shape);
    if (earlier_.empty() || !stream_.Flag(found.has_value())) return std::nullopt;
    const size_t index = found.value_or(0);
    const bool is_next = next_twin_ < earlier_.size() && stream_.Flag(index == next_twin_);
    if (!is_next) next_twin_ = stream_.Index(index, earlier_.size());
    return next_twin_++;
  }

  size_t SubjectCount(OpKind kind) const {
    switch (kOpForms[static_cast<size_t>(kind)].subject) {
      case OpSubject::kClip:
        return assets_.clips.size();
      case OpSubject::kMask:
        return assets_.masks.size();
      case OpSubject::kControl:
        return assets_.controls.size();
      case OpSubject::kCapture:
        return captures_;
      case OpSubject::kHitbox:
        return assets_.hitbox_count;
      case OpSubject::kNothing:
        break;
    }
    return 1;
  }

  OpShape CodeShape(const OpShape& given, std::optional<size_t> twin) {
    OpShape shape;
    if (twin) {
      shape = ShapeOf(earlier_, *twin);
      if (kOpForms[static_cast<size_t>(shape.kind)].inputs == 0 || stream_.Flag(shape == given)) {
        return shape;
      }
    } else {
      shape.kind =
          static_cast<OpKind>(stream_.Index(static_cast<size_t>(given.kind), kOpForms.size()));
      shape.subject = stream_.Index(given.subject, SubjectCount(shape.kind));
      shape.loop = shape.kind == OpKind::kSample && stream_.Flag(given.loop);
    }
    for (size_t i = 0; i < kOpForms[static_cast<size_t>(shape.kind)].inputs; ++i) {
      shape.inputs[i] = stream_.Count(given.inputs[i], kNoPose);
    }
    return shape;
  }

  bool Fits(const OpShape& shape, std::span<const Op> before) const {
    for (size_t i = 0; i < kOpForms[static_cast<size_t>(shape.kind)].inputs; ++i) {
      if (shape.inputs[i] >= before.size() ||
          before[before.size() - 1 - shape.inputs[i]].kind() == OpKind::kArguments) {
        return false;
      }
    }
    return shape.subject < SubjectCount(shape.kind);
  }

  Op CodeNumbers(const OpShape& shape, size_t index, const Op& op, const Op* twin) {
    if (shape.kind == OpKind::kSample) {
      return samples_.Code(shape, assets_.clips[shape.subject], op, twin);
    }
    const auto number = [&](float value, float earlier, int change) {
      return twin != nullptr ? stream_.Float(value, earlier, age_.UsualChange(change))
                             : stream_.Float(value, 1, 1);
    };
    const Op& like = twin != nullptr ? *twin : op;
    if (shape.kind == OpKind::kArguments) {
      const float first = number(op.argument(0), like.argument(0), kArgumentChange);
      return Op::Arguments(first, number(op.argument(1), like.argument(1), kArgumentChange));
    }
    const OpForm& form = kOpForms[static_cast<size_t>(shape.kind)];
    const auto input = [&](size_t i) {
      return i < form.inputs ? static_cast<PoseId>(index - 1 - shape.inputs[i]) : kNoPose;
    };
    return Op::Make(shape.kind, static_cast<int>(shape.subject), input(0), input(1),
                    form.numbers > 0 ? number(op.weight(), like.weight(), kWeightChange) : 0);
  }

  static bool InRange(std::span<const Op> ops, size_t index) {
    const Op& op = ops[index];
    const auto is_weight = [](float number) { return number >= 0 && number <= 1; };
    switch (op.kind()) {
      case OpKind::kArguments:
        return std::abs(op.argument(0)) <= kLargestArgument &&
               std::abs(op.argument(1)) <= kLargestArgument;
      case OpKind::kControl:
        return is_weight(ArgumentsOf(ops, index)[0]);
      case OpKind::kScale:
        return op.weight() >= kSmallestScale && op.weight() <= kLargestScale;
      case OpKind::kOffset:
        return std::abs(op.weight()) <= 2 * kFastestRate;
      default:
        return op.inputs() < 2 || is_weight(op.weight());
    }
  }

  BitStream& stream_;
  const PoseAssets& assets_;
  size_t captures_;
  std::span<const Op> earlier_;
  Age age_;
  SampleCoder samples_;
  size_t next_twin_ = 0;
};

}  // namespace

void CodeRecipe(BitStream& stream, const PoseAssets& assets, size_t captures,
                std::span<const Op> earlier, Age age, std::vector<Op>& ops) {
  RecipeCoder(stream, assets, captures, earlier, age).Code(ops);
}

}  // namespace posewire
