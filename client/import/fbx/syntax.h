// The two ways in which an FBX file spells its records.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "client/import/fbx/records.h"

namespace posewire {

// Real files nest about six deep.
inline constexpr size_t kDeepestFbxRecord = 64;

// Each adds the file's sections to `root`. Text must be UTF-8, with line feeds.
absl::Status ReadBinaryFbx(std::string_view bytes, bool want_meshes, FbxRecord& root);
absl::Status ReadTextFbx(std::string_view text, bool want_meshes, FbxRecord& root);

bool IsFbxArrayWanted(const FbxRecord& record, bool want_meshes);

absl::Status CheckFbxVersion(int64_t version);
absl::Status FbxCutOff();
absl::Status FbxNestedTooDeeply();

}  // namespace posewire
