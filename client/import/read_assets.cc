#include "client/import/read_assets.h"

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "client/import/bvh/reader.h"
#include "client/import/collada/reader.h"
#include "client/import/common/allowance.h"
#include "client/import/common/bones.h"
#include "client/import/common/file.h"
#include "client/import/fbx/reader.h"
#include "client/import/fitting.h"
#include "client/import/gltf/reader.h"
#include "client/import/gltf/vrm.h"
#include "client/import/scene_roles.h"
#include "client/import/units.h"
#include "core/base/messages.h"
#include "core/base/names.h"
#include "core/base/utf8.h"
#include "core/compiler/rig/compound_scale.h"

namespace posewire {
namespace {

struct Format {
  std::string_view extension;
  absl::StatusOr<Scene> (*read)(const AssetFile&);
};

constexpr std::array kFormats = {
    Format{".glb", ReadGltf},    Format{".gltf", ReadGltf}, Format{".vrm", ReadGltf},
    Format{".vrma", ReadGltf},   Format{".fbx", ReadFbx},   Format{".bvh", ReadBvh},
    Format{".dae", ReadCollada},
};

const Format* FormatOf(const std::filesystem::path& path) {
  const std::string extension = absl::AsciiStrToLower(path.extension().string());
  const auto* format = std::ranges::find(kFormats, extension, &Format::extension);
  return format == kFormats.end() ? nullptr : format;
}

bool IsBvh(const std::filesystem::path& path) {
  return FormatOf(path) != nullptr && FormatOf(path)->read == ReadBvh;
}

// Mixamo gives every take this name, which tells them nothing apart.
bool IsMixamoTake(const v1::Clip& clip) {
  return clip.name().find("mixamo.com") != std::string::npos;
}

// Names a file's clips apart from `taken` and from one another. A clip keeps its own name where it
// can, and otherwise is named after its file. No file changes the names of an earlier one's clips.
void NameClips(const std::string& stem, std::unordered_set<std::string>& taken, Scene& scene) {
  const bool one_mixamo_take = std::ranges::count_if(scene.clips, IsMixamoTake) == 1;
  const std::unordered_set<std::string> of_earlier_files = taken;
  std::vector<size_t> unsettled;
  for (size_t i = 0; i < scene.clips.size(); ++i) {
    const v1::Clip& clip = scene.clips[i];
    const bool nameless = clip.name().empty() || (one_mixamo_take && IsMixamoTake(clip));
    if (nameless || !taken.insert(clip.name()).second) unsettled.push_back(i);
  }
  for (const size_t i : unsettled) {
    v1::Clip& clip = scene.clips[i];
    const std::string own = clip.name();
    std::string wanted = own;
    if (scene.clips.size() == 1 || (one_mixamo_take && IsMixamoTake(clip))) {
      wanted = stem;
    } else if (own.empty()) {
      wanted = absl::StrCat(stem, "_", i);
    } else if (of_earlier_files.contains(own)) {
      wanted = absl::StrCat(stem, "_", own);
    }
    clip.set_name(TakeName(wanted, taken));
    if (!own.empty()) {
      scene.notes.push_back(absl::StrCat("clip ", Quoted(own), " is named ", Quoted(clip.name())));
    }
  }
}

// Text that a rig does not keep, such as a comment or a texture's path, may be in any encoding.
absl::Status CheckNamesAreUtf8(const Scene& scene) {
  const auto check = [](const char* noun, const std::string& name) {
    if (IsUtf8(name)) return absl::OkStatus();
    return BadAsset(absl::StrCat("the name of ", noun, " ", Quoted(name),
                                 " is not UTF-8; save the file as UTF-8, or change that name"));
  };
  for (const SceneNode& bone : scene.nodes) POSEWIRE_RETURN_IF_ERROR(check("bone", bone.name));
  for (const v1::Clip& clip : scene.clips) {
    POSEWIRE_RETURN_IF_ERROR(check("clip", clip.name()));
    for (const v1::CurveTrack& curve : clip.curves()) {
      POSEWIRE_RETURN_IF_ERROR(check("curve", curve.name()));
    }
  }
  return absl::OkStatus();
}

void AddBones(const Scene& scene, v1::Rig& rig) {
  for (const SceneNode& node : scene.nodes) {
    v1::Bone* bone = rig.add_bones();
    bone->set_name(node.name);
    bone->set_role(node.role);
    if (node.parent != kNoNode) bone->set_parent(node.parent);
    Write(node.rest.position, bone->mutable_position());
    Write(node.rest.rotation, bone->mutable_rotation());
    Write(node.rest.scale, bone->mutable_scale());
  }
}

// Builds a rig from files given in turn.
class RigImporter {
 public:
  RigImporter(AssetByteSource source, RoleAssigner& roles) : source_(source), roles_(roles) {}

