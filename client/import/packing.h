// What an import gives, as bytes that only the same build of the program can read.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "client/import/import.h"

namespace posewire {

std::string PackImport(const ImportedRig& imported);

// Nothing if the bytes are damaged.
std::optional<ImportedRig> UnpackImport(std::string_view bytes);

}  // namespace posewire
