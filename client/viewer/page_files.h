// The bundled page. page/bundle.mjs writes the definition at build time.
#pragma once

#include <span>
#include <string_view>

namespace posewire::viewer {

struct PageFile {
  std::string_view path;
  std::string_view type;
  std::string_view bytes;
};

std::span<const PageFile> PageFiles();

}  // namespace posewire::viewer
