// Makes packed clips.
#pragma once

#include <optional>

#include "core/compiler/clip/animation.h"
#include "core/runtime/clip/packed_clip.h"

namespace posewire {

// Keeps every key's time, adds frames until interpolation is within Accuracy, and stores keys in
// the smallest format that also is. Gives nothing if that takes more than `max_frames`.
std::optional<PackedClip> PackClip(const Skeleton& skeleton, const BoneLayout& layout,
                                   const Animation& animation, size_t max_frames);

}  // namespace posewire
