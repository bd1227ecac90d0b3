#include "core/compiler/graph/graph_builder.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/compiler/nodes/nodes.h"
#include "core/runtime/base/hash.h"

namespace posewire {
namespace {

// Together these keep a recipe within the operations that a PoseId can name.
constexpr size_t kMostNodes = 4096;
constexpr size_t kMostChildren = 8192;
constexpr size_t kMostControlArguments = 13 * kMostNodes;
// Each of these reads the whole recipe below it.
constexpr int kMostWarpingNodes = 64;
constexpr int kDeepestNesting = 16;

std::string KindOf(const v1::Node& message) {
  const auto* field = v1::Node::descriptor()->FindFieldByNumber(message.kind_case());
  return field == nullptr ? "" : std::string(field->name());
}

}  // namespace

void GraphBuilder::Build(const v1::Graph& message) {
  if (message.nodes().empty()) problems_.Fail("nodes", "a graph needs at least one node");
  draft_.inputs.push_back({kNone, 0, message.output(), BuildList("nodes", message.nodes(), "")});
  if (children_ > kMostChildren) {
    problems_.Fail("nodes", absl::StrCat("a graph's nodes may have at most ", kMostChildren,
                                         " inputs, states and samples in all"));
  }
}

int GraphBuilder::BuildList(const std::string& path, const NodeMessages& nodes,
                            const std::string& state) {
  const int list = lists_++;
  const Site holder = site_;
  for (int i = 0; i < nodes.size(); ++i) {
    const std::string node_path = ItemPath(path, i);
    if (children_ > kMostChildren) break;  // Build() says so.
    if (graph_.nodes.size() == kMostNodes) {
      problems_.Fail(node_path, absl::StrCat("a graph may have at most ", kMostNodes, " nodes"));
      break;
    }
    if (!problems_.Declare(node_path + ".id", "node", nodes[i].id(), graph_.node_ids)) continue;
    const std::string kind = KindOf(nodes[i]);
    graph_.nodes.push_back({.tick_when_irrelevant = nodes[i].tick_when_irrelevant(),
                            .id = nodes[i].id(),
                            .kind = kind});
    draft_.nodes.push_back({node_path, list, holder.node});
    graph_.outlines.push_back({holder.node == kNone ? "" : graph_.nodes[holder.node].id, state});
    site_ = {graph_.node_ids.size() - 1, JoinPath(node_path, kind), holder.depth + 1};
    BuildOne(nodes[i]);
  }
  site_ = holder;
  return list;
}

void GraphBuilder::BuildOne(const v1::Node& message) {
  std::unique_ptr<Node> behaviour = BuildAnyNode(message, *this);
  if (behaviour == nullptr) Fail("", "needs a kind, such as clip, blend or state_machine");
  node().SetBehaviour(std::move(behaviour));
  node().weight = AddField<double>("weight", {});
  node().first_child_weight = graph_.layout.values.size();
  for (const Child& child : node().children) AddField<double>(child.label + ".weight", {});
}

void GraphBuilder::Fail(std::string_view field, std::string_view message) {
  problems_.Fail(PathOf(field), message);
}

bool GraphBuilder::Check(const absl::Status& status, std::string_view field) {
  return problems_.Check(status, PathOf(field));
}

int GraphBuilder::MachineInScope() const {
  // A machine has states by the time that it compiles its transitions.
  const bool holds_states = graph_.nodes.size() > static_cast<size_t>(site_.node) + 1;
  return holds_states ? site_.node : draft_.nodes[site_.node].machine;
}

Expression GraphBuilder::Number(std::string_view field, const v1::Value& value,
                                std::optional<double> fallback) {
  if (value.kind_case() == v1::Value::KIND_NOT_SET && fallback)
    return Expression::Constant(*fallback);
  return symbols_.CompileNumber(PathOf(field), value, MachineInScope());
}

Expression GraphBuilder::Vector(std::string_view field, const v1::Value& value,
                                std::optional<Vec3> fallback, bool number_allowed) {
  if (value.kind_case() == v1::Value::KIND_NOT_SET && fallback)
    return Expression::Constant(*fallback);
  Expression expression = symbols_.Compile(PathOf(field), value, MachineInScope())
                              .value_or(Expression::Constant(Vec3{}));
  if (expression.type() != ValueType::kVector && !number_allowed) {
    Fail(field, "must be a vector such as [0, 1, 0], but is a number");
  }
  return expression;
}

Time GraphBuilder::Duration(std::string_view field, double seconds) {
  return problems_.Duration(PathOf(field), seconds);
}

std::optional<int> GraphBuilder::Bone(std::string_view field, const std::string& name) {
  return problems_.Find(PathOf(field), "bone", name, graph_.bone_names);
}

const Socket* GraphBuilder::FindSocket(std::string_view field, const std::string& name) {
  const std::optional<int> index =
      problems_.Find(PathOf(field), "socket", name, graph_.socket_names);
  return index ? &graph_.sockets[*index] : nullptr;
}

std::optional<int> GraphBuilder::Clip(std::string_view field, const std::string& name) {
  return clips_.Use(PathOf(field), name);
}

std::optional<StillFrame> GraphBuilder::Frame(std::string_view field, const std::string& clip,
                                              double seconds) {
  return clips_.catalog().FindFrame(PathOf(field), clip, seconds);
}

int GraphBuilder::Lod(std::string_view field, const std::string& name) {
  if (name.empty()) return graph_.lod_names.size() - 1;
  return problems_.Find(PathOf(field), "LOD", name, graph_.lod_names).value_or(0);
}

int GraphBuilder::AddChild(std::string_view field, Child child) {
  ++children_;
  node().children.push_back(std::move(child));
  draft_.nodes[site_.node].child_fields.push_back(PathOf(field));
  return static_cast<int>(node().children.size()) - 1;
}

void GraphBuilder::AddInput(std::string_view field, std::string label, const std::string& id,
                            PoseNeed need) {
  const int child = AddChild(field, {.label = std::move(label), .need = need});
  draft_.inputs.push_back({site_.node, child, id, draft_.nodes[site_.node].list});
}

void GraphBuilder::AddSharedInput(std::string_view field, const std::string& name) {
  draft_.inputs.push_back({site_.node, AddChild(field, {.label = name}), name, kNone});
}

void GraphBuilder::AddPlayer(std::string_view field, const PlayerSpec& spec) {
  const int index = players_.Add(site_.node, PathOf(field), spec, *this);
  const ClipPlayer& player = graph_.players[index];
  children_ += player.variants.size();
  node().has_players = true;
  AddChild(field, {.label = graph_.clip_names[spec.clip],
                   .player = index,
                   .rate = player.rate,
                   .has_variants = !player.variants.empty()});
}

void GraphBuilder::AddMontages(const std::string& group) {
  for (Child& child : node().children) child.only_hidden = true;
  draft_.nodes[site_.node].slot_group = GroupNumber(group, node().id, slot_groups_);
  AddChild("", {.label = "montages"});
}

Subgraph GraphBuilder::AddSubgraph(std::string_view field, const std::string& label,
                                   const NodeMessages& nodes, const std::string& output,
                                   PoseNeed need) {
  const int child = AddChild(JoinPath(field, "output"), {.label = label, .need = need});
  if (site_.depth > kDeepestNesting) {
    Fail(field, absl::StrCat("machines may nest at most ", kDeepestNesting, " deep"));
    return {};
  }
  const int first_node = graph_.node_ids.size();
  const size_t first_player = graph_.players.size();
  const int list = BuildList(PathOf(JoinPath(field, "nodes")), nodes, label);
  draft_.inputs.push_back({site_.node, child, output, list});
  const std::span players = std::span(graph_.players).subspan(first_player);
  return {{first_node, graph_.node_ids.size()},
          std::any_of(players.begin(), players.end(), [](const ClipPlayer& p) { return !p.loop; })};
}

void GraphBuilder::SharePose(std::string_view field, const std::string& name) {
  draft_.nodes[site_.node].save_name = name;
  if (problems_.Declare(PathOf(field), "saved pose", name, draft_.save_names)) {
    draft_.saves.push_back(site_.node);
  }
}

void GraphBuilder::DescribeTransition(NodeOutline::Transition transition) {
  graph_.outlines[site_.node].transitions.push_back(std::move(transition));
}

uint32_t GraphBuilder::AddValue(const std::string& name, bool is_number, const FieldSpec& spec) {
  FieldSpec signed_spec = spec;
  // A node that keeps its id and changes its kind starts fresh.
  signed_spec.signature = HashText(node().kind, spec.signature);
  const uint32_t index = graph_.layout.values.Add({node().id, name}, is_number, signed_spec);
  if (spec.restarts) node().restarted_values.push_back(index);
  return index;
}

Latch GraphBuilder::AddLatch(const std::string& name) {
  constexpr FieldSpec kSpec{.initial = -1, .least = -1, .restarts = true};
  return graph_.latches.emplace_back(
      Latch{AddField<double>(name, kSpec), AddField<double>(name + ".last", kSpec)});
}

CaptureSlot GraphBuilder::AddCapture(const std::string& name) {
  const uint32_t index =
      graph_.layout.captures.Add({node().id, name}, false, {.signature = HashText(node().kind)});
  node().restarted_captures.push_back(index);
  return {index};
}

CaptureSlot GraphBuilder::Snapshot(const std::string& name) {
  if (graph_.snapshot_names.Add(name)) {
    graph_.snapshots.push_back({graph_.layout.captures.Add({"", "snapshot." + name}, false, {})});
  }
  return graph_.snapshots[*graph_.snapshot_names.Find(name)];
}

int GraphBuilder::AddMaskFade(std::optional<MaskFade> fade) {
  node().mask_fades.push_back(fade ? static_cast<int>(graph_.mask_fades.size()) : kNone);
  if (fade) graph_.mask_fades.push_back(*std::move(fade));
  return node().mask_fades.back();
}

int GraphBuilder::AddGatedWeight(GatedWeight weight) {
  graph_.gated_weights.push_back(std::move(weight));
  return static_cast<int>(graph_.gated_weights.size()) - 1;
}

int GraphBuilder::AddMask(std::vector<double> weights, std::vector<bool> in_model_space) {
  draft_.masks.push_back({std::move(weights), std::move(in_model_space)});
  return graph_.mask_names.Intern(NextSubjectName());
}

int GraphBuilder::AddControl(const PoseControl& control, const ControlNeeds& needs) {
  if (control_arguments_ += needs.arguments; control_arguments_ > kMostControlArguments) {
    Fail("", absl::StrCat("a graph's controls may take at most ", kMostControlArguments,
                          " numbers in all"));
  }
  if (needs.velocity && ++warping_nodes_ > kMostWarpingNodes) {
    Fail("", absl::StrCat("a graph may have at most ", kMostWarpingNodes, " warping nodes"));
  }
  PoseAssets& poses = graph_.poses;
  poses.scale_kind = std::max(poses.scale_kind, needs.scale);
  poses.changes_scale |= needs.scale != ScaleKind::kNone;
  poses.has_own_scale |= needs.own_scale;
  graph_.reads_placement |= needs.placement;
  draft_.control_bones.insert(draft_.control_bones.end(), needs.bones.begin(), needs.bones.end());
  if (needs.moved_bone) draft_.moved_bones.push_back(*needs.moved_bone);
  poses.controls.push_back(&control);
  return graph_.control_names.Intern(node().id);
}

int GraphBuilder::AddModelSpaceDifference(StillFrame pose, StillFrame reference) {
  return clips_.AddModelSpaceDifference(NextSubjectName(), pose, reference);
}

void GraphBuilder::Watch(std::string_view field, WatchSpec spec, ChildWatch* watch) {
  draft_.watches.push_back({PathOf(field), std::move(spec), site_.node, watch});
}

}  // namespace posewire
