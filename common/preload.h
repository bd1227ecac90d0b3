// A directory of rigs and graphs that a server loads as it starts (`posewire-server --preload`).
//
// Each `*.rig.binpb` is a serialised posewire.v1.CreateRigRequest, and each `*.graph.binpb` a
// serialised posewire.v1.CreateGraphRequest, whose `rig` is the name or id of a rig. All rigs are
// loaded and then all graphs, each in order of file name. Other files are ignored.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "absl/status/status.h"
#include "posewire/v1/graph.pb.h"
#include "posewire/v1/library.pb.h"
#include "posewire/v1/rig.pb.h"

namespace posewire {

// Writes NAME.rig.binpb and NAME.graph.binpb, which give both the rig and the graph that name.
// Makes the directory if need be.
absl::Status WritePreload(const std::filesystem::path& directory, const std::string& name,
                          const v1::Rig& rig, const v1::Graph& graph);

// Hands each request over in turn. Fails, naming the file, at the first that is damaged or refused,
// and if the directory has none.
absl::Status ReadPreload(
    const std::filesystem::path& directory,
    const std::function<absl::Status(const v1::CreateRigRequest&)>& take_rig,
    const std::function<absl::Status(const v1::CreateGraphRequest&)>& take_graph);

}  // namespace posewire
