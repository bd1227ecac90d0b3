#include "client/import/gltf/data.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "client/import/common/scene.h"
#include "client/import/gltf/meshopt.h"
#include "client/import/gltf/uri.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are copied as they are");

// A small file can declare accessors of any size, or use one many times over.
constexpr size_t kFreeNumbers = size_t{1} << 22U;
constexpr size_t kNumbersPerByte = 128;
constexpr size_t kMostNumbers = size_t{1} << 27U;

struct ComponentType {
  int code;
  size_t size;
  // What stands for 1 when it is normalised; 0 if it cannot be.
  double full;
  double (*load)(const char*);
};

template <typename T>
constexpr ComponentType Component(int code, double full) {
  return {code, sizeof(T), full, [](const char* bytes) {
            T value;
            std::memcpy(&value, bytes, sizeof value);
            return static_cast<double>(value);
          }};
}

absl::StatusOr<ComponentType> FindComponentType(int code, const std::string& where) {
  for (const ComponentType& type :
       {Component<int8_t>(gltf::kByte, 127), Component<uint8_t>(gltf::kUnsignedByte, 255),
        Component<int16_t>(gltf::kShort, 32767), Component<uint16_t>(gltf::kUnsignedShort, 65535),
        Component<uint32_t>(gltf::kUnsignedInt, 0), Component<float>(gltf::kFloat, 0)}) {
    if (type.code == code) return type;
  }
  return BadAsset(absl::StrCat(where, " has the unknown component type ", code));
}

}  // namespace

absl::Status GltfData::AllowNumbers(size_t count, const std::string& where) {
  const size_t most = std::min(kFreeNumbers + kNumbersPerByte * bytes_read_, kMostNumbers);
  if (count > most - numbers_read_) {
    return BadAsset(absl::StrCat(where, " is too large: at most ", most,
                                 " numbers are read from a file of this size"));
  }
  numbers_read_ += count;
  return absl::OkStatus();
}

absl::StatusOr<std::string_view> GltfData::Buffer(int index) {
  const std::string where = ItemPath("buffers", index);
  const GltfBuffer& buffer = document_->buffers[index];
  if (buffer.uri.empty()) {
    if (index == 0 && document_->binary) return *document_->binary;
    return BadAsset(where + " has neither a URI nor a binary chunk");
  }
  if (!buffers_.contains(index)) {
    POSEWIRE_ASSIGN_OR_RETURN(buffers_[index], LoadGltfUri(buffer.uri, *file_, where));
    bytes_read_ += buffers_[index].size();
  }
  const std::string& bytes = buffers_[index];
  if (bytes.size() >= buffer.length) return bytes;
  return BadAsset(
      absl::StrCat(IsDataUri(buffer.uri) ? where : "its side file " + Quoted(buffer.uri),
                   " is cut off: it has ", bytes.size(), " of its ", buffer.length, " bytes"));
}

absl::StatusOr<std::string_view> GltfData::Slice(int buffer, size_t offset, size_t length,
                                                 const std::string& where) {
  POSEWIRE_RETURN_IF_ERROR(CheckIndex(buffer, document_->buffers.size(), "buffer", where));
  POSEWIRE_ASSIGN_OR_RETURN(const std::string_view bytes, Buffer(buffer));
  if (offset + length <= bytes.size()) return bytes.substr(offset, length);
  return BadAsset(absl::StrCat(ItemPath("buffers", buffer), " is cut off: it has ", bytes.size(),
                               " bytes, and ", where, " ends at ", offset + length));
}

absl::StatusOr<std::string_view> GltfData::View(int index) {
  if (decoded_views_.contains(index)) return decoded_views_[index];
  const std::string where = ItemPath("bufferViews", index);
  const gltf::BufferView& view = model().buffer_views[index];
  const std::optional<MeshoptView> packed = FindMeshopt(view);
  if (!packed) {
    POSEWIRE_RETURN_IF_ERROR(CheckExtensions(view.extensions, where));
    return Slice(view.buffer, view.byte_offset, view.byte_length, where);
  }
  POSEWIRE_ASSIGN_OR_RETURN(const std::string_view source,
                            Slice(packed->buffer, packed->offset, packed->length, where));
  if (std::optional<std::string> decoded = DecodeMeshopt(*packed, source)) {
    return decoded_views_[index] = *std::move(decoded);
  }
  // The file may carry the same data uncompressed, for readers that cannot decode it.
  if (view.buffer != packed->buffer) {
    auto fallback = Slice(view.buffer, view.byte_offset, view.byte_length, where);
    if (fallback.ok()) return fallback;
  }
  return BadAsset(absl::StrCat(where, " is damaged, or uses a version of ", packed->extension,
                               " that cannot be decoded; export without compression"));
}

