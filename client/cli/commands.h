// The program's commands. Each is in the file of its name.
#pragma once

#include <vector>

#include "client/cli/command.h"

namespace posewire::cli {

Command BenchCommand();
Command DemoCommand();
Command DiffCommand();
Command GraphsCommand();
Command HealthCommand();
Command HitboxesCommand();
Command InfoCommand();
Command InitCommand();
Command InspectCommand();
Command LoadCommand();
Command NodesCommand();
Command PoseCommand();
Command RecordingsCommand();
Command ReplayCommand();
Command RigsCommand();
Command RunCommand();
Command SchemaCommand();
Command SessionsCommand();
Command SnapshotsCommand();
Command UploadCommand();
Command ValidateCommand();
Command VersionCommand();
Command ViewCommand();
Command WatchCommand();

// Subcommands of `sessions`, in sessions_step.cc.
Command SessionsStepCommand();
Command SessionsQueryCommand();
Command SessionsQueueCommand();

// In the order that help lists them.
inline std::vector<Command> AllCommands() {
  return {DemoCommand(),     InitCommand(),     ViewCommand(),      InfoCommand(),
          PoseCommand(),     HitboxesCommand(), NodesCommand(),     SchemaCommand(),
          ValidateCommand(), RunCommand(),      InspectCommand(),   ReplayCommand(),
          DiffCommand(),     UploadCommand(),   RigsCommand(),      GraphsCommand(),
          SessionsCommand(), WatchCommand(),    SnapshotsCommand(), RecordingsCommand(),
          BenchCommand(),    LoadCommand(),     HealthCommand(),    VersionCommand()};
}

}  // namespace posewire::cli
