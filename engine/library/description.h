// Rigs and graphs as the API describes them.
#pragma once

#include <string>

#include "engine/library/listing.h"
#include "engine/library/source.h"
#include "posewire/v1/library.pb.h"

namespace posewire {

// As in lists. The id must be listed.
v1::RigInfo DescribeListedRig(const Listing& listing, const std::string& id);
v1::GraphInfo DescribeListedGraph(const Listing& listing, const std::string& id);

// All but the source. They need not be listed.
v1::RigInfo DescribeRig(const Listing& listing, const RigSource& rig);
v1::GraphInfo DescribeGraph(const Listing& listing, const GraphHandle& graph);

}  // namespace posewire
