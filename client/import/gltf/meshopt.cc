#include "client/import/gltf/meshopt.h"

#include <meshoptimizer.h>

#include <vector>

namespace posewire {
namespace {

// The codec never shrinks data by more than 1,024 times, so a larger count is damage.
constexpr size_t kBestRatio = 1024;

std::string TextMember(const gltf::Json& object, const char* key) {
  const gltf::Json& text = gltf::MemberOf(object, key);
  return text.is_string() ? text.get<std::string>() : "";
}

// The library asserts the conditions on strides and counts, so they are tested first.
bool Unpack(const MeshoptView& view, const std::vector<unsigned char>& source, void* out) {
  if (view.mode == "ATTRIBUTES") {
    return view.stride % 4 == 0 && view.stride <= 256 &&
           meshopt_decodeVertexBuffer(out, view.count, view.stride, source.data(), source.size()) ==
               0;
  }
  if (view.stride != 2 && view.stride != 4) return false;
  if (view.mode == "TRIANGLES") {
    return view.count % 3 == 0 && meshopt_decodeIndexBuffer(out, view.count, view.stride,
                                                            source.data(), source.size()) == 0;
  }
  return view.mode == "INDICES" && meshopt_decodeIndexSequence(out, view.count, view.stride,
                                                               source.data(), source.size()) == 0;
}

bool Unfilter(const MeshoptView& view, void* data) {
  if (view.filter == "QUATERNION" && view.stride == 8) {
    meshopt_decodeFilterQuat(data, view.count, view.stride);
  } else if (view.filter == "OCTAHEDRAL" && (view.stride == 4 || view.stride == 8)) {
    meshopt_decodeFilterOct(data, view.count, view.stride);
  } else if (view.filter == "EXPONENTIAL" && view.stride % 4 == 0) {
    meshopt_decodeFilterExp(data, view.count, view.stride);
  } else {
    return view.filter.empty() || view.filter == "NONE";
  }
  return true;
}

}  // namespace

std::optional<MeshoptView> FindMeshopt(const gltf::BufferView& view) {
  for (const char* name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
    const auto found = view.extensions.find(name);
    if (found == view.extensions.end() || !found->is_object()) continue;
    const auto size = [&](const char* key) -> size_t { return WholeMember(*found, key, 0); };
    return MeshoptView{.extension = name,
                       .buffer = WholeMember(*found, "buffer", 0),
                       .offset = size("byteOffset"),
                       .length = size("byteLength"),
                       .count = size("count"),
                       .stride = size("byteStride"),
                       .mode = TextMember(*found, "mode"),
                       .filter = TextMember(*found, "filter")};
  }
  return std::nullopt;
}

std::optional<std::string> DecodeMeshopt(const MeshoptView& view, std::string_view source) {
  const size_t size = view.count * view.stride;
  if (size == 0 || size > source.size() * kBestRatio) return std::nullopt;
  std::string decoded(size, '\0');
  if (!Unpack(view, {source.begin(), source.end()}, decoded.data()) ||
      !Unfilter(view, decoded.data())) {
    return std::nullopt;
  }
  return decoded;
}

}  // namespace posewire
