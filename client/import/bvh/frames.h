// The MOTION section of a BVH file.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace posewire {

struct BvhFrames {
  size_t count = 0;
  // From one frame to the next.
  double seconds = 0;
  // Frame after frame, one for each channel.
  std::vector<double> values;
};

// `text` is all that follows the word MOTION.
absl::StatusOr<BvhFrames> ReadBvhFrames(std::string_view text, size_t channels,
                                        std::vector<std::string>& warnings);

}  // namespace posewire
