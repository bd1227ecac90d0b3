// A rig's clips as ACL compresses them.
#pragma once

#include <memory>
#include <vector>

#include "core/compiler/rig/rig.h"

namespace posewire::bench {

class AclClips {
 public:
  // With ACL's default settings, from samples at each clip's own frame rate. Its
  // error is measured 10 cm from each bone, and may be `precision` metres. Throws if ACL refuses.
  AclClips(const Rig& rig, float precision);
  ~AclClips();

  size_t Bytes() const;

  // Decompresses a whole local pose, from nothing but the clip and the time.
  void Sample(int clip, Time time);
  // The last of those.
  std::vector<Transform> Pose() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace posewire::bench
