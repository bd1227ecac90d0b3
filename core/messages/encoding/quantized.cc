#include "core/messages/encoding/quantized.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numbers>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/base/status.h"
#include "core/runtime/math/quat.h"
#include "core/runtime/math/weight.h"

namespace posewire {
namespace {

constexpr size_t kFloatsPerBone = 10;
constexpr size_t kRotationOffset = 3;
constexpr size_t kScaleOffset = 7;

constexpr int kCoordinateBits = 19;
constexpr int kComponentBits = 12;
constexpr double kLargestCoordinateValue = (1 << kCoordinateBits) - 1;
constexpr double kZeroComponent = 2047;
constexpr double kStepsPerComponent = 2047 * std::numbers::sqrt2;
constexpr float kMillimetre = 0.001F;

// The origin's x, y and z, then the unit.
using PoseGrid = std::array<float, 4>;

class BitReader {
 public:
  explicit BitReader(const char* bytes) : next_(bytes) {}

  uint32_t Read(int bits) {
    for (; count_ < bits; count_ += 8) {
      pending_ |= uint32_t{static_cast<uint8_t>(*next_++)} << count_;
    }
    const uint32_t value = pending_ & ((1U << bits) - 1);
    pending_ >>= bits;
    count_ -= bits;
    return value;
  }

 private:
  const char* next_;
  uint32_t pending_ = 0;
  int count_ = 0;
};

bool AllFinite(std::span<const float> numbers) {
  // Only an exponent of all ones carries into the top bit.
  uint32_t carries = 0;
  for (const float number : numbers) {
    carries |= (std::bit_cast<uint32_t>(number) & 0x7F800000) + 0x00800000;
  }
  return carries >> 31 == 0;
}

uint64_t NearestStep(double value, double most) {
  return static_cast<uint64_t>(static_cast<int64_t>(Clamped(value + 0.5, 0, most)));
}

PoseGrid FitGrid(std::span<const float> bones) {
  std::array<float, 3> low{};
  if (bones.size() >= kFloatsPerBone) std::copy_n(bones.begin(), low.size(), low.begin());
  std::array<float, 3> high = low;
  for (size_t i = 0; i + kFloatsPerBone <= bones.size(); i += kFloatsPerBone) {
#pragma GCC unroll 3
    for (size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], bones[i + axis]);
      high[axis] = std::max(high[axis], bones[i + axis]);
    }
  }
  const Vec3 span = Vec3{high[0], high[1], high[2]} - Vec3{low[0], low[1], low[2]};
  const auto unit = static_cast<float>(LargestMagnitude(span) / kLargestCoordinateValue);
  // Adding 0 turns -0 into 0.
  return {low[0] + 0.0F, low[1] + 0.0F, low[2] + 0.0F, std::max(unit, kMillimetre)};
}

uint64_t PositionBits(const float* position, const Vec3& origin, double per_unit) {
  const Vec3 steps = (Vec3{position[0], position[1], position[2]} - origin) * per_unit;
  return NearestStep(steps.x, kLargestCoordinateValue) |
         NearestStep(steps.y, kLargestCoordinateValue) << kCoordinateBits |
         NearestStep(steps.z, kLargestCoordinateValue) << 2 * kCoordinateBits;
}

// Which component is largest is unpredictable, so nothing here branches on it.
uint64_t RotationBits(const float* q) {
  static constexpr std::array<float, 4> kIdentity = {0, 0, 0, 1};
  const Quat rotation{q[0], q[1], q[2], q[3]};
  double squared_length = Dot(rotation, rotation);
  if (squared_length == 0) {
    q = kIdentity.data();
    squared_length = 1;
  }
  // A float's bits order as its magnitude does. A tie goes to the first.
  const auto rank = [q](uint64_t i) {
    return uint64_t{std::bit_cast<uint32_t>(q[i]) << 1} << 2 | (3 - i);
  };
  const uint64_t of_xy = std::max(rank(0), rank(1));
  const uint64_t of_zw = std::max(rank(2), rank(3));
  const uint64_t largest = 3 - std::max(of_xy, of_zw) % 4;
  const double steps = std::copysign(kStepsPerComponent / std::sqrt(squared_length), q[largest]);
  const auto other = [&](uint64_t i) {
    const float component = q[i + (i >= largest ? 1 : 0)];
    return NearestStep(component * steps + kZeroComponent, 2 * kZeroComponent)
           << i * kComponentBits;
  };
  return other(0) | other(1) | other(2) | largest << 3 * kComponentBits;
}

