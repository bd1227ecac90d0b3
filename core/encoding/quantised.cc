#include "core/encoding/quantised.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/base/status.h"
#include "core/math/quat.h"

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
using PoseFrame = std::array<float, 4>;

// Appends fields to bytes, lowest bit first.
class BitWriter {
 public:
  explicit BitWriter(char* bytes) : next_(bytes) {}

  void Write(uint32_t value, int bits) {
    pending_ |= value << count_;
    for (count_ += bits; count_ >= 8; count_ -= 8) {
      *next_++ = static_cast<char>(pending_ & 0xFF);
      pending_ >>= 8;
    }
  }

 private:
  char* next_;
  uint32_t pending_ = 0;
  int count_ = 0;
};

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

// Adding 0 turns -0 into 0.
float Sanitised(float x) { return std::isfinite(x) ? x + 0.0F : 0; }
Vec3 SanitisedVector(const float* x) { return {Sanitised(x[0]), Sanitised(x[1]), Sanitised(x[2])}; }

uint32_t NearestStep(double value, double most) {
  return static_cast<uint32_t>(std::clamp(value + 0.5, 0.0, most));
}

PoseFrame FitFrame(std::span<const float> bones) {
  Vec3 low = bones.size() < kFloatsPerBone ? Vec3{} : SanitisedVector(bones.data());
  Vec3 high = low;
  for (size_t i = 0; i + kFloatsPerBone <= bones.size(); i += kFloatsPerBone) {
    const Vec3 position = SanitisedVector(&bones[i]);
    low = Min(low, position);
    high = Max(high, position);
  }
  const auto unit = static_cast<float>(LargestMagnitude(high - low) / kLargestCoordinateValue);
  return {static_cast<float>(low.x), static_cast<float>(low.y), static_cast<float>(low.z),
          std::max(unit, kMillimetre)};
}

void WritePosition(const float* position, const PoseFrame& frame, BitWriter& out) {
  for (int axis = 0; axis < 3; ++axis) {
    const double steps = (double{Sanitised(position[axis])} - frame[axis]) / frame[3];
    out.Write(NearestStep(steps, kLargestCoordinateValue), kCoordinateBits);
  }
}

void WriteRotation(const float* rotation, BitWriter& out) {
  const Quat q = Normalized({Sanitised(rotation[0]), Sanitised(rotation[1]), Sanitised(rotation[2]),
                             Sanitised(rotation[3])});
  const std::array components{q.x, q.y, q.z, q.w};
  uint32_t largest = 0;
  for (uint32_t i = 1; i < 4; ++i) {
    if (std::abs(components[i]) > std::abs(components[largest])) largest = i;
  }
  const double steps = components[largest] < 0 ? -kStepsPerComponent : kStepsPerComponent;
  for (uint32_t i = 0; i < 4; ++i) {
    if (i == largest) continue;
    out.Write(NearestStep(components[i] * steps + kZeroComponent, 2 * kZeroComponent),
              kComponentBits);
  }
  out.Write(largest, 2);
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
  if (batch.bone_size() != kQuantisedBoneSize) {
    return InvalidField("bone_size",
                        absl::StrCat("is ", batch.bone_size(), ", but a quantised bone ", "takes ",
                                     kQuantisedBoneSize, " bytes"));
  }
  const uint64_t characters = batch.characters_size();
  const uint64_t frames = batch.quantisation().frames_size();
  if (frames != 4 * characters) return WrongSize("quantisation.frames", frames, 4 * characters);
  const uint64_t bones = characters * batch.bone_count();
  const std::string& data = batch.data();
  if (bones > data.size() || data.size() != bones * kQuantisedBoneSize) {
    return WrongSize("data", data.size(), bones * kQuantisedBoneSize);
  }
  uint64_t scaled = 0;
  for (size_t last = kQuantisedBoneSize - 1; last < data.size(); last += kQuantisedBoneSize) {
    scaled += static_cast<uint8_t>(data[last]) >> 7;
  }
  const uint64_t scales = batch.quantisation().scales_size();
  if (scales != 3 * scaled) return WrongSize("quantisation.scales", scales, 3 * scaled);
  return absl::OkStatus();
}

}  // namespace

void AppendQuantised(std::span<const float> bones, v1::PoseBatch* batch) {
  const PoseFrame frame = FitFrame(bones);
  v1::Quantisation& quantisation = *batch->mutable_quantisation();
  for (const float number : frame) quantisation.add_frames(number);

  std::string& data = *batch->mutable_data();
  const size_t start = data.size();
  data.resize(start + bones.size() / kFloatsPerBone * kQuantisedBoneSize);
  BitWriter out(data.data() + start);
  for (size_t i = 0; i + kFloatsPerBone <= bones.size(); i += kFloatsPerBone) {
    WritePosition(&bones[i], frame, out);
    WriteRotation(&bones[i + kRotationOffset], out);
    const std::span<const float> scale = bones.subspan(i + kScaleOffset, 3);
    const bool scaled = LargestMagnitude(SanitisedVector(scale.data()) - kUnitScale) > 1e-5;
    out.Write(scaled ? 1 : 0, 1);
    if (!scaled) continue;
    for (const float factor : scale) quantisation.add_scales(Sanitised(factor));
  }
}

absl::StatusOr<std::vector<float>> DecodeQuantised(const v1::PoseBatch& batch) {
  POSEWIRE_RETURN_IF_ERROR(CheckBatchSizes(batch));
  const size_t count = batch.data().size() / kQuantisedBoneSize;
  std::vector<float> bones(count * kFloatsPerBone);
  BitReader in(batch.data().data());
  const float* scales = batch.quantisation().scales().data();
  for (size_t i = 0; i < count; ++i) {
    const float* frame = batch.quantisation().frames().data() + i / batch.bone_count() * 4;
    float* bone = &bones[i * kFloatsPerBone];
    for (int axis = 0; axis < 3; ++axis) {
      bone[axis] = static_cast<float>(frame[axis] + in.Read(kCoordinateBits) * double{frame[3]});
    }
    ReadRotation(in, bone + kRotationOffset);
    const bool scaled = in.Read(1) != 0;
    for (int axis = 0; axis < 3; ++axis) bone[kScaleOffset + axis] = scaled ? *scales++ : 1;
  }
  return bones;
}

}  // namespace posewire
