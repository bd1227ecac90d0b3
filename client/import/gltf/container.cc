#include "client/import/gltf/container.h"

#include <cstdint>

#include "absl/strings/str_cat.h"
#include "client/import/common/file.h"
#include "client/import/common/scene.h"
#include "core/base/status.h"
#include "core/base/utf8.h"

namespace posewire {
namespace {

constexpr size_t kGlbHeaderSize = 12;
constexpr size_t kChunkHeaderSize = 8;
constexpr std::string_view kBinaryChunk("BIN\0", 4);
constexpr int kDeepestJson = 200;

uint32_t WordAt(std::string_view bytes, size_t offset) {
  uint32_t word = 0;
  for (size_t i = 0; i < 4; ++i)
    word |= uint32_t{static_cast<uint8_t>(bytes[offset + i])} << (8 * i);
  return word;
}

absl::StatusOr<GltfContainer> SplitGlb(std::string_view bytes) {
  if (bytes.size() < kGlbHeaderSize) return BadAsset("the file is cut off in its header");
  if (const uint32_t version = WordAt(bytes, 4); version != 2) {
    return BadAsset(absl::StrCat("this is GLB version ", version, "; export it as glTF 2.0"));
  }
  const size_t length = WordAt(bytes, 8);
  if (length > bytes.size()) {
    return BadAsset(
        absl::StrCat("the file is cut off: it has ", bytes.size(), " of its ", length, " bytes"));
  }
  GltfContainer container;
  for (size_t offset = kGlbHeaderSize; offset + kChunkHeaderSize <= length;) {
    const size_t size = WordAt(bytes, offset);
    const std::string_view type = bytes.substr(offset + 4, 4);
    offset += kChunkHeaderSize;
    if (size > bytes.size() - offset) {
      return BadAsset("the file is cut off or damaged: a chunk runs past its end");
    }
    const std::string_view chunk = bytes.substr(offset, size);
    if (type == "JSON" && container.json.empty()) container.json = chunk;
    if (type == kBinaryChunk && !container.binary) container.binary = chunk;
    offset += size;
  }
  if (container.json.empty()) return BadAsset("the file is damaged: it has no JSON chunk");
  return container;
}

// The length of the string literal that starts `text`, or all of it if that never ends.
size_t StringLength(std::string_view text) {
  for (size_t i = 1; i < text.size(); i += text[i] == '\\' ? 2 : 1) {
    if (text[i] == '"') return i + 1;
  }
  return text.size();
}

size_t NonFiniteLength(std::string_view text) {
  for (const std::string_view word : {"NaN", "-NaN", "nan", "-nan", "Infinity", "-Infinity"}) {
    if (text.starts_with(word)) return word.size();
  }
  return 0;
}

absl::StatusOr<std::string> TameJson(std::string_view text) {
  const size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos || text[start] != '{') {
    return BadAsset("not a glTF file: it starts with neither a JSON object nor a GLB header");
  }
  std::string tamed;
  tamed.reserve(text.size());
  int depth = 0;
  while (!text.empty()) {
    const char c = text.front();
    size_t length = c == '"' ? StringLength(text) : 1;
    if (const size_t word = NonFiniteLength(text); word > 0) {
      tamed += "null";
      length = word;
    } else {
      tamed += text.substr(0, length);
    }
    text.remove_prefix(length);
    if (c == '{' || c == '[') ++depth;
    if (c == '}' || c == ']') --depth;
    if (depth > kDeepestJson) {
      return BadAsset(absl::StrCat("its JSON is nested over ", kDeepestJson, " levels deep"));
    }
  }
  if (depth > 0) return BadAsset("the file is cut off, or its JSON lacks a closing bracket");
  return tamed;
}

}  // namespace

absl::StatusOr<GltfContainer> OpenGltf(std::string_view bytes) {
  GltfContainer container;
  if (bytes.starts_with("glTF")) {
    POSEWIRE_ASSIGN_OR_RETURN(container, SplitGlb(bytes));
  } else {
    container.json = bytes;
  }
  POSEWIRE_ASSIGN_OR_RETURN(container.json, DecodeAssetText(container.json));
  POSEWIRE_ASSIGN_OR_RETURN(container.json, TameJson(container.json));
  if (!IsUtf8(container.json)) return BadAsset("its JSON is not UTF-8; save or export it as UTF-8");
  return container;
}

}  // namespace posewire
