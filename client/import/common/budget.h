// Keeps a reader's work in proportion to its file. Instances, shared curves and cycles let a few
// bytes stand for any amount of data.
#pragma once

#include <cstddef>

#include "absl/status/status.h"
#include "client/import/common/scene.h"

namespace posewire {

// Counts in units of about one number read or computed.
class WorkBudget {
 public:
  explicit WorkBudget(size_t file_bytes) : left_(32e6 + 64 * static_cast<double>(file_bytes)) {}

  // False once more has been spent than there was.
  bool Spend(double units) { return (left_ -= units) >= 0; }

  // Spend(), with its failure as a refusal of the asset.
  absl::Status Require(double units) {
    if (Spend(units)) return absl::OkStatus();
    return BadAsset(
        "its curves or instances stand for far more data than a file of its size may; export it "
        "with the animation baked, or in parts");
  }

 private:
  double left_;
};

}  // namespace posewire