void AppendFinite(std::span<const float> bones, v1::PoseBatch* batch) {
  constexpr int kPositionBits = 3 * kCoordinateBits;
  constexpr uint64_t kScaledBit = uint64_t{1} << (3 * kComponentBits + 2);
  const PoseGrid grid = FitGrid(bones);
  v1::Quantization& quantization = *batch->mutable_quantization();
  for (const float number : grid) quantization.add_grids(number);
  const Vec3 origin{grid[0], grid[1], grid[2]};
  const double per_unit = 1.0 / grid[3];

  std::string& data = *batch->mutable_data();
  const size_t start = data.size();
  data.resize(start + bones.size() / kFloatsPerBone * kQuantizedBoneSize);
  char* out = data.data() + start;
  for (size_t i = 0; i + kFloatsPerBone <= bones.size(); i += kFloatsPerBone) {
    uint64_t rest = RotationBits(&bones[i + kRotationOffset]);
    const std::span<const float> scale = bones.subspan(i + kScaleOffset, 3);
    const Vec3 factors{scale[0], scale[1], scale[2]};
    if (factors != kUnitScale && LargestMagnitude(factors - kUnitScale) > 1e-5) {
      rest |= kScaledBit;
      for (const float factor : scale) quantization.add_scales(factor + 0.0F);
    }
    // Fields go lowest bit first, as a little-endian CPU stores them.
    const uint64_t low = PositionBits(&bones[i], origin, per_unit) | rest << kPositionBits;
    const auto high = static_cast<uint32_t>(rest >> (64 - kPositionBits));
    std::memcpy(out, &low, sizeof(low));
    std::memcpy(out + sizeof(low), &high, sizeof(high));
    out += kQuantizedBoneSize;
  }
}

void ReadRotation(BitReader& in, float* rotation) {
  std::array<double, 3> small{};
  double rest = 1;
  for (double& component : small) {
    component = (in.Read(kComponentBits) - kZeroComponent) / kStepsPerComponent;
    rest -= component * component;
  }
  const uint32_t largest = in.Read(2);
  for (uint32_t i = 0, next = 0; i < 4; ++i) {
    rotation[i] = static_cast<float>(i == largest ? std::sqrt(std::max(rest, 0.0)) : small[next++]);
  }
}

absl::Status WrongSize(std::string_view field, uint64_t size, uint64_t wanted) {
  return InvalidField(field, absl::StrCat("has the size ", size, ", but the batch needs ", wanted));
}

absl::Status CheckBatchSizes(const v1::PoseBatch& batch) {
  if (batch.bone_size() != kQuantizedBoneSize) {
    return InvalidField("bone_size",
                        absl::StrCat("is ", batch.bone_size(), ", but a quantized bone ", "takes ",
                                     kQuantizedBoneSize, " bytes"));
  }
  const uint64_t characters = batch.characters_size();
  const uint64_t grids = batch.quantization().grids_size();
  if (grids != 4 * characters) return WrongSize("quantization.grids", grids, 4 * characters);
  const uint64_t bones = characters * batch.bone_count();
  const std::string& data = batch.data();
  if (bones > data.size() || data.size() != bones * kQuantizedBoneSize) {
    return WrongSize("data", data.size(), bones * kQuantizedBoneSize);
  }
  uint64_t scaled = 0;
  for (size_t last = kQuantizedBoneSize - 1; last < data.size(); last += kQuantizedBoneSize) {
    scaled += static_cast<uint8_t>(data[last]) >> 7;
  }
  const uint64_t scales = batch.quantization().scales_size();
  if (scales != 3 * scaled) return WrongSize("quantization.scales", scales, 3 * scaled);
  return absl::OkStatus();
}

}  // namespace

void AppendQuantized(std::span<const float> bones, v1::PoseBatch* batch) {
  if (AllFinite(bones)) {
    AppendFinite(bones, batch);
    return;
  }
  std::vector<float> finite(bones.begin(), bones.end());
  std::ranges::replace_if(finite, [](float number) { return !std::isfinite(number); }, 0.0F);
  AppendFinite(finite, batch);
}

absl::StatusOr<std::vector<float>> DecodeQuantized(const v1::PoseBatch& batch) {
  POSEWIRE_RETURN_IF_ERROR(CheckBatchSizes(batch));
  const size_t count = batch.data().size() / kQuantizedBoneSize;
  std::vector<float> bones(count * kFloatsPerBone);
  BitReader in(batch.data().data());
  const float* scales = batch.quantization().scales().data();
  for (size_t i = 0; i < count; ++i) {
    const float* grid = batch.quantization().grids().data() + i / batch.bone_count() * 4;
    float* bone = &bones[i * kFloatsPerBone];
    for (int axis = 0; axis < 3; ++axis) {
      bone[axis] = static_cast<float>(grid[axis] + in.Read(kCoordinateBits) * double{grid[3]});
    }
    ReadRotation(in, bone + kRotationOffset);
    const bool scaled = in.Read(1) != 0;
    for (int axis = 0; axis < 3; ++axis) bone[kScaleOffset + axis] = scaled ? *scales++ : 1;
  }
  return bones;
}

}  // namespace posewire
