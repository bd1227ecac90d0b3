// A long scenario that uses every kind of node, command and query, and the hash of all its replies.
//
// The constants change with the scenario or the replies' fields, in a commit that changes nothing
// else. Any other change to them needs a new kBehaviourVersion.
#pragma once

#include <functional>
#include <string>

#include "posewire/v1/graph.pb.h"
#include "posewire/v1/rig.pb.h"
#include "posewire/v1/session.pb.h"

namespace posewire::test {

inline constexpr char kLongScenarioHash[] = "edff651c71fcdda5";

// The ids that a server gives the two graphs, which enter state hashes.
inline constexpr char kLongScenarioGraphIds[2][33] = {"63038cf1cfc4a3ff8e23a38e75789997",
                                                      "0e547c8718ccf37918e10b64c9eee4cc"};

v1::Rig LongScenarioRig();

// Graph 0 is the session's own. Graph 1, for swaps, differs in a few nodes.
v1::Graph LongScenarioGraph(int variant);

v1::SessionOptions LongScenarioOptions();

// Sends every step, and returns the hash of the replies. Throws if a query or a command fails.
std::string PlayLongScenario(const std::function<v1::StepResponse(v1::StepRequest&)>& send);

}  // namespace posewire::test
