#include "client/import/packing.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

namespace posewire {
namespace {

template <typename T>
concept PlainBytes = std::is_trivially_copyable_v<T>;

template <typename T, typename Type>
concept MaybeConst = std::is_same_v<std::remove_const_t<T>, Type>;

// Meshes share their images. Each goes by its place in a list that starts with none, and its bytes
// follow the first time.
using SharedImage = std::shared_ptr<const std::string>;

// These bind every field, so that they stop compiling when their type gains one.
void VisitFields(MaybeConst<Mesh> auto& mesh, auto& visit) {
  auto& [name, rigid, joints, vertices, triangles, normals, colours, uvs, material] = mesh;
  visit.Each(name, rigid, joints, vertices, triangles, normals, colours, uvs, material);
}

void VisitFields(MaybeConst<Mesh::Material> auto& material, auto& visit) {
  auto& [colour, metallic, roughness, blended, alpha_cutoff, textured, image] = material;
  visit.Each(colour, metallic, roughness, blended, alpha_cutoff, textured, image);
}

void VisitFields(MaybeConst<ImportedRig> auto& imported, auto& visit) {
  auto& [rig, meshes, warnings, notes] = imported;
  visit.Each(rig, meshes, warnings, notes);
}

class Packer {
 public:
  void Each(const auto&... fields) { (Pack(fields), ...); }

  std::string Finish() && { return std::move(bytes_); }

 private:
  void Pack(const v1::Rig& rig) { Pack(rig.SerializeAsString()); }

  void Pack(const SharedImage& image) {
    const size_t place = std::ranges::find(images_, image) - images_.begin();
    Pack(place);
    if (place == images_.size()) Pack(*images_.emplace_back(image));
  }

  template <typename T>
  void Pack(const T& value) {
    if constexpr (PlainBytes<T>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (requires { value.data(); }) {
      using Item = typename T::value_type;
      Pack(value.size());
      if constexpr (PlainBytes<Item>) {
        bytes_.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof(Item));
      } else {
        for (const Item& item : value) Pack(item);
      }
    } else {
      VisitFields(value, *this);
    }
  }

  std::string bytes_;
  std::vector<SharedImage> images_ = {nullptr};
};

class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  void Each(auto&... fields) { (Unpack(fields), ...); }

  bool finished() const { return sound_ && rest_.empty(); }

 private:
  void Take(void* out, size_t size) {
    sound_ &= size <= rest_.size();
    if (!sound_ || size == 0) return;
    std::memcpy(out, rest_.data(), size);
    rest_.remove_prefix(size);
  }

  void Unpack(v1::Rig& rig) {
    std::string bytes;
    Unpack(bytes);
    sound_ &= rig.ParseFromString(bytes);
  }

  void Unpack(SharedImage& image) {
    size_t place = 0;
    Unpack(place);
    if (place < images_.size()) {
      image = images_[place];
      return;
    }
    std::string bytes;
    Unpack(bytes);
    image = images_.emplace_back(std::make_shared<const std::string>(std::move(bytes)));
  }

  template <typename T>
  void Unpack(T& value) {
    if constexpr (PlainBytes<T>) {
      Take(&value, sizeof value);
    } else if constexpr (requires { value.data(); }) {
      using Item = typename T::value_type;
      size_t size = 0;
      Unpack(size);
      sound_ &= size <= rest_.size();
      value.resize(sound_ ? size : 0);
      if constexpr (PlainBytes<Item>) {
        Take(value.data(), value.size() * sizeof(Item));
      } else {
        for (Item& item : value) Unpack(item);
      }
    } else {
      VisitFields(value, *this);
    }
  }

  std::string_view rest_;
  bool sound_ = true;
  std::vector<SharedImage> images_ = {nullptr};
};

}  // namespace

std::string PackImport(const ImportedRig& imported) {
  Packer packer;
  packer.Each(imported);
  return std::move(packer).Finish();
}

std::optional<ImportedRig> UnpackImport(std::string_view bytes) {
  Unpacker unpacker(bytes);
  ImportedRig imported;
  unpacker.Each(imported);
  if (!unpacker.finished()) return std::nullopt;
  return imported;
}

}  // namespace posewire
