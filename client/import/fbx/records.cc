#include "client/import/fbx/records.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "client/import/common/file.h"
#include "client/import/common/scene.h"
#include "client/import/fbx/syntax.h"
#include "core/base/status.h"

namespace posewire {

bool IsFbxArrayWanted(const FbxRecord& record, bool want_meshes) {
  constexpr std::array<std::string_view, 11> kOfMeshes = {
      "Vertices", "PolygonVertexIndex", "Indexes", "Weights", "Transform", "TransformLink",
      "Normals",  "NormalsIndex",       "UV",      "UVIndex", "Materials"};
  return record.name.starts_with("Key") ||
         (want_meshes && std::ranges::count(kOfMeshes, record.name) > 0);
}

absl::Status CheckFbxVersion(int64_t version) {
  if (version >= 7000) return absl::OkStatus();
  return BadAsset(absl::StrCat("this is FBX version ", version,
                               ", which is too old; export it as FBX 2011 or later, or as glTF"));
}

absl::Status FbxCutOff() {
  return BadAsset("the file is cut off or damaged: a section never ends");
}

absl::Status FbxNestedTooDeeply() {
  return BadAsset("the file is damaged: its records nest too deeply");
}

const FbxRecord& FbxRecord::Child(std::string_view child_name) const {
  static const FbxRecord kEmpty;
  const auto found = std::ranges::find(children, child_name, &FbxRecord::name);
  return found == children.end() ? kEmpty : *found;
}

std::string_view FbxRecord::Text(size_t index) const {
  return index < texts.size() ? texts[index] : std::string_view();
}

absl::StatusOr<FbxRecord> ReadFbxRecords(std::string_view bytes, bool want_meshes) {
  FbxRecord root;
  if (bytes.starts_with("Kaydara FBX Binary")) {
    POSEWIRE_RETURN_IF_ERROR(ReadBinaryFbx(bytes, want_meshes, root));
  } else {
    POSEWIRE_ASSIGN_OR_RETURN(std::string text, DecodeAssetText(bytes));
    text += '\n';
    absl::StrReplaceAll({{"\r\n", "\n"}, {"\r", "\n"}}, &text);
    POSEWIRE_RETURN_IF_ERROR(ReadTextFbx(text, want_meshes, root));
  }
  if (root.Child("Connections").name.empty()) {
    return BadAsset("the file is cut off, or is not FBX: it has no Connections");
  }
  return root;
}

}  // namespace posewire
