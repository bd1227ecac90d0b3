#include "core/runtime/codec/capture_codec.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "core/runtime/codec/recipe_codec.h"

namespace posewire {
namespace {

size_t PoseBytes(const PoseAssets& assets) { return assets.rest.size() * sizeof(PoseBlock); }

// Writes `given`, or reads into `out`, which is then the same capture.
void CodePose(BitStream& stream, const PoseAssets& assets, const Capture& given, Capture* out) {
  constexpr int kUsualChange = -3;
  for (int slot = 0; slot < assets.layout.size(); ++slot) {
    for (int i = 0; i < kComponents; ++i) {
      const float value = stream.Float(ComponentAt(given.pose.data(), slot, i),
                                       ComponentAt(assets.rest.data(), slot, i), kUsualChange);
      if (!stream.Require(std::isfinite(value))) return;
      if (out != nullptr) ComponentAt(out->pose.data(), slot, i) = value;
    }
  }
  for (int id = 0; id < assets.curve_count; ++id) {
    if (!stream.Flag(!std::isnan(given.curves[id]))) continue;
    const float value = stream.Float(given.curves[id], 0, 0);
    if (!stream.Require(std::isfinite(value))) return;
    if (out != nullptr) out->curves[id] = value;
  }
}

bool SameBits(const PoseAssets& assets, const Capture& a, const Capture& b) {
  const auto bits = [](float number) { return std::bit_cast<uint32_t>(number); };
  for (int slot = 0; slot < assets.layout.size(); ++slot) {
    for (int i = 0; i < kComponents; ++i) {
      if (bits(ComponentAt(a.pose.data(), slot, i)) != bits(ComponentAt(b.pose.data(), slot, i))) {
        return false;
      }
    }
  }
  return std::ranges::equal(a.curves, b.curves, {}, bits, bits);
}

}  // namespace

void CaptureCodec::Code(BitStream& stream, const PoseAssets& assets, CaptureMaker* maker,
                        CaptureHandle& capture) {
  if (!stream.reads()) {
    if (stream.Flag(capture->origin.size() > 0)) {
      CodeOrigin(stream, assets, nullptr, &capture->origin);
    } else if (stream.Charge(PoseBytes(assets))) {
      CodePose(stream, assets, *capture, nullptr);
    }
    return;
  }
  if (stream.Flag(false)) {
    capture = CodeOrigin(stream, assets, maker, nullptr);
  } else if (stream.Charge(PoseBytes(assets))) {
    std::shared_ptr<Capture> read = maker->pool().Acquire(assets);
    CodePose(stream, assets, *read, read.get());
    Seal(assets, *read);
    capture = std::move(read);
  }
  if (!stream.ok()) capture = nullptr;
}

CaptureHandle CaptureCodec::CodeOrigin(BitStream& stream, const PoseAssets& assets,
                                       CaptureMaker* maker, const CaptureOrigin* origin) {
  const bool reads = origin == nullptr;
  const size_t steps = 1 + stream.Index(reads ? 0 : origin->size() - 1, CaptureOrigin::kMaxSteps);
  std::array<CaptureHandle, CaptureOrigin::kMaxSteps> made;
  for (size_t i = 0; i < steps && stream.Charge(PoseBytes(assets)); ++i) {
    step_.assign(1, Op::Make(OpKind::kRest));
    if (!reads) step_.assign((*origin)[i].begin(), (*origin)[i].end());
    if (stream.Flag(CaptureOrigin::IsVelocity(step_))) {
      const size_t before = stream.Index(step_[0].a(), i);
      const size_t now = stream.Index(step_[0].b(), i);
      if (reads && stream.ok())
        made[i] = maker->FromChange(assets, *made[before], *made[now]).capture;
      continue;
    }
    CodeRecipe(stream, assets, i, last_, {}, step_);
    if (!stream.ok()) break;
    if (reads) made[i] = maker->FromRecipe(assets, {step_, made.data()});
    std::swap(last_, step_);
  }
  return made[steps - 1];
}

std::string WriteOrigin(const PoseAssets& assets, CaptureHandle capture) {
  if (capture->origin.size() == 0) return "";
  BitStream stream;
  CaptureCodec().Code(stream, assets, nullptr, capture);
  return std::string(stream.Finish());
}

CaptureHandle WithOrigin(const PoseAssets& assets, CaptureHandle stored, std::string_view origin,
                         CaptureMaker& maker) {
  CaptureHandle made;
  if (std::optional<BitStream> stream = BitStream::Open(origin)) {
    CaptureCodec().Code(*stream, assets, &maker, made);
  }
  return made != nullptr && SameBits(assets, *made, *stored) ? made : std::move(stored);
}

}  // namespace posewire
