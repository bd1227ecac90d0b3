#include "core/messages/session/inspection.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/base/messages.h"
#include "core/base/names.h"

namespace posewire {
namespace {

std::string OpText(const CompiledGraph& graph, const Op& op) {
  std::string subject;
  std::string time;
  if (op.form().subject == OpSubject::kClip) {
    subject = graph.clip_names[op.subject()];
    time = NumberText(ToSeconds(SampleTime(op, graph.poses.clips[op.subject()])));
  }
  if (op.form().subject == OpSubject::kMask) subject = graph.mask_names[op.subject()];
  if (op.form().subject == OpSubject::kControl) subject = graph.control_names[op.subject()];
  if (op.form().subject == OpSubject::kHitbox) subject = graph.hitbox_names[op.subject()];
  return absl::StrReplaceAll(op.form().text, {{"$arguments", NumberText(op.argument(0)) + ", " +
                                                                 NumberText(op.argument(1))},
                                              {"$a", absl::StrCat("#", op.a())},
                                              {"$b", absl::StrCat("#", op.b())},
                                              {"$subject", Quoted(subject)},
                                              {"$weight", NumberText(op.weight())},
                                              {"$time", time}});
}

// `Message` is a child in an outline or in an inspection.
template <typename Message>
void NameChild(const CompiledGraph& graph, const Child& child, Message& out) {
  out.set_label(child.label);
  if (child.node != kNone) out.set_node(graph.node_ids[child.node]);
  if (child.player != kNone) out.set_clip(graph.clip_names[graph.players[child.player].clip]);
}

void AddValue(const std::string& name, const std::string& text, v1::Inspection& inspection) {
  v1::Inspection::Detail& detail = *inspection.add_values();
  detail.set_name(name);
  detail.set_value(text);
}

std::string ValueText(const Character& character, uint32_t index, bool is_vector) {
  return is_vector ? VectorText(character.Get(Field<Vec3>{index}))
                   : NumberText(character.values[index]);
}

void DescribeValues(const Character& character, v1::Inspection& inspection) {
  const CompiledGraph& graph = *character.graph;
  for (int i = 0; i < graph.parameter_names.size(); ++i) {
    const Parameter& parameter = graph.parameters[i];
    const bool is_vector = parameter.type == ParameterType::kVector;
    std::string text = ValueText(character, parameter.value, is_vector);
    if (const std::string target = ValueText(character, parameter.target, is_vector);
        target != text) {
      text += " toward " + target;
    }
    if (parameter.type == ParameterType::kBool || parameter.type == ParameterType::kTrigger) {
      text = character.values[parameter.value] != 0 ? "true" : "false";
    }
    AddValue(graph.parameter_names[i], text, inspection);
  }
  for (int i = 0; i < graph.variable_names.size(); ++i) {
    const Variable& variable = graph.variables[i];
    AddValue(graph.variable_names[i],
             ValueText(character, variable.value, variable.expression.type() == ValueType::kVector),
             inspection);
  }
  for (int i = 0; i < graph.warp_target_names.size(); ++i) {
    const WarpTarget& target = graph.warp_targets[i];
    if (!target.IsSet(character)) continue;
    v1::Inspection::WarpTarget& out = *inspection.add_warp_targets();
    out.set_name(graph.warp_target_names[i]);
    if (character.Get(target.has_position))
      Write(character.Get(target.position), out.mutable_position());
    if (character.Get(target.has_rotation))
      Write(character.Get(target.rotation), out.mutable_rotation());
  }
}

void DescribeMontage(const CompiledGraph& graph, const PlayingMontage& playing,
                     v1::Inspection::Montage& out) {
  const Montage& montage = graph.montages[playing.montage];
  out.set_name(montage.name);
  out.set_slot(graph.node_ids[montage.slot]);
  out.set_time(ToSeconds(playing.cursor.time));
  out.set_weight(playing.weight);
  if (montage.section_names.size() > 0) out.set_section(montage.section_names[playing.section]);
  out.set_stopped(playing.stopped);
}

void DescribePlayer(const Character& character, const ClipPlayer& player, int child,
                    Description& description) {
  description.AddToChild(child, "time", NumberText(ToSeconds(character.Get(player.time))));
  description.AddToChild(child, "length",
                         NumberText(ToSeconds(character.graph->clips[player.clip].length)));
  description.AddToChild(child, "rate", NumberText(character.Get(player.rate)));
  if (player.group != kNoGroup && character.Get(player.in_step)) {
    description.AddToChild(child, "sync", character.Get(player.leads) ? "leads" : "follows");
  }
}

void DescribeNode(const Character& character, int index, v1::Inspection::Node& out) {
  const CompiledGraph& graph = *character.graph;
  const GraphNode& node = graph.nodes[index];
  out.set_id(node.id);
  out.set_kind(node.kind);
  out.set_weight(character.Get(node.weight));
  Description description;
  for (int i = 0; i < static_cast<int>(node.children.size()); ++i) {
    v1::Inspection::Child& child = *out.add_children();
    NameChild(graph, node.children[i], child);
    child.set_weight(character.Get(node.ChildWeight(i)));
    if (const int player = node.children[i].player; player != kNone) {
      const ClipPlayer& main = graph.MainVariant(character, player);
      child.set_clip(graph.clip_names[main.clip]);
      DescribePlayer(character, main, i, description);
    }
  }
  node.behaviour->Describe(character, description);
  for (const auto& [child, name, value] : description.details) {
    v1::Inspection::Detail& detail =
        child == kNone ? *out.add_details() : *out.mutable_children(child)->add_details();
    detail.set_name(name);
    detail.set_value(value);
  }
}

}  // namespace

v1::GraphOutline OutlineOf(const CompiledGraph& graph) {
  v1::GraphOutline outline;
  outline.set_output(graph.node_ids[graph.output]);
  for (int index = 0; index < graph.node_ids.size(); ++index) {
    const GraphNode& node = graph.nodes[index];
    const NodeOutline& place = graph.outlines[index];
    v1::GraphOutline::Node& out = *outline.add_nodes();
    out.set_id(node.id);
    out.set_kind(node.kind);
    out.set_machine(place.machine);
    out.set_state(place.state);
    out.set_pruned(place.pruned);
    for (const Child& child : node.children) NameChild(graph, child, *out.add_children());
    for (const auto& [from, to, when] : place.transitions) {
      v1::GraphOutline::Transition& transition = *out.add_transitions();
      transition.set_from(from);
      transition.set_to(to);
      transition.set_when(when);
    }
  }
  return outline;
}

v1::Inspection InspectCharacter(const Character& character, const Frame& frame) {
  const CompiledGraph& graph = *character.graph;
  v1::Inspection inspection;
  inspection.set_character(character.id);
  inspection.set_tick(frame.tick);
  inspection.set_graph(graph.id());
  inspection.set_lod(graph.lod_names[character.lod]);
  inspection.set_output(graph.node_ids[graph.output]);
  DescribeValues(character, inspection);
  for (const PlayingMontage& playing : character.montages)
    DescribeMontage(graph, playing, *inspection.add_montages());
  for (int node = 0; node < graph.node_ids.size(); ++node) {
    if (!graph.outlines[node].pruned) DescribeNode(character, node, *inspection.add_nodes());
  }
  for (const Op& op : frame.RecipeOf(*frame.Find(character.id)).ops) {
    inspection.add_recipe(absl::StrCat("#", inspection.recipe_size(), " = ", OpText(graph, op)));
  }
  return inspection;
}

}  // namespace posewire
