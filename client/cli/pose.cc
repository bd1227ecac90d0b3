#include <algorithm>

#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/cli/inputs.h"
#include "client/cli/report.h"
#include "client/render/table.h"
#include "client/text/print.h"
#include "client/text/scalars.h"
#include "core/base/names.h"
#include "core/runtime/math/time.h"

namespace posewire::cli {
namespace {

constexpr double kLongestStep = 60;
constexpr double kMostPoses = 1e6;
constexpr double kSameMoment = 1e-6;

struct PoseFlags {
  std::vector<std::filesystem::path> files;
  std::string clip;
  std::vector<double> times;
  std::optional<double> every;
  std::vector<std::string> bones;
  std::string space;
  ImportFlags import;
  ConnectionFlags connection;
  std::string simd;
  bool json = false;
};

// Drops the rig's other clips, which would only slow the upload.
absl::Status KeepOnlyClip(const std::string& name, v1::Rig* rig) {
  std::vector<std::string> names;
  for (const v1::Clip& clip : rig->clips()) names.push_back(clip.name());
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return InvalidField("--clip", UnknownName("clip", name, names));
  rig->mutable_clips()->SwapElements(0, static_cast<int>(found - names.begin()));
  rig->mutable_clips()->DeleteSubrange(1, rig->clips_size() - 1);
  return absl::OkStatus();
}

absl::Status CheckBoneFlags(const PoseFlags& flags, const v1::Rig& rig) {
  NameTable bones;
  std::vector<std::string> roles;
  for (const v1::Bone& bone : rig.bones()) {
    bones.Add(bone.name());
    roles.push_back(bone.role());
  }
  bones.AcceptBareBoneNames();
  bones.SetRoles(std::move(roles));
  for (const std::string& name : flags.bones) {
    if (!FindName(bones, name))
      return InvalidField("--bone", UnknownName("bone", name, bones.names()));
  }
  return absl::OkStatus();
}

// The name of a session whose characters play the rig's only clip once.
absl::StatusOr<std::string> StartClipSession(v1::Rig rig, TemporaryResources* resources) {
  v1::Graph graph;
  graph.set_output("clip");
  v1::Node& node = *graph.add_nodes();
  node.set_id("clip");
  node.mutable_clip()->set_name(rig.clips(0).name());
  node.mutable_clip()->set_loop(false);
  v1::SessionOptions options;
  options.set_history(0);

  POSEWIRE_ASSIGN_OR_RETURN(const v1::RigInfo stored,
                            resources->UploadRig(std::move(rig), ShowUploadProgress));
  POSEWIRE_ASSIGN_OR_RETURN(const v1::GraphInfo compiled,
                            resources->UploadGraph(stored.id(), graph));
  POSEWIRE_ASSIGN_OR_RETURN(const v1::SessionInfo session,
                            resources->CreateSession(compiled.id(), options, false));
  return session.name();
}

// Spawns the query's character in place of the one before, and plays it up to `time`.
absl::StatusOr<v1::Pose> PoseAt(Client& client, const std::string& session,
                                const v1::PoseQuery& query, double time) {
  v1::StepRequest request;
  request.set_session(session);
  v1::Command& spawn = *request.add_commands();
  spawn.set_character(query.character());
  spawn.mutable_spawn();
  if (query.character() > 1) {
    v1::Command& despawn = *request.add_commands();
    despawn.set_character(query.character() - 1);
    despawn.mutable_despawn();
  }
  *request.add_queries()->mutable_pose() = query;

  v1::StepResponse reply;
  do {
    request.set_dt(std::min(time, kLongestStep));
    POSEWIRE_RETURN_IF_ERROR(client.Step(request, &reply));
    request.clear_commands();
    time -= request.dt();
  } while (time > 0);
  if (reply.results(0).has_error()) return FromError(reply.results(0).error());
  return reply.results(0).pose();
}

// Those of --time, or with --every from the clip's start to its end.
absl::StatusOr<std::vector<double>> TimesAsked(const PoseFlags& flags, double duration) {
  const std::optional<double> every = flags.every;
  if (!every) return flags.times;
  if (*every <= 0) return InvalidField("--every", "must be above 0");
  if (duration / *every > kMostPoses)
    return InvalidField("--every", "would give over a million poses");
  std::vector<double> times;
  for (int i = 0; i * *every < duration - kSameMoment; ++i) {
    times.push_back(ToSeconds(FromSeconds(i * *every)));
  }
  times.push_back(duration);
  return times;
}

absl::Status RunPose(const PoseFlags& flags) {
  if (!flags.times.empty() == flags.every.has_value())
    return WrongUsage("give either --time or --every");
  POSEWIRE_ASSIGN_OR_RETURN(const std::unique_ptr<Client> client,
                            OpenEngine(flags.connection, flags.simd));
  POSEWIRE_ASSIGN_OR_RETURN(ImportedRig imported,
                            ImportAndTell(flags.files, WithImportFlags(flags.import)));
  POSEWIRE_RETURN_IF_ERROR(KeepOnlyClip(flags.clip, &imported.rig));
  POSEWIRE_RETURN_IF_ERROR(CheckBoneFlags(flags, imported.rig));
  POSEWIRE_ASSIGN_OR_RETURN(const std::vector<double> times,
                            TimesAsked(flags, imported.rig.clips(0).duration()));
  // Any time past the end shows the last pose.
  const double latest = imported.rig.clips(0).duration() + 1;
  TemporaryResources resources(client.get(), "pose");
  POSEWIRE_ASSIGN_OR_RETURN(const std::string session,
                            StartClipSession(std::move(imported.rig), &resources));

  v1::PoseQuery query;
  query.set_space(flags.space == "local" ? v1::SPACE_LOCAL : v1::SPACE_MODEL);
  for (const std::string& bone : flags.bones) query.add_bones(bone);
  for (const double time : times) {
    POSEWIRE_RETURN_IF_ERROR(KeepGoing());
    query.set_character(query.character() + 1);
    POSEWIRE_ASSIGN_OR_RETURN(const v1::Pose pose,
                              PoseAt(*client, session, query, std::clamp(time, 0.0, latest)));
    if (flags.json) {
      text::Json json = text::ToJson(pose);
      if (flags.every.has_value()) json["time"] = text::JsonNumber(time);
      PrintJson(json);
    } else {
      PrintLine(Quoted(flags.clip) + " at " + text::ShortestText(time) + " s");
      Print(TransformTable(pose.bones(), "BONE", 2));
    }
  }
  return absl::OkStatus();
}

}  // namespace

void AddPoseCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(
      parent, {.name = "pose",
               .summary = "Show where the bones are at moments of a clip",
               .details = "The clip does not loop: a time outside it gives its first or last pose.",
               .examples = {"pose hero.glb --clip walk --time 0.5",
                            "pose hero.glb --clip run --every 1/30 --bone foot_l",
                            "pose hero.glb --clip jump --time 0 --time 0.25 --bone head --json"}});
  const auto flags = std::make_shared<PoseFlags>();
  AddAssetsArgument(command, flags->files);
  AddOption(command, "--clip", "NAME", flags->clip, "The clip, as `posewire info` lists it")
      ->required();
  AddOption(command, "--time", "SECONDS", flags->times, "A moment. Repeat it for more");
  AddOption(command, "--every", "SECONDS", flags->every,
            "Instead, moments this far apart, from its start to its end");
  AddOption(command, "--bone", "NAME", flags->bones, "Only this bone. Repeat it for more");
  AddOption(command, "--space", "model|local", flags->space,
            "Relative to the character (the default), or to each bone's parent")
      ->check(OneOf({"model", "local"}));
  AddUnitAndAxisOptions(command, flags->import);
  AddImportClipOption(command, flags->import);
  AddOptionalServerOptions(command, flags->connection);
  AddSimdOption(command, flags->simd);
  AddJsonFlag(command, flags->json);
  SetAction(command, [flags] { return RunPose(*flags); });
}

}  // namespace posewire::cli
