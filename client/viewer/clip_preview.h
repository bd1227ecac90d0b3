// One clip on its own, posed by the engine at any time, beside the clip that it was made from.
#pragma once

#include <optional>
#include <string>

#include "client/viewer/sources.h"

namespace posewire::viewer {

class ClipPreview {
 public:
  // `name` is a clip of the graph or of its rig. It is played with the graph's cut, mirror, curves
  // and root motion, but never as an additive difference.
  static absl::StatusOr<ClipPreview> Open(Client& engine, const CompiledFiles& files,
                                          const std::string& graph, const std::string& name);

  // `ClipReply` and `ClipPoseReply` in page/protocol.ts.
  absl::StatusOr<text::Json> Describe() const;
  absl::StatusOr<text::Json> Pose(double seconds) const;

 private:
  // These two graphs only play the clip.
  KnownGraph clip_;
  std::optional<KnownGraph> source_;
  std::string source_file_;
  double duration_ = 0;
  double frame_rate_ = 0;
};

}  // namespace posewire::viewer
