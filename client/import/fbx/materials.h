// The base colours of FBX's materials.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "client/import/common/asset_file.h"
#include "client/import/fbx/document.h"

namespace posewire {

struct FbxMaterial {
  Mesh::Material finish;
  // The texture's change to the mesh's UVs. Z is unused.
  Vec3 uv_scale = kUnitScale;
  Vec3 uv_offset;
};

class FbxMaterialReader {
 public:
  explicit FbxMaterialReader(const AssetFile& file) : file_(file) {}

  // An image is embedded, or else is looked for near the file. Materials share it.
  const FbxMaterial& Read(const FbxObject& material);

 private:
  std::shared_ptr<const std::string> ImageOf(const FbxObject& texture);

  const AssetFile& file_;
  std::map<const FbxObject*, FbxMaterial> materials_;
  // By the path that the file gives, since only one of an image's uses embeds it.
  std::map<std::string, std::shared_ptr<const std::string>> images_;
};

}  // namespace posewire
