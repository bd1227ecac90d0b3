// A small rig and graph.
#pragma once

#include <string>

#include "posewire/v1/graph.pb.h"
#include "posewire/v1/rig.pb.h"

namespace posewire::test {

// root > spine > head, and spine > arm. The clip `idle` is still, `walk` carries the root 2 m along
// Z in its second, and `wave` turns the arm. `padding` adds about as many bytes in a clip of its
// own.
v1::Rig WalkerRig(int padding = 0);

// Blends idle to walk by `speed`; the walk runs at `rate` and has the notify `step` twice a pass.
// It has the montage `wave`, the hitbox `head`, and the LOD `far`, which drops the arm.
v1::Graph WalkerGraph(const std::string& rate = "1");

// Commands that spawn characters `first` to `last`, walking.
std::string Walkers(int first, int last);

}  // namespace posewire::test
