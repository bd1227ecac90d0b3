// Makes packed clips.
#pragma once

#include <functional>
#include <optional>

#include "core/compiler/clip/animation.h"
#include "core/compiler/clip/clip_commons.h"

namespace posewire {

// Asked at each frame, and before the keys are allocated, with the bytes that the clip then takes.
using PackingMonitor = std::function<bool(size_t bytes)>;

// Keeps every key's time, adds frames until interpolation is within Accuracy, and stores keys in
// the smallest format that also is. Gives nothing if that takes more than `max_frames`, or once
// `proceed` says no.
std::optional<PackedClip> PackClip(
    const Skeleton& skeleton, const BoneLayout& layout, const Animation& animation,
    size_t max_frames, ClipCommons& commons,
    const PackingMonitor& proceed = [](size_t) { return true; });

}  // namespace posewire
