// Files played by an engine of the viewer's own, and reloaded when they are saved.
#pragma once

#include <memory>

#include "client/viewer/backend.h"
#include "client/viewer/sources.h"

namespace posewire::viewer {

// Null if the files have errors, which it tells of. Errors of a later save are shown on the page.
// Time passes only while a page asks for it.
std::unique_ptr<Backend> OpenFileBackend(SourceOptions options);

}  // namespace posewire::viewer
