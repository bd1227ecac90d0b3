// A capture as the recipes that made it where those are known, and otherwise as a pose.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/runtime/codec/bit_stream.h"
#include "core/runtime/pose/capture_maker.h"

namespace posewire {

// Holds only scratch space between calls of Begin().
class CaptureCodec {
 public:
  // Starts a run of one graph's captures. Their recipes are coded as differences from one another,
  // and the first from `similar`, which may be empty.
  void Begin(std::span<const Op> similar) { last_.assign(similar.begin(), similar.end()); }

  // Writes `capture`, or reads it. Only a reader needs `maker`. It gives null if the stream fails.
  void Code(BitStream& stream, const PoseAssets& assets, CaptureMaker* maker,
            CaptureHandle& capture);

 private:
  // `origin` is null for a reader, which gets the last step's capture.
  CaptureHandle CodeOrigin(BitStream& stream, const PoseAssets& assets, CaptureMaker* maker,
                           const CaptureOrigin* origin);

  std::vector<Op> last_;
  std::vector<Op> step_;
};

// For stored state: the capture's origin alone, or nothing if it has none.
std::string WriteOrigin(const PoseAssets& assets, CaptureHandle capture);

// What those bytes make, if it is `stored` to the bit. Otherwise `stored` itself.
CaptureHandle WithOrigin(const PoseAssets& assets, CaptureHandle stored, std::string_view origin,
                         CaptureMaker& maker);

}  // namespace posewire
