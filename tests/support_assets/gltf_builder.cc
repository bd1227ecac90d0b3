#include "tests/support_assets/gltf_builder.h"

#include <algorithm>
#include <cstdint>
#include <map>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace posewire {
namespace {

std::string GlbWord(size_t value) { return Packed(std::vector{static_cast<uint32_t>(value)}); }

}  // namespace

std::string GlbOf(std::string json, std::string binary) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  binary.resize((binary.size() + 3) / 4 * 4);
  const std::string chunks =
      GlbWord(json.size()) + "JSON" + json + GlbWord(binary.size()) + "BIN" + '\0' + binary;
  return "glTF" + GlbWord(2) + GlbWord(12 + chunks.size()) + chunks;
}

void GltfBuilder::View(const std::string& bytes, const std::string& more) {
  views_.push_back(absl::StrCat("{'buffer': 0, 'byteOffset': ", binary_.size(),
                                ", 'byteLength': ", bytes.size(), more, "}"));
  binary_ += bytes;
  binary_.resize((binary_.size() + 3) / 4 * 4);
}

void GltfBuilder::Accessor(const std::string& members) {
  accessors_.push_back("{" + members + "}");
}

void GltfBuilder::Floats(const std::vector<float>& values, int width) {
  const std::map<int, std::string> types = {
      {1, "SCALAR"}, {2, "VEC2"}, {3, "VEC3"}, {4, "VEC4"}, {16, "MAT4"}};
  Accessor(absl::StrCat("'bufferView': ", views_.size(), ", 'componentType': 5126, 'count': ",
                        values.size() / width, ", 'type': '", types.at(width), "'"));
  View(Packed(values), ", 'target': 34962");
}

std::string GltfBuilder::Json(const std::string& members, const std::string& buffer) const {
  std::string json =
      absl::StrCat("{'asset': {'version': '2.0'},\n'buffers': [{'byteLength': ", binary_.size(),
                   buffer, "}],\n'bufferViews': [", absl::StrJoin(views_, ", "),
                   "],\n'accessors': [", absl::StrJoin(accessors_, ", "), "],\n", members, "}");
  std::ranges::replace(json, '\'', '"');
  return json;
}

std::string GltfBuilder::Text(const std::string& members, const std::string& uri) const {
  const std::string data = "data:application/octet-stream;base64," + absl::Base64Escape(binary_);
  return Json(members, ", 'uri': '" + (uri.empty() ? data : uri) + "'");
}

std::string GltfBuilder::Glb(const std::string& members) const {
  return GlbOf(Json(members, ""), binary_);
}

std::string OneChannelClip(const std::string& name, int node, const std::string& path,
                           const std::string& interpolation) {
  return absl::StrCat("{'name': '", name, "', 'samplers': [{'input': 0, 'output': 1, ",
                      "'interpolation': '", interpolation, "'}], 'channels': [{'sampler': 0, ",
                      "'target': {'node': ", node, ", 'path': '", path, "'}}]}");
}

}  // namespace posewire
