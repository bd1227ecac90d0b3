// The 12-byte bone encoding that `posewire.v1.Quantization` documents.
#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "posewire/v1/query.pb.h"

namespace posewire {

inline constexpr int kQuantizedBoneSize = 12;

// Appends one character's pose to the batch's `data` and `quantization`. `bones` holds 10 floats a
// bone: position, unit rotation, scale. A scale within 1e-5 of 1 on every axis is sent as 1. Values
// that are not finite are encoded as 0.
void AppendQuantized(std::span<const float> bones, v1::PoseBatch* batch);

// Every character's bones in turn, 10 floats each. Fails if the batch's sizes disagree.
absl::StatusOr<std::vector<float>> DecodeQuantized(const v1::PoseBatch& batch);

}  // namespace posewire