  // `more` says that further files follow.
  absl::Status Add(const std::filesystem::path& path, const ImportOptions& options, bool more) {
    POSEWIRE_ASSIGN_OR_RETURN(Asset asset, Read(path, options));
    Scene& scene = asset.scene;
    if (fitter_) {
      if (options.meshes) {
        v1::Rig& source = result_.sources.emplace_back(ClipSource{path}).rig;
        AddBones(scene, source);
        source.mutable_clips()->Add(scene.clips.begin(), scene.clips.end());
      }
      POSEWIRE_RETURN_IF_ERROR(fitter_->Fit(asset, [&](size_t index, size_t count) {
        if (options.retarget_progress) options.retarget_progress(path, index, count);
      }));
      // That has changed its keys, and their bones are now the skeleton's.
      scene.nodes = skeleton_.nodes;
      POSEWIRE_RETURN_IF_ERROR(HoldDefaultWeights(skeleton_.default_weights, scene.clips));
      POSEWIRE_RETURN_IF_ERROR(CheckNumbers(scene));
    } else if (more) {
      fitter_.emplace(asset);
    }
    for (v1::Clip& clip : scene.clips) *result_.rig.add_clips() = std::move(clip);
    for (const std::string& warning : scene.warnings) {
      result_.warnings.push_back(absl::StrCat(path.string(), ": ", warning));
    }
    for (const std::string& note : scene.notes) {
      result_.notes.push_back(absl::StrCat(path.string(), ": ", note));
    }
    if (first()) {
      skeleton_.nodes = std::move(scene.nodes);
      skeleton_.default_weights = std::move(scene.default_weights);
      result_.meshes = std::move(scene.meshes);
    }
    return absl::OkStatus();
  }

  ImportedRig Finish() && {
    AddBones(skeleton_, result_.rig);
    return std::move(result_);
  }

 private:
  bool first() const { return skeleton_.nodes.empty(); }

  absl::StatusOr<Asset> Read(const std::filesystem::path& path, const ImportOptions& options) {
    POSEWIRE_ASSIGN_OR_RETURN(const std::string bytes, source_(path));
    const Format* format = FormatOf(path);
    if (format == nullptr) {
      return BadAsset(
          "not a known kind of asset; expected .glb, .gltf, .fbx, .bvh, .dae, .vrm or .vrma");
    }
    if (bytes.empty()) return BadAsset("the file is empty");
    const auto read_side_file = [this](const std::filesystem::path& side_file) {
      result_.side_files.push_back(side_file);
      return source_(side_file);
    };
    POSEWIRE_ASSIGN_OR_RETURN(
        Scene scene, format->read({path, bytes, options.meshes && first(), read_side_file}));
    if (format->read == ReadGltf) POSEWIRE_RETURN_IF_ERROR(ApplyVrm(bytes, scene));
    POSEWIRE_RETURN_IF_ERROR(KeepBones(scene));
    // The rest is no reader's work, and takes time by the clips' lengths instead of the file's
    // size.
    EndAllowance();
    NameClips(path.stem().string(), clip_names_, scene);
    POSEWIRE_RETURN_IF_ERROR(CheckNamesAreUtf8(scene));
    POSEWIRE_RETURN_IF_ERROR(CheckNumbers(scene));
    RoleSearch roles = roles_.Assign(path, scene);
    POSEWIRE_RETURN_IF_ERROR(ConvertUnit(options, roles, scene));
    ConvertAxes(options, scene);
    POSEWIRE_RETURN_IF_ERROR(CheckNumbers(scene));
    return Asset{std::move(scene), std::move(roles), format->read == ReadBvh};
  }

  AssetByteSource source_;
  RoleAssigner& roles_;
  std::optional<ClipFitter> fitter_;
  Scene skeleton_;
  std::unordered_set<std::string> clip_names_;
  ImportedRig result_;
};

}  // namespace

absl::Status InAsset(const std::filesystem::path& path, const absl::Status& status) {
  v1::Error error = ToError(status);
  error.set_message(path.string() + ": " + error.message());
  return FromError(error);
}

absl::StatusOr<ImportedRig> ReadAssets(std::span<const std::filesystem::path> files,
                                       const ImportOptions& options, AssetByteSource source) {
  const bool any_bvh = std::ranges::any_of(files, IsBvh);
  const ImportOptions as_stated{.meshes = options.meshes,
                                .retarget_progress = options.retarget_progress};
  RoleAssigner roles;
  POSEWIRE_RETURN_IF_ERROR(roles.LoadMaps(options.role_maps, source));
  RigImporter importer(source, roles);
  for (size_t i = 0; i < files.size(); ++i) {
    if (options.progress) options.progress(files[i], i, files.size());
    const ImportOptions& own = any_bvh && !IsBvh(files[i]) ? as_stated : options;
    absl::Status status = importer.Add(files[i], own, i + 1 < files.size());
    if (status.ok()) continue;
    // A slip in a role map may be the cause.
    if (const absl::Status unused = roles.CheckAllUsed(); !unused.ok() && i > 0) {
      v1::Error error = ToError(status);
      error.set_message(error.message() + "\nSo far, " + ToError(unused).message());
      status = FromError(error);
    }
    return InAsset(files[i], status);
  }
  POSEWIRE_RETURN_IF_ERROR(roles.CheckAllUsed());
  ImportedRig imported = std::move(importer).Finish();
  if (const absl::Status status = CheckCompoundScale(imported.rig); !status.ok()) {
    return InAsset(files[0], BadAsset(ToError(status).message()));
  }
  return imported;
}

bool IsGltfPath(const std::filesystem::path& path) {
  return FormatOf(path) != nullptr && FormatOf(path)->read == ReadGltf;
}

bool IsAssetPath(const std::filesystem::path& path) { return FormatOf(path) != nullptr; }

}  // namespace posewire
