// Reading keys from messages.
#pragma once

#include "absl/status/statusor.h"
#include "core/compiler/clip/source_clip.h"
#include "core/runtime/clip/curve.h"
#include "posewire/v1/rig.pb.h"
#include "posewire/v1/value.pb.h"

namespace posewire {

Interpolation ToInterpolation(v1::Interpolation interpolation);

// Checks times and values for keys of `width` components; keys of four are rotations.
absl::Status CheckKeys(const v1::Keys& keys, int width);

// From a track whose keys have been checked.
Track ToTrack(const v1::Track& message);

// From checked keys of one component.
Curve ToCurve(const v1::Keys& keys);

// Checks a graph's curve, and fills in its missing tangents. Paths start at `keys`.
absl::StatusOr<Curve> LoadCurve(const google::protobuf::RepeatedPtrField<v1::CurveKey>& keys);

}  // namespace posewire
