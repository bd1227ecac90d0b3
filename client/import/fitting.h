// Fits one file's clips to another's skeleton: by copying their keys where that is exact, and
// otherwise by retargeting.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "client/humanoid/roles.h"
#include "client/import/common/scene.h"
#include "client/import/copying.h"
#include "client/retarget/drives.h"

namespace posewire {

// A file's bones, clips and roles, in metres.
struct Asset {
  Scene scene;
  RoleSearch roles;
  // It is motion capture, whose rest pose no mesh was bound in.
  bool captured = false;
};

class ClipFitter {
 public:
  // Told before each clip is retargeted.
  using Progress = std::function<void(size_t index, size_t count)>;

  // Keeps what it needs of the first file.
  explicit ClipFitter(const Asset& first);
  ClipFitter(const ClipFitter&) = delete;
  ClipFitter& operator=(const ClipFitter&) = delete;

  // Makes the source's clips move the first file's bones, or else says which role map would.
  absl::Status Fit(Asset& source, const Progress& progress) const;

 private:
  bool CopiesExactly(const Figure& source, const Scene& scene, const Matches& matches) const;
  absl::Status FitCreature(const Armature& armature, const Matches& matches, Asset& source,
                           const Progress& progress) const;
  absl::Status Refusal(const std::string& cause, const Armature& armature,
                       const Asset& source) const;

  Scene skeleton_;
  RoleSearch roles_;
  Armature armature_;
  // Nothing unless it is a humanoid.
  std::optional<Figure> figure_;
};

}  // namespace posewire
