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

v1::WatchRequest WatchRequestOf(const Arguments& arguments) {
  v1::WatchRequest request;
  request.set_session(arguments.Text("SESSION"));
  for (const uint64_t character : arguments.Wholes("--character"))
    request.add_characters(character);
  for (const std::string& bone : arguments.Texts("--bone")) request.add_bones(bone);
  request.set_lod(arguments.Text("--lod"));
  request.set_rate(arguments.Number("--rate").value_or(0));
  if (arguments.Has("--space")) {
    request.set_space(static_cast<v1::Space>(
        *text::ParseEnum(arguments.Text("--space"), *v1::Space_descriptor())));
  }
  request.set_encoding(arguments.Has("--exact") ? v1::ENCODING_FLOATS : v1::ENCODING_QUANTIZED);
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

absl::Status RunWatch(const Arguments& arguments) {
  const std::unique_ptr<Client> client = OpenServer(arguments);
  const std::unique_ptr<WatchStream> stream = client->Watch(WatchRequestOf(arguments));
  std::map<std::string, v1::PoseLayout> layouts;
  v1::WatchResponse update;
  for (uint64_t shown = 0; shown != arguments.Whole("--count"); ++shown) {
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
    if (arguments.json()) {
      PrintUpdateJson(update, poses);
    } else {
      PrintUpdate(update, poses, arguments.Has("--bone") || arguments.Has("--lod"));
    }
    POSEWIRE_RETURN_IF_ERROR(FlushOutput());
  }
  return absl::OkStatus();
}

}  // namespace

Command WatchCommand() {
  return {.name = "watch",
          .summary = "Follow a server's session as it runs",
          .details =
              "It shows events and where each character stands, or the bones chosen, until the "
              "session is deleted or you interrupt it. Watching never slows the session.",
          .flags = {SessionArgument(),
                    {"--character", "ID", "Only this character. Repeat it for more",
                     Flag::Count::kAny, Flag::Type::kWhole},
                    {"--bone", "NAME", "Show this bone. Repeat it for more", Flag::Count::kAny},
                    {"--lod", "NAME", "Show the bones that this LOD keeps; `full` for all"},
                    {.name = "--space",
                     .value = "world|model|local",
                     .help = "Default: world",
                     .choices = {"world", "model", "local"}},
                    {"--rate", "HZ", "The most updates a second. Default: every tick",
                     Flag::Count::kAtMostOne, Flag::Type::kNumber},
                    {"--count", "COUNT", "Stop after this many updates", Flag::Count::kAtMostOne,
                     Flag::Type::kWhole},
                    {"--exact", "", "Ask for floats, not poses quantized to 1 mm and 0.1 degrees"},
                    ServerFlag(),
                    JsonFlag()},
          .examples = {"watch lobby --rate 2",
                       "watch lobby --character 1 --bone head --count 10 --json"},
          .run = RunWatch};
}

}  // namespace posewire::cli
