// Files played by an engine of the viewer's own, and reloaded when they are saved.
#pragma once

#include <memory>

#include "client/viewer/sources.h"
#include "client/viewer/subject.h"

namespace posewire::viewer {

// Time passes only while a page asks for it. Mistakes in the text are shown on the page, to be
// mended there and then. Any other fault is told of and gives null.
std::unique_ptr<Subject> OpenWorkbench(SourceOptions options);

}  // namespace posewire::viewer
