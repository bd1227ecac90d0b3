#include "client/import/gltf/uri.h"

#include <uriparser/Uri.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/base/names.h"

namespace posewire {
namespace {

std::string PercentDecoded(absl::string_view text) {
  std::string decoded(text);
  decoded.resize(uriUnescapeInPlaceExA(decoded.data(), URI_FALSE, URI_BR_DONT_TOUCH) -
                 decoded.data());
  return decoded;
}

absl::StatusOr<std::string> DataWithin(absl::string_view uri, const std::string& where) {
  const size_t comma = uri.find(',');
  if (comma == std::string::npos) return BadAsset(where + " has a data URI without data");
  std::string data = PercentDecoded(uri.substr(comma + 1));
  if (!absl::EndsWithIgnoreCase(uri.substr(0, comma), ";base64")) return data;
  std::string bytes;
  if (absl::Base64Unescape(data, &bytes)) return bytes;
  return BadAsset(where + " has a data URI that is not valid base64");
}

}  // namespace

bool IsDataUri(const std::string& uri) {
  return absl::StartsWithIgnoreCase(absl::StripLeadingAsciiWhitespace(uri), "data:");
}

absl::StatusOr<std::string> LoadGltfUri(const std::string& uri, const AssetFile& file,
                                        const std::string& where) {
  if (IsDataUri(uri)) return DataWithin(absl::StripAsciiWhitespace(uri), where);
  std::string written(absl::StripAsciiWhitespace(uri));
  std::ranges::replace(written, '\\', '/');
  const std::string name = PercentDecoded(written);
  if (name.starts_with('/') || absl::StrContains(name, ":/")) {
    return BadAsset(absl::StrCat(where, " is at ", Quoted(uri),
                                 "; only files beside the asset are read, so save it there"));
  }
  const std::filesystem::path folder = file.path.parent_path();
  absl::StatusOr<std::string> bytes = file.side_files(folder / name);
  // Some exporters leave a file name with a percent sign in it unescaped.
  if (absl::IsNotFound(bytes.status()) && name != written)
    bytes = file.side_files(folder / written);
  if (bytes.ok()) return bytes;
  return BadAsset(absl::StrCat("its side file ", Quoted(name), ": ", bytes.status().message()));
}

}  // namespace posewire
