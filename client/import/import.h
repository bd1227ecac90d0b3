// Reads asset files into the rig message that the engine takes.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/common/cuts.h"
#include "client/import/common/mesh.h"
#include "client/mocap/capture.h"
#include "posewire/v1/rig.pb.h"

namespace posewire {

enum class UpAxis { kX, kY, kZ };

// `index` counts from 0 to `count` - 1.
using ImportProgress =
    std::function<void(const std::filesystem::path& file, size_t index, size_t count)>;

// Where BVH files, which state neither unit nor axes, come with files that do, the overrides are
// for the BVH files alone.
struct ImportOptions {
  // The length of the files' unit, above 0: 0.01 for centimetres. Default: what each file says.
  // Where it is silent, a humanoid's height gives it, and any other skeleton is in metres.
  std::optional<double> metres_per_unit;
  // The files' axis that points up. Default: what each file says, and Y where it is silent.
  std::optional<UpAxis> up_axis;
  // Also reads the first file's meshes, and keeps `ImportedRig::sources`. Trouble with a mesh is a
  // warning, never a refusal.
  bool meshes = false;
  // Told before each file is read.
  ImportProgress progress;
  // A clip that is the source of any of these gives way to them.
  std::vector<ClipCut> clips;
  // Files that give bones their roles. An asset takes the first that fits it, and each must fit
  // one.
  std::vector<std::filesystem::path> role_maps;
  // Applied after `clips`.
  std::vector<CaptureSpec> captures;
  // Told before each of a file's clips is retargeted.
  ImportProgress retarget_progress;
};

// A further file's own skeleton and clips, before they were fitted to the first file's.
struct ClipSource {
  std::filesystem::path file;
  // Its clips have the names and times of those made from them. A looped capture is left out.
  v1::Rig rig;
};

struct ImportedRig {
  // In metres, with Y up.
  v1::Rig rig;
  // Empty unless asked for.
  std::vector<Mesh> meshes;
  // What was left out or could be read only approximately. Each starts with its file's path, and
  // none holds the word "warning", which is the printer's to add.
  std::vector<std::string> warnings;
  // What was converted, such as units and axes, mostly in the same form. Nothing here is a fault.
  std::vector<std::string> notes;
  std::vector<ClipSource> sources;
  // The buffers and images that the assets name, found or not.
  std::vector<std::filesystem::path> side_files;
};

// Reads glTF, VRM, FBX, BVH and Collada files. The first gives the skeleton, and the clips of the
// others are copied or retargeted to it. Clips come in the order of the files. A failure's text
// starts with the path of the file at fault: NOT_FOUND if it is missing, and otherwise
// INVALID_ARGUMENT. A fault in `options.clips` or `options.captures` names its field instead, such
// as `clips[0].end`.
//
// Thread-safe. In a program that calls HandleReaderSubcommand(), the readers run in a child
// process, so no file can crash or hang the caller.
absl::StatusOr<ImportedRig> ImportAssets(std::span<const std::filesystem::path> files,
                                         const ImportOptions& options = {});

// What ImportAssets does with `options.captures`. After a failure, the rig may have gained a root
// bone, and the earlier captures are done.
absl::Status PrepareCaptures(std::span<const CaptureSpec> captures, ImportedRig& imported);

// Whether the path has an extension that ImportAssets reads, in any letter case.
bool IsAssetPath(const std::filesystem::path& path);

}  // namespace posewire
