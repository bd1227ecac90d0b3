// An import's result as the message that carries it from the child process to its parent.
#pragma once

#include <optional>

#include "asset_reader.pb.h"
#include "client/import/import.h"

namespace posewire {

asset_reader::Result ToResultMessage(ImportedRig imported);

// Nothing if the message is inconsistent.
std::optional<ImportedRig> FromResultMessage(asset_reader::Result result);

}  // namespace posewire
