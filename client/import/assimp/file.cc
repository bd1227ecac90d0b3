#include "client/import/assimp/file.h"

#include <assimp/config.h>

#include <array>
#include <assimp/Importer.hpp>
#include <stdexcept>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "client/import/assimp/types.h"
#include "core/runtime/math/decompose.h"

// Debian builds assimp with its assertions on, and gives no way to set their handler but to replace
// it. assimp's own aborts, even for a sound file with a user property of a type it has no use for.
// NOLINTNEXTLINE(readability-identifier-naming)
namespace Assimp {

// NOLINTNEXTLINE(readability-identifier-naming, misc-use-internal-linkage)
void aiAssertViolation(const char* expression, const char* /*file*/, int /*line*/) {
  // "false" marks a case that is not handled, which a build without assertions passes over.
  if (std::string_view(expression) == "false") return;
  // Reading catches this, and fails with its text.
  throw std::runtime_error(std::string("the file is damaged, and breaks the rule ") + expression);
}

}  // namespace Assimp

namespace posewire {
namespace {

// Outermost first. The "Geometric" parts, left out here, move a node's mesh and not the node.
constexpr std::array kHelperOrder = {
    "Translation",  "RotationOffset", "RotationPivot",        "PreRotation",
    "Rotation",     "PostRotation",   "RotationPivotInverse", "ScalingOffset",
    "ScalingPivot", "Scaling",        "ScalingPivotInverse"};

Transform HelperTransform(const std::string& part, const Affine& matrix) {
  // Decomposing would move a negative scale to another axis, and turn the node to make up for it.
  if (part.ends_with("Scaling")) return {.scale = {matrix.x.x, matrix.y.y, matrix.z.z}};
  return Decompose(matrix);
}

// A node of assimp's that is still to be visited, with the helpers that were passed on the way.
struct PendingNode {
  AssimpNode node;
  int parent = kNoNode;
};

void AddNodes(const aiNode& top, AssimpFile& file) {
  std::vector<PendingNode> pending = {{{&top}}};
  while (!pending.empty()) {
    PendingNode next = std::move(pending.back());
    pending.pop_back();
    const aiNode& source = *next.node.source;
    const std::string name = source.mName.C_Str();
    const Affine matrix = FromAssimp(source.mTransformation);
    if (const size_t mark = name.find(kHelperMark); mark != std::string::npos) {
      const std::string part = name.substr(mark + kHelperMark.size());
      // These come after their node, to undo the geometric parts for its children.
      if (!(part.starts_with("Geometric") && part.ends_with("Inverse"))) {
        next.node.helpers[part] = HelperTransform(part, matrix);
      }
    } else {
      const int index = static_cast<int>(file.nodes.size());
      file.scene.nodes.push_back(
          {name.starts_with("$ColladaAutoName$") ? "" : name, next.parent,
           next.node.helpers.empty() ? Decompose(matrix) : ComposeHelpers(next.node.helpers)});
      file.node_named.emplace(name, index);
      file.nodes.push_back(std::move(next.node));
      next = {.parent = index};
    }
    for (unsigned i = source.mNumChildren; i-- > 0;) {
      pending.push_back({{source.mChildren[i], next.node.helpers}, next.parent});
    }
  }
}

// assimp's message, without the made-up name under which it reads from memory.
std::string ReasonOf(const Assimp::Importer& importer, const std::string& format) {
  const std::string name = "$$$___magic___$$$." + format;
  std::string reason = absl::StrReplaceAll(importer.GetErrorString(),
                                           {{name + ":1 - ", ""}, {name, "file"}, {"\n", " "}});
  absl::RemoveExtraAsciiWhitespace(&reason);
  return reason.substr(0, 300);
}

}  // namespace

absl::StatusOr<AssimpFile> OpenWithAssimp(std::string_view bytes, const std::string& format) {
  const auto importer = std::make_shared<Assimp::Importer>();
  importer->SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  importer->SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
  importer->SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, true);
  importer->SetPropertyBool(AI_CONFIG_IMPORT_FBX_OPTIMIZE_EMPTY_ANIMATION_CURVES, false);
  importer->SetPropertyBool(AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, false);
  for (const char* part : {AI_CONFIG_IMPORT_FBX_READ_MATERIALS, AI_CONFIG_IMPORT_FBX_READ_TEXTURES,
                           AI_CONFIG_IMPORT_FBX_READ_CAMERAS, AI_CONFIG_IMPORT_FBX_READ_LIGHTS}) {
    importer->SetPropertyBool(part, false);
  }
  // A scene without meshes is flagged incomplete, which is no fault in a file of clips.
  const aiScene* source =
      importer->ReadFileFromMemory(bytes.data(), bytes.size(), 0, format.c_str());
  if (source == nullptr || source->mRootNode == nullptr) {
    return BadAsset("cannot be read: " + ReasonOf(*importer, format));
  }

  AssimpFile file{.source = {importer, source}};
  file.scene.keep_every_node = true;
  const aiNode& root = *source->mRootNode;
  if (format == "bvh") {
    AddNodes(root, file);
  } else {
    file.root = FromAssimp(root.mTransformation);
    for (unsigned i = 0; i < root.mNumChildren; ++i) AddNodes(*root.mChildren[i], file);
  }
  return file;
}

Transform ComposeHelpers(const std::map<std::string, Transform>& parts) {
  // Every rotation stands before the one scale, so the product has no shear.
  Transform whole;
  for (const char* name : kHelperOrder) {
    const auto part = parts.find(name);
    if (part == parts.end()) continue;
    whole = {TransformPoint(ToAffine(whole), part->second.position),
             whole.rotation * part->second.rotation, whole.scale * part->second.scale};
  }
  return whole;
}

}  // namespace posewire
