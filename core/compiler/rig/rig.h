// A checked skeleton with its clips, as uploaded.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/names.h"
#include "core/compiler/clip/source_clip.h"
#include "posewire/v1/rig.pb.h"

namespace posewire {

// Immutable, so any thread may use it. Clips keep their source keys: a graph packs those it plays.
class Rig {
 public:
  static constexpr int kMaxBones = 4096;

  // Fails with INVALID_ARGUMENT, naming the first field at fault. `id` is the caller's name for
  // this content.
  static absl::StatusOr<std::shared_ptr<const Rig>> Load(const v1::Rig& message, std::string id);

  const std::string& id() const { return id_; }
  const Skeleton& skeleton() const { return skeleton_; }
  const NameTable& bone_names() const { return bone_names_; }
  const NameTable& clip_names() const { return clip_names_; }
  const SourceClip& clip(int index) const { return clips_[index]; }

  // Heap bytes held, approximately.
  size_t MemoryBytes() const;

 private:
  std::string id_;
  Skeleton skeleton_;
  NameTable bone_names_;
  NameTable clip_names_;
  std::vector<SourceClip> clips_;
};

}  // namespace posewire
