// Random graphs and the commands that drive them, for the rigs of random_rig.h.
#pragma once

#include <string>

#include "tests/support/random_text.h"

namespace posewire::test {

enum class Features {
  // What the reference evaluator knows: every kind of node, for a rig that has been through
  // AddLocomotion. Every expression is one parameter's name.
  kReference,
  kEverything,
};

// A graph as YAML. It holds a node of `kind`, a field of `Node.kind`; one that this cannot make
// throws. All graphs with the same features have the same parameters, montages and so on, so any
// command suits any of them. With every feature, the socket is `blade` and windows are `w0` and
// `w1`.
std::string RandomGraph(RandomText& random, const v1::Rig& rig, Features features,
                        const std::string& kind = "blend");

// The inside of a command, such as "set: {f0: 0.5}", but never a spawn with kReference. With every
// feature it may name the graphs `main` and `other`.
std::string RandomCommand(RandomText& random, Features features);

}  // namespace posewire::test
