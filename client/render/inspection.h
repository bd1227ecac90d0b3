// A character's graph as a tree of text.
#pragma once

#include <string>

#include "posewire/v1/inspection.pb.h"

namespace posewire {

// Its values, montages, nodes from the output down, and recipe. A node with several consumers is
// spelled out under the first.
std::string InspectionText(const v1::Inspection& inspection);

}  // namespace posewire
