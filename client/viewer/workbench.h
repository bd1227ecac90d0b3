// Files played by an engine of the viewer's own, and reloaded when they are saved.
#pragma once

#include <memory>

#include "client/viewer/sources.h"
#include "client/viewer/subject.h"

namespace posewire::viewer {

// Null if the files have errors, which it tells of. Errors of a later save are shown on the page.
// Time passes only while a page asks for it.
std::unique_ptr<Subject> OpenWorkbench(SourceOptions options);

}  // namespace posewire::viewer
