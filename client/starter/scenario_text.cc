#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "client/render/file_schema.h"
#include "client/starter/name_words.h"
#include "client/starter/texts.h"
#include "core/base/names.h"

namespace posewire {
namespace {

// At 60 ticks a second.
constexpr int kSpawnTicks = 30;
constexpr int kGaitTicks = 60;
constexpr int kLagTicks = 12;
constexpr int kMontageTicks = 30;

std::string VectorYaml(const Vec3& v) { return Yaml(text::Json::array({v.x, v.y, v.z})); }

std::string SourcesText(const StarterSources& sources) {
  text::Json top = {{"assets", sources.assets}};

  const ImportOptions& options = sources.import;
  text::Json import = text::Json::object();
  if (options.metres_per_unit) import["unit"] = *options.metres_per_unit;
  if (options.up_axis) {
    import["up_axis"] = std::array{"x", "y", "z"}[static_cast<size_t>(*options.up_axis)];
  }
  text::Json clips = text::Json::array();
  for (const ClipCut& cut : options.clips) {
    text::Json clip = {{"name", cut.name}};
    if (!cut.source.empty()) clip["source"] = cut.source;
    if (cut.start != 0) clip["start"] = cut.start;
    if (cut.end) clip["end"] = *cut.end;
    clips.push_back(clip);
  }
  if (!options.clips.empty()) import["clips"] = clips;
  for (const std::filesystem::path& map : options.role_maps)
    import["roles"].push_back(map.string());
  for (const CaptureSpec& capture : options.captures) {
    text::Json written = {{"clip", capture.clip}};
    if (capture.loop) written["loop"] = true;
    import["captures"].push_back(written);
  }
  if (!import.empty()) top["import"] = import;
  top["graph"] = sources.graph;
  return "\n# The first asset gives the skeleton. The clips of the others are fitted to it.\n" +
         text::YamlDocument(top);
}

std::string StepHead(int first_tick, int ticks, const std::string& what) {
  return absl::Substitute("\n  # Ticks $0-$1. $2\n  - repeat: $3\n", first_tick,
                          first_tick + ticks - 1, what, ticks);
}

std::string OpeningSteps(const StarterPlan& plan) {
  const bool travels =
      std::ranges::any_of(plan.gaits, [](const Gait& gait) { return !gait.travel_bone.empty(); });
  std::string text = StepHead(1, kSpawnTicks, "A character appears, and we ask where a bone is.");
  text += absl::Substitute(R"(    commands:
      - {character: 1, spawn: {$0}}
    queries:
      - pose: {character: 1, space: world, bones: [$1]}
)",
                           travels ? "apply_root_motion: true" : "",
                           Yaml(plan.proposal.hitboxes[plan.target].bone()));
  int tick = kSpawnTicks + 1;
  for (const Gait& gait : plan.gaits) {
    absl::StrAppend(&text, StepHead(tick, kGaitTicks, "The speed of " + Quoted(gait.clip) + "."),
                    "    commands:\n      - {character: 1, set: {speed: ", Yaml(gait.speed),
                    "}}\n");
    tick += kGaitTicks;
  }
  return text;
}

std::string ShotStep(const StarterPlan& plan, const std::optional<Shot>& shot) {
  const bool travels = !plan.gaits.empty() && !plan.gaits.back().travel_bone.empty();
  const int aimed = AimedTick(plan);
  std::string text =
      StepHead(aimed + 1, kLagTicks,
               absl::StrCat(travels ? "It moves on" : "The game moves it",
                            ", and a shot arrives from a player with 200 ms of lag."));
  if (!travels) {
    absl::StrAppend(&text, "    commands:\n      - {character: 1, move: {position: ",
                    VectorYaml({0, 0, Significant(2 * plan.size, 1)}), "}}\n");
  }
  if (!shot) return text;
  const std::string target =
      plan.target_is_head ? "the head" : Quoted(plan.proposal.hitboxes[plan.target].name());
  return text + absl::Substitute(R"(    queries:
      # Against the present$0.
      - raycast: {origin: $1, direction: $2}
      # Rewound to what that player saw$3.
      - raycast: {origin: $1, direction: $2, tick: $4}
)",
                                 shot->misses_now ? ", it misses" : "", VectorYaml(shot->origin),
                                 VectorYaml(shot->direction),
                                 shot->hits_target_rewound ? ", it hits " + target : "", aimed);
}

std::string MontageStep(const StarterPlan& plan) {
  if (plan.montages.empty()) return "";
  const auto reaction = std::ranges::find_if(plan.montages, [](const std::string& clip) {
    return NameWords(clip).HasAny({"hit", "flinch", "hurt"});
  });
  return absl::StrCat(StepHead(AimedTick(plan) + kLagTicks + 1, kMontageTicks, "A montage plays."),
                      "    commands:\n      - {character: 1, play_montage: {name: ",
                      Yaml(reaction == plan.montages.end() ? plan.montages[0] : *reaction), "}}\n");
}

}  // namespace

int AimedTick(const StarterPlan& plan) {
  return kSpawnTicks + kGaitTicks * static_cast<int>(plan.gaits.size());
}

std::string ScenarioText(const StarterPlan& plan, const StarterSources& sources,
                         const std::optional<Shot>& shot) {
  return absl::StrCat(
      SchemaLine(kScenarioSchemaName),
      "# A scenario: the commands and queries that a game would send. `posewire run` plays it.\n",
      SourcesText(sources),
      "\n# A step's commands go with the first of its ticks, and its queries with the last.\n"
      "dt: 1/60\nsteps:",
      OpeningSteps(plan), ShotStep(plan, shot), shot ? MontageStep(plan) : "");
}

}  // namespace posewire
