// What assimp does not tell about an FBX file, read from its bytes.
#pragma once

#include <cstddef>
#include <string_view>

#include "absl/status/statusor.h"

namespace posewire {

struct FbxOutline {
  size_t takes = 0;
  size_t layers = 0;
  size_t constraints = 0;
  // Some curve repeats or carries on outside its keys.
  bool extrapolates = false;
};

bool IsBinaryFbx(std::string_view bytes);

// Text must be UTF-8. Fails if the file is cut off, or older than assimp reads.
absl::StatusOr<FbxOutline> OutlineFbx(std::string_view bytes);

}  // namespace posewire
