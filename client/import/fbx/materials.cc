#include "client/import/fbx/materials.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"

namespace posewire {
namespace {

// The classic materials' property, then those of Maya's and 3ds Max's physical ones.
constexpr std::array<std::string_view, 5> kBaseColourProperties = {
    "DiffuseColor", "Maya|baseColor", "Maya|TEX_color_map", "3dsMax|Parameters|base_color_map",
    "3dsMax|main|base_color_map"};

constexpr std::array<std::string_view, 6> kImageExtensions = {".png",  ".jpg", ".jpeg",
                                                              ".webp", ".bmp", ".tga"};

// Of a layered texture, the lowest layer.
const FbxObject* BaseColourTexture(const FbxObject& material) {
  for (const auto& [texture, property] : material.sources) {
    if (std::ranges::count(kBaseColourProperties, property) == 0) continue;
    if (texture->kind() == "Texture") return texture;
    if (const auto layers = texture->Members("Texture"); !layers.empty()) return layers.front();
  }
  return nullptr;
}

// Binary files hold the bytes, and text files lines of base64.
std::string EmbeddedImage(const FbxObject& texture) {
  std::string image;
  for (const FbxObject* video : texture.Members("Video")) {
    for (const std::string& piece : video->record->Child("Content").texts) {
      std::string decoded;
      image += absl::Base64Unescape(piece, &decoded) ? decoded : piece;
    }
    if (!image.empty()) break;
  }
  return image;
}

// The path is mostly one on the artist's machine, so its name is also tried in the usual folders.
std::string ImageNear(const AssetFile& file, std::string written) {
  std::ranges::replace(written, '\\', '/');
  const std::filesystem::path path = written;
  const std::string extension = absl::AsciiStrToLower(path.extension().string());
  if (std::ranges::count(kImageExtensions, extension) == 0) return "";
  const std::filesystem::path name = path.filename();
  for (const std::filesystem::path& place :
       {path.is_relative() ? path : name, name, (file.path.stem() += ".fbm") / name,
        "textures" / name, "Textures" / name}) {
    absl::StatusOr<std::string> bytes = file.side_files(file.path.parent_path() / place);
    if (bytes.ok()) return *std::move(bytes);
  }
  return "";
}

}  // namespace

const FbxMaterial& FbxMaterialReader::Read(const FbxObject& material) {
  const auto [entry, added] = materials_.try_emplace(&material);
  FbxMaterial& read = entry->second;
  if (!added) return read;
  Vec3 colour = material.Vector("DiffuseColor", kUnitScale / 2);
  if (const FbxObject* texture = BaseColourTexture(material)) {
    // A texture takes the colour's place, where glTF multiplies the two.
    colour = kUnitScale;
    read.finish.textured = true;
    read.finish.image = ImageOf(*texture);
    read.uv_scale = texture->Vector("Scaling", kUnitScale);
    read.uv_offset = texture->Vector("Translation", {});
  }
  const auto share = [](double part) {
    return part > 0 ? static_cast<float>(std::min(part, 1.0)) : 0;
  };
  read.finish.colour = {share(colour.x), share(colour.y), share(colour.z), 1};
  return read;
}

std::shared_ptr<const std::string> FbxMaterialReader::ImageOf(const FbxObject& texture) {
  std::string path(texture.record->Child("RelativeFilename").Text(0));
  if (path.empty()) path = texture.record->Child("FileName").Text(0);
  std::shared_ptr<const std::string>& image = images_[path];
  if (image != nullptr && !path.empty()) return image;
  std::string bytes = EmbeddedImage(texture);
  if (bytes.empty()) bytes = ImageNear(file_, path);
  return image = bytes.empty() ? nullptr : std::make_shared<const std::string>(std::move(bytes));
}

}  // namespace posewire