std::shared_ptr<const std::string> GltfData::ImageOf(const GltfMaterial& material) {
  const auto [entry, added] = images_.try_emplace({material.image_view, material.image_uri});
  if (!added) return entry->second;
  if (material.image_view >= 0 && material.image_view < std::ssize(model().buffer_views)) {
    if (const auto bytes = View(material.image_view); bytes.ok()) {
      entry->second = std::make_shared<const std::string>(*bytes);
    }
  } else if (auto bytes = LoadGltfUri(material.image_uri, *file_, "an image"); bytes.ok()) {
    entry->second = std::make_shared<const std::string>(*std::move(bytes));
  }
  return entry->second;
}

absl::StatusOr<std::vector<double>> GltfData::ReadRun(const Run& run, const std::string& where) {
  POSEWIRE_RETURN_IF_ERROR(CheckIndex(run.view, model().buffer_views.size(), "buffer view", where));
  POSEWIRE_ASSIGN_OR_RETURN(const ComponentType type, FindComponentType(run.component_type, where));
  POSEWIRE_ASSIGN_OR_RETURN(const std::string_view bytes, View(run.view));
  const size_t size = type.size * run.width;
  const size_t declared = model().buffer_views[run.view].byte_stride;
  const size_t stride = declared == 0 ? size : declared;
  if (stride < size) return BadAsset(where + " has elements longer than its view's byteStride");
  if (run.count > 0 && run.offset + (run.count - 1) * stride + size > bytes.size()) {
    return BadAsset(absl::StrCat(where, " runs past the end of bufferViews[", run.view, "]"));
  }
  POSEWIRE_RETURN_IF_ERROR(AllowNumbers(run.count * run.width, where));
  std::vector<double> values;
  values.reserve(run.count * run.width);
  for (size_t element = 0; element < run.count; ++element) {
    for (size_t i = 0; i < run.width; ++i) {
      values.push_back(type.load(&bytes[run.offset + element * stride + i * type.size]));
    }
  }
  return values;
}

absl::Status GltfData::ApplySparse(const gltf::Accessor& accessor, size_t width,
                                   const std::string& where, std::vector<double>& values) {
  const gltf::Sparse& sparse = *accessor.sparse;
  const size_t count = sparse.count;
  const Run index_run{sparse.indices.buffer_view, sparse.indices.byte_offset, count, 1,
                      sparse.indices.component_type};
  const Run value_run{sparse.values.buffer_view, sparse.values.byte_offset, count, width,
                      accessor.component_type};
  POSEWIRE_ASSIGN_OR_RETURN(const auto indices, ReadRun(index_run, where + ".sparse.indices"));
  POSEWIRE_ASSIGN_OR_RETURN(const auto changed, ReadRun(value_run, where + ".sparse.values"));
  for (size_t i = 0; i < count; ++i) {
    if (const bool inside = indices[i] >= 0 && indices[i] < static_cast<double>(accessor.count);
        !inside) {
      return BadAsset(absl::StrCat(where, " has the sparse index ", indices[i],
                                   ", which is out of range: there are ", accessor.count));
    }
    std::copy_n(&changed[i * width], width, &values[static_cast<size_t>(indices[i]) * width]);
  }
  return absl::OkStatus();
}

absl::Status GltfData::CheckExtensions(const gltf::Json& extensions,
                                       const std::string& where) const {
  for (const std::string& name : model().extensions_required) {
    if (extensions.contains(name)) {
      return UnsupportedExtension(name, where);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<double>> GltfData::Read(int accessor, int width, bool normalise) {
  POSEWIRE_RETURN_IF_ERROR(CheckIndex(accessor, model().accessors.size(), "accessor", "it"));
  const std::string where = ItemPath("accessors", accessor);
  const gltf::Accessor& source = model().accessors[accessor];
  POSEWIRE_RETURN_IF_ERROR(CheckExtensions(source.extensions, where));
  // It has four numbers too, but pads its columns.
  if (source.type == "MAT2") return BadAsset(where + " is a MAT2, which has no use here");
  if (source.width != width) {
    return BadAsset(absl::StrCat(where, " has ", source.width, " numbers an element, not ", width));
  }
  const Run run{source.buffer_view, source.byte_offset, source.count, static_cast<size_t>(width),
                source.component_type};

  std::vector<double> values;
  if (run.view < 0) {
    POSEWIRE_RETURN_IF_ERROR(AllowNumbers(run.count * run.width, where));
    values.resize(run.count * run.width);
  } else {
    POSEWIRE_ASSIGN_OR_RETURN(values, ReadRun(run, where));
  }
  if (source.sparse) POSEWIRE_RETURN_IF_ERROR(ApplySparse(source, width, where, values));
  POSEWIRE_ASSIGN_OR_RETURN(const ComponentType type, FindComponentType(run.component_type, where));
  if ((normalise || source.normalized) && type.full > 0) {
    for (double& value : values) value = std::max(value / type.full, -1.0);
  }
  return values;
}

}  // namespace posewire
