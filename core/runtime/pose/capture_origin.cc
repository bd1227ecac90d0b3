#include "core/runtime/pose/capture_origin.h"

#include <algorithm>

#include "core/runtime/pose/capture.h"

namespace posewire {
namespace {

// Past this, the pose itself takes no more bytes.
constexpr size_t kMaxOriginOps = 160;
// Enough for most, so that a capture which is reused seldom allocates.
constexpr size_t kUsualOriginOps = 32;

}  // namespace

void CaptureOrigin::Clear() {
  ops_.clear();
  size_ = 0;
}

void CaptureOrigin::SetRecipe(const Recipe& recipe) {
  Clear();
  Numbers numbers{};
  for (const Op& op : recipe.ops) {
    if (op.form().subject != OpSubject::kCapture) continue;
    const auto subject = static_cast<size_t>(op.subject());
    const auto step =
        subject < kMaxSteps ? Include(recipe.captures[subject]->origin) : std::nullopt;
    if (!step) {
      Clear();
      return;
    }
    numbers[subject] = *step;
  }
  if (!AddStep(recipe.ops, numbers)) Clear();
}

void CaptureOrigin::SetVelocity(const CaptureOrigin& before, const CaptureOrigin& now) {
  Clear();
  const std::optional<uint16_t> first = Include(before);
  const std::optional<uint16_t> second = Include(now);
  const Op velocity = Op::Make(OpKind::kOffset, 0, 0, 1);
  if (!first || !second || !AddStep({&velocity, 1}, {*first, *second})) Clear();
}

std::optional<uint16_t> CaptureOrigin::Include(const CaptureOrigin& other) {
  Numbers numbers{};
  std::optional<uint16_t> last;
  for (size_t i = 0; i < other.size(); ++i) {
    last = AddStep(other[i], numbers);
    if (!last) break;
    numbers[i] = *last;
  }
  return last;
}

std::optional<uint16_t> CaptureOrigin::AddStep(std::span<const Op> ops, const Numbers& numbers) {
  const size_t start = ops_.size();
  if (size_ == kMaxSteps || start + ops.size() > kMaxOriginOps) return std::nullopt;
  ops_.reserve(kUsualOriginOps);
  for (const Op& op : ops) {
    if (IsVelocity(ops)) {
      ops_.push_back(Op::Make(op.kind(), 0, numbers[op.a()], numbers[op.b()]));
    } else if (op.form().subject == OpSubject::kCapture) {
      ops_.push_back(Op::Make(op.kind(), numbers[op.subject()], op.a(), op.b(), op.weight()));
    } else {
      ops_.push_back(op);
    }
  }
  for (size_t step = 0; step < size_; ++step) {
    if (!std::ranges::equal((*this)[step], std::span(ops_).subspan(start))) continue;
    ops_.resize(start);
    return step;
  }
  starts_[++size_] = ops_.size();
  return size_ - 1;
}

}  // namespace posewire
