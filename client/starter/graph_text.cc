#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "client/render/file_schema.h"
#include "client/render/table.h"
#include "client/starter/texts.h"
#include "client/text/print.h"
#include "core/base/names.h"

namespace posewire {
namespace {

// A body outside these sizes, in metres, is more likely in another unit.
constexpr double kSmallestBody = 0.05;
constexpr double kLargestBody = 8;

std::string Comment(const std::string& text, const std::string& indent = "") {
  const std::string wrapped = Wrap(text, kLineWidth - indent.size() - 2);
  return indent + "# " + absl::StrReplaceAll(wrapped, {{"\n", "\n" + indent + "# "}}) + "\n";
}

std::string ParametersText(const StarterPlan& plan) {
  const std::string heading = "\n# What the game sets. The values are the defaults.\nparameters:\n";
  if (plan.gaits.empty()) return heading + "  - {name: rate, float: 1} # 2 plays twice as fast.\n";
  return heading + "  - {name: speed, float: 0, smoothing: {half_life: 0.1}} # Metres a second.\n";
}

std::string GaitRemarks(const Gait& gait) {
  std::string remarks;
  if (!gait.travel_bone.empty()) {
    remarks = "It travels at $0 m/s. That is taken out of the pose, and reported at each step.";
  } else if (gait.measured) {
    remarks = "It stays on the spot, and its feet slide back at about $0 m/s.";
  } else {
    remarks = "It stays on the spot, and its speed could not be measured: $0 m/s is a guess.";
  }
  if (!gait.seamless) {
    remarks += " It does not end as it starts, so cut one cycle from it with `start` and `end`.";
  }
  return absl::Substitute(remarks, gait.speed);
}

std::string GaitNotes(const Gait& gait) {
  std::string text = Comment(GaitRemarks(gait), "  ") + "  - name: " + Yaml(gait.clip) + "\n";
  if (!gait.travel_bone.empty()) {
    absl::StrAppend(&text, "    root_motion: {bone: ", Yaml(gait.travel_bone), ", turn: false}\n");
  }
  if (gait.footfalls.empty()) {
    return text + "    # markers: [{name: left, time: 0}, {name: right, time: 0.5}]\n";
  }
  text::Json markers = text::Json::array();
  text::Json notifies = text::Json::array();
  for (const Footfall& footfall : gait.footfalls) {
    const double time = std::round(footfall.seconds * 1000) / 1000;
    markers.push_back(text::Json{{"name", footfall.left ? "left" : "right"}, {"time", time}});
    notifies.push_back({{"name", "footstep"}, {"time", time}});
  }
  return text + "    markers: " + Yaml(markers) + "\n    notifies: " + Yaml(notifies) + "\n";
}

std::string ClipsText(const StarterPlan& plan) {
  std::string text =
      "\n" + Comment(plan.gaits.empty() ? "What the graph adds to clips, such as events."
                                        : "What the graph adds to clips. Markers stand where the "
                                          "feet land, and keep gaits in step while they blend; "
                                          "notifies come to the game as events.");
  const bool none = plan.gaits.empty() && plan.captures.empty();
  text += none ? "# clips:\n" : "clips:\n";
  for (const Gait& gait : plan.gaits) text += GaitNotes(gait);
  if (!plan.captures.empty())
    text += "  # These takes move the character, and not just its pose.\n";
  for (const std::string& clip : plan.captures) {
    text +=
        absl::Substitute("  - {name: $0, root_motion: {bone: $1}}\n", Yaml(clip), Yaml(plan.root));
  }
  const std::string margin = none ? "#   " : "  # ";
  return absl::StrCat(text, margin, "- {name: punch, source: long_take, start: 1.2, end: 1.9,\n",
                      margin, "   notifies: [{name: damage, time: 0.3, duration: 0.2}]}\n");
}

std::string MontagesText(const StarterPlan& plan) {
  constexpr const char* kMontage =
      "- {name: $0, slot: action, clip: $0, blend_in: 0.1, blend_out: 0.2}\n";
  std::string text = "\n# Clips that the game plays by command, over whatever else is showing.\n";
  if (plan.montages.empty()) {
    text += "# montages:\n#   " + absl::Substitute(kMontage, "attack");
  } else {
    text += "montages:\n";
  }
  for (const std::string& clip : plan.montages)
    text += "  " + absl::Substitute(kMontage, Yaml(clip));
  if (plan.unused.empty()) return text;
  std::string unused = "Not played yet:";
  for (const std::string& clip : plan.unused) unused += " " + Quoted(clip);
  return text + Comment(unused);
}

std::string GaitNodes(const StarterPlan& plan) {
  const std::string slowest = Yaml(plan.gaits[0].speed);
  std::string text =
      "  # Each clip stands at its own speed, so that the feet cover the ground asked for.\n"
      "  - id: gait\n    blend_space:\n      x: speed\n";
  if (plan.idle.empty()) {
    absl::StrAppend(&text, "      # There is no idle clip, so it slows to a halt instead.\n",
                    "      rate: \"clamp(speed / ", slowest, ", 0, 1)\"\n");
  }
  text += "      samples:\n";
  for (const Gait& gait : plan.gaits) {
    text += absl::Substitute("        - {clip: $0, x: $1}\n", Yaml(gait.clip), Yaml(gait.speed));
  }
  if (plan.idle.empty()) return text;
  return text + absl::Substitute(
                    "  - {id: idle, clip: {name: $0}}\n"
                    "  - {id: move, blend: {a: idle, b: gait, weight: \"speed / $1\"}}\n",
                    Yaml(plan.idle), slowest);
}

std::string NodesText(const StarterPlan& plan) {
  std::string text = "\n# Poses flow from node to node, and `output` is the character's.\nnodes:\n";
  std::string last = "base";
  if (plan.gaits.empty()) {
    if (!plan.has_clips) {
      text += "  # The rig has no clips yet. Add their files to the scenario's `assets`.\n";
    }
    absl::StrAppend(&text, "  - {id: base, clip: {name: ", Yaml(plan.idle), ", rate: rate}}\n");
  } else {
    text += GaitNodes(plan);
    last = plan.idle.empty() ? "gait" : "move";
  }
  return absl::StrCat(text, "  # Montages show here.\n  - {id: action, slot: {source: ", last,
                      "}}\noutput: action\n");
}

std::string HitboxesText(const StarterPlan& plan) {
  std::string remarks = "What rays and sweeps can hit, in each bone's own space. ";
  remarks += plan.proposal.fitted_to_mesh
                 ? "They are fitted to the mesh: delete those of hair and capes."
                 : "There is no mesh to fit them to, so each thickness is a guess.";
  if (plan.size < kSmallestBody || plan.size > kLargestBody) {
    absl::StrAppend(&remarks, " The body is ", Significant(plan.size, 2),
                    " m across; if that is wrong, run `posewire init` again with --unit.");
  }
  v1::Graph fragment;
  fragment.mutable_hitboxes()->Add(plan.proposal.hitboxes.begin(), plan.proposal.hitboxes.end());
  return "\n" + Comment(remarks) + text::ToYaml(fragment);
}

}  // namespace

std::string GraphText(const StarterPlan& plan) {
  return absl::StrCat(SchemaLine(kGraphSchemaName),
                      "# An animation graph to start from. `posewire nodes` lists the kinds of "
                      "node that you can add.\n",
                      ParametersText(plan), ClipsText(plan), MontagesText(plan), NodesText(plan),
                      HitboxesText(plan));
}

}  // namespace posewire
