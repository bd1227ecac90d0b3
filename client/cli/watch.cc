#include <map>
#include <utility>

#include "absl/strings/str_join.h"
#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/cli/report.h"
#include "client/render/table.h"
#include "client/text/print.h"
#include "client/text/scalars.h"
#include "core/base/messages.h"
#include "posewire/poses.h"

namespace posewire::cli {
namespace {

using PosesByCharacter = std::map<uint64_t, v1::Pose>;

struct WatchFlags {
  std::string session;
  std::vector<uint64_t> characters;
  std::vector<std::string> bones;
  std::string lod;
  std::string space;
  std::optional<double> rate;
  std::optional<uint64_t> count;
  bool exact = false;
  bool json = false;
};

v1::WatchRequest WatchRequestOf(const WatchFlags& flags) {
  v1::WatchRequest request;
  request.set_session(flags.session);
  for (const uint64_t character : flags.characters) request.add_characters(character);
  for (const std::string& bone : flags.bones) request.add_bones(bone);
  request.set_lod(flags.lod);
  request.set_rate(flags.rate.value_or(0));
  if (!flags.space.empty()) {
    request.set_space(
        static_cast<v1::Space>(*text::ParseEnum(flags.space, *v1::Space_descriptor())));
  }
  request.set_encoding(flags.exact ? v1::ENCODING_FLOATS : v1::ENCODING_QUANTIZED);
  return request;
}

absl::Status Unpack(const v1::PoseBatch& batch, const v1::PoseLayout& layout,
                    PosesByCharacter* poses) {
  std::vector<BoneTransform> decoded;
  POSEWIRE_RETURN_IF_ERROR(DecodeTransforms(batch, &decoded));
  if (std::cmp_not_equal(batch.bone_count(), layout.bones_size())) {
    return absl::DataLossError("the server sent poses that do not match their layout");
  }
  const bool has_own_scale =
      batch.encoding() == v1::ENCODING_FLOATS && batch.space() == v1::SPACE_LOCAL;
  const auto vector = [](const std::array<float, 3>& v) { return Vec3{v[0], v[1], v[2]}; };
  auto next = decoded.begin();
  for (const uint64_t character : batch.characters()) {
    for (const v1::BoneInfo& info : layout.bones()) {
      const BoneTransform& transform = *next++;
      const auto [x, y, z, w] = transform.rotation;
      v1::NamedTransform& bone = *(*poses)[character].add_bones();
      bone.set_name(info.name());
      Write(vector(transform.position), bone.mutable_position());
      Write(Quat{x, y, z, w}, bone.mutable_rotation());
      Write(vector(transform.scale), bone.mutable_scale());
      if (has_own_scale) Write(vector(transform.own_scale), bone.mutable_own_scale());
    }
  }
  return absl::OkStatus();
}

void PrintUpdateJson(v1::WatchResponse update, const PosesByCharacter& poses) {
  update.clear_poses();
  text::Json characters = text::Json::array();
  for (const auto& [character, pose] : poses) {
    characters.push_back(text::Json{{"character", character}, {"pose", text::ToJson(pose)}});
  }
  text::Json json = text::ToJson(update);
  json["poses"] = std::move(characters);
  PrintJson(json);
}

// With no bones chosen, a character is its first bone's position.
void PrintUpdate(const v1::WatchResponse& update, const PosesByCharacter& poses, bool all_bones) {
  PrintLine("tick " + std::to_string(update.tick()) + "  " + Fixed(update.seconds(), 3) + " s");
  if (update.resumed()) PrintLine("  resumed after a break, whose events are missing");
  if (update.has_rewound_to())
    PrintLine("  rewound to tick " + std::to_string(update.rewound_to()));
  if (!update.entered().empty()) PrintLine("  entered: " + absl::StrJoin(update.entered(), ", "));
  if (!update.left().empty()) PrintLine("  left: " + absl::StrJoin(update.left(), ", "));
  if (update.missed_events() > 0) PrintLine("  missed " + Counted(update.missed_events(), "event"));
  for (const v1::WatchedStep& step : update.steps()) {
    const std::string when = "  at tick " + std::to_string(step.tick()) + ", ";
    for (const v1::Event& event : step.events()) PrintLine(when + EventText(event));
    for (const v1::FailedCommand& failed : step.failed_commands()) {
      PrintLine(when + "a command had no effect: " + failed.error().message());
    }
  }
  for (const auto& [character, pose] : poses) {
    Print("  character " + std::to_string(character));
    Print(all_bones ? "\n" + TransformTable(pose.bones(), "BONE", 4)
                    : " at " + VectorText(pose.bones(0).position()) + "\n");
  }
}

absl::Status RunWatch(const WatchFlags& flags, Client& client) {
  const std::unique_ptr<WatchStream> stream = client.Watch(WatchRequestOf(flags));
  std::map<std::string, v1::PoseLayout> layouts;
  v1::WatchResponse update;
  for (uint64_t shown = 0; shown != flags.count; ++shown) {
    POSEWIRE_ASSIGN_OR_RETURN(const bool more, stream->Next(&update));
    if (!more) {
      Tell("The session has ended.");
      break;
    }
    for (const v1::PoseLayout& layout : update.layouts()) layouts[layout.graph()] = layout;
    PosesByCharacter poses;
    for (const v1::PoseBatch& batch : update.poses()) {
      POSEWIRE_RETURN_IF_ERROR(Unpack(batch, layouts[batch.graph()], &poses));
    }
    if (flags.json) {
      PrintUpdateJson(update, poses);
    } else {
      PrintUpdate(update, poses, !flags.bones.empty() || !flags.lod.empty());
    }
    POSEWIRE_RETURN_IF_ERROR(FlushOutput());
  }
  return absl::OkStatus();
}

}  // namespace

void AddWatchCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(
      parent,
      {.name = "watch",
       .summary = "Follow a server's session as it runs",
       .details = "It shows events and where each character stands, or the bones chosen, until the "
                  "session is deleted or you interrupt it. Watching never slows the session.",
       .examples = {"watch lobby --rate 2",
                    "watch lobby --character 1 --bone head --count 10 --json"}});
  const auto flags = std::make_shared<WatchFlags>();
  AddSessionArgument(command, flags->session);
  AddOption(command, "--character", "ID", flags->characters,
            "Only this character. Repeat it for more");
  AddOption(command, "--bone", "NAME", flags->bones, "Show this bone. Repeat it for more");
  AddOption(command, "--lod", "NAME", flags->lod,
            "Show the bones that this LOD keeps; `full` for all");
  AddOption(command, "--space", "world|model|local", flags->space, "Default: world")
      ->check(OneOf({"world", "model", "local"}));
  AddOption(command, "--rate", "HZ", flags->rate, "The most updates a second. Default: every tick");
  AddOption(command, "--count", "COUNT", flags->count, "Stop after this many updates");
  AddFlag(command, "--exact", flags->exact,
          "Ask for floats, not poses quantized to 1 mm and 0.1 degrees");
  SetServerAction(command, flags, RunWatch);
}

}  // namespace posewire::cli
