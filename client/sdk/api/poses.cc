#include "posewire/poses.h"

#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "absl/strings/str_cat.h"
#include "core/base/status.h"
#include "core/messages/encoding/quantized.h"
#include "core/runtime/math/decompose.h"

namespace posewire {
namespace {

// Each layout of floats but the matrix is the start of a BoneTransform.
constexpr size_t kRigidBoneSize = 7 * sizeof(float);
constexpr size_t kScaledBoneSize = 10 * sizeof(float);
constexpr size_t kLocalBoneSize = 13 * sizeof(float);
constexpr size_t kMatrixBoneSize = 12 * sizeof(float);

static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(BoneTransform) == kLocalBoneSize && sizeof(BoneMatrix) == kMatrixBoneSize);

Vec3 Widened(const std::array<float, 3>& v) { return {v[0], v[1], v[2]}; }

std::array<float, 3> Narrowed(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

BoneTransform InOtherForm(const BoneMatrix& bone) {
  const Transform parts =
      Decompose({Widened(bone.axes[0]), Widened(bone.axes[1]), Widened(bone.axes[2]), {}});
  const Quat& q = parts.rotation;
  return {.position = bone.position,
          .rotation = {static_cast<float>(q.x), static_cast<float>(q.y), static_cast<float>(q.z),
                       static_cast<float>(q.w)},
          .scale = Narrowed(parts.scale)};
}

BoneMatrix InOtherForm(const BoneTransform& bone) {
  const auto [x, y, z, w] = bone.rotation;
  const Affine matrix = ToAffine({.rotation = {x, y, z, w}, .scale = Widened(bone.scale)});
  return {.axes = {Narrowed(matrix.x), Narrowed(matrix.y), Narrowed(matrix.z)},
          .position = bone.position};
}

// Reads bones whose `bone_size` bytes are the start of a `Packed`.
template <typename Packed, typename Wanted>
void AppendBones(std::span<const std::byte> bytes, size_t bone_size, std::vector<Wanted>* bones) {
  bones->reserve(bytes.size() / bone_size);
  for (size_t offset = 0; offset < bytes.size(); offset += bone_size) {
    Packed bone;
    std::memcpy(static_cast<void*>(&bone), &bytes[offset], bone_size);
    if constexpr (std::is_same_v<Packed, Wanted>) {
      bones->push_back(bone);
    } else {
      bones->push_back(InOtherForm(bone));
    }
  }
}

absl::StatusOr<size_t> FloatBoneSize(const v1::PoseBatch& batch) {
  switch (batch.encoding()) {
    case v1::ENCODING_FLOATS:
      return batch.space() == v1::SPACE_LOCAL ? kLocalBoneSize : kScaledBoneSize;
    case v1::ENCODING_RIGID_FLOATS:
      return kRigidBoneSize;
    case v1::ENCODING_MATRICES:
      return kMatrixBoneSize;
    default:
      return InvalidField("encoding", absl::StrCat("is ", static_cast<int>(batch.encoding()),
                                                   ", which this SDK cannot decode"));
  }
}

absl::Status CheckFloatBatch(const v1::PoseBatch& batch) {
  POSEWIRE_ASSIGN_OR_RETURN(const size_t bone_size, FloatBoneSize(batch));
  if (batch.bone_size() != bone_size) {
    return InvalidField(
        "bone_size",
        absl::StrCat("is ", batch.bone_size(), ", but the encoding takes ", bone_size, " bytes"));
  }
  const uint64_t count = uint64_t{batch.bone_count()} * batch.characters_size();
  const size_t size = batch.data().size();
  if (size % bone_size == 0 && size / bone_size == count) return absl::OkStatus();
  return InvalidField("data", absl::StrCat("has ", size, " bytes, but the batch has ", count,
                                           " bones of ", bone_size, " bytes"));
}

template <typename Wanted>
absl::Status DecodeBones(const v1::PoseBatch& batch, std::vector<Wanted>* bones) {
  bones->clear();
  if (batch.encoding() == v1::ENCODING_QUANTIZED) {
    POSEWIRE_ASSIGN_OR_RETURN(const std::vector<float> floats, DecodeQuantized(batch));
    AppendBones<BoneTransform>(std::as_bytes(std::span(floats)), kScaledBoneSize, bones);
    return absl::OkStatus();
  }
  POSEWIRE_RETURN_IF_ERROR(CheckFloatBatch(batch));
  const std::span<const std::byte> bytes = std::as_bytes(std::span(batch.data()));
  if (batch.encoding() == v1::ENCODING_MATRICES) {
    AppendBones<BoneMatrix>(bytes, kMatrixBoneSize, bones);
  } else {
    AppendBones<BoneTransform>(bytes, batch.bone_size(), bones);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status DecodeTransforms(const v1::PoseBatch& batch, std::vector<BoneTransform>* bones) {
  return DecodeBones(batch, bones);
}

absl::Status DecodeMatrices(const v1::PoseBatch& batch, std::vector<BoneMatrix>* bones) {
  return DecodeBones(batch, bones);
}

}  // namespace posewire
