// Joins a graph with the files that it includes.
#pragma once

#include "client/text/parse.h"
#include "client/text/syntax_tree.h"

namespace posewire::text {

// The graph's map without `include`. Each list has the items of the included files and then its
// own, and the last `output` stands. A file counts once, however often it is named. The files and
// any errors are added to `parsed`.
SyntaxRef WithIncludes(const SyntaxRef& graph, Includes includes, Parsed& parsed);

}  // namespace posewire::text
