// The program's commands. Each is in the file of its name.
#pragma once

#include "client/cli/command.h"
#include "client/cli/options.h"

namespace posewire::cli {

void AddBenchCommand(CLI::App& parent);
void AddBundleCommand(CLI::App& parent);
void AddDemoCommand(CLI::App& parent);
void AddDiffCommand(CLI::App& parent);
void AddGraphsCommand(CLI::App& parent);
void AddHealthCommand(CLI::App& parent);
void AddHitboxesCommand(CLI::App& parent);
void AddInfoCommand(CLI::App& parent);
void AddInitCommand(CLI::App& parent);
void AddInspectCommand(CLI::App& parent);
void AddLoadCommand(CLI::App& parent);
void AddNodesCommand(CLI::App& parent);
void AddPoseCommand(CLI::App& parent);
void AddRecordingsCommand(CLI::App& parent);
void AddReplayCommand(CLI::App& parent);
void AddRigsCommand(CLI::App& parent);
void AddRunCommand(CLI::App& parent);
void AddSchemaCommand(CLI::App& parent);
void AddSessionsCommand(CLI::App& parent);
void AddSnapshotsCommand(CLI::App& parent);
void AddUploadCommand(CLI::App& parent);
void AddValidateCommand(CLI::App& parent);
void AddVersionCommand(CLI::App& parent);
void AddViewCommand(CLI::App& parent);
void AddWatchCommand(CLI::App& parent);

// Subcommands of `sessions`, in sessions_step.cc.
void AddSessionsStepCommand(CLI::App& parent);
void AddSessionsQueryCommand(CLI::App& parent);
void AddSessionsQueueCommand(CLI::App& parent);

}  // namespace posewire::cli
