#include "posewire/error.h"

#include "core/base/status.h"

namespace posewire {

v1::Error ErrorOf(const absl::Status& status) { return ToError(status); }

absl::Status StatusOf(const v1::Error& error) { return FromError(error); }

}  // namespace posewire
