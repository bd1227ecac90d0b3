#include "tests/core/reference/naive_graph.h"

namespace posewire::naive {

void Node::Restart() {
  for (Clock& clock : clocks) clock.Restart();
  stack = {};
  inertia.reset();
  ran = has_chosen = false;
  last_pose = {};
}

Graph::Graph(const v1::Rig& rig, const v1::Graph& message)
    : rig_(rig), message_(message), extents_(rig.bones_size()) {
  for (const v1::Clip& clip : rig.clips())
    clips_.try_emplace(clip.name(), rig, message, clip.name());
  for (const v1::ClipNotes& notes : message.clips()) {
    clips_.try_emplace(notes.name(), rig, message, notes.name());
  }
  AddNodes(message.nodes(), nullptr);
  for (Node& consumer : nodes_) {
    for (const std::string& id : InputIds(*consumer.message)) {
      consumer.children.push_back(&node(id));
      std::vector<Node*>& consumers = node(id).consumers;
      if (consumers.empty() || consumers.back() != &consumer) consumers.push_back(&consumer);
    }
    AddClocks(consumer);
    consumer.Restart();
  }
  MeasureExtents();
}

// Returns them, with those that their states hold.
std::set<Node*> Graph::AddNodes(const google::protobuf::RepeatedPtrField<v1::Node>& list,
                                Node* machine) {
  std::set<Node*> added;
  for (const v1::Node& message : list) {
    Node& node = nodes_.emplace_back();
    node.message = &message;
    node.machine = machine;
    by_id_[message.id()] = &node;
    added.insert(&node);
    for (const auto& state : message.state_machine().states()) {
      node.states.push_back(AddNodes(state.nodes(), &node));
      added.insert(node.states.back().begin(), node.states.back().end());
    }
  }
  return added;
}

void Graph::AddClocks(Node& node) const {
  if (node.message->has_clip()) {
    const v1::ClipNode& player = node.message->clip();
    node.clocks.push_back({&clip(player.name()),
                           player.has_loop() ? player.loop() : !player.has_time(),
                           FromSeconds(player.start_time())});
    node.sync_group = player.sync_group();
  }
  for (const auto& choice : node.message->random().choices()) {
    node.clocks.push_back({.clip = &clip(choice.clip()), .rate = 1});
  }
  if (node.message->has_blend_space()) {
    const v1::BlendSpaceNode& space = node.message->blend_space();
    for (const auto& sample : space.samples()) node.clocks.push_back({&clip(sample.clip())});
    node.sync_group = space.sync_group().empty() ? "of " + node.message->id() : space.sync_group();
  }
}

// Over the rest pose and the whole clips that the graph plays. Cubic keys peak between frames.
void Graph::MeasureExtents() {
  const auto include = [&](const Pose& pose) {
    for (size_t i = 0; i < pose.size(); ++i) extents_[i].Include(pose[i].local);
  };
  include(RestPose(rig_));
  std::set<const Clip*> played;
  for (const v1::Montage& montage : message_.montages()) played.insert(&clip(montage.clip()));
  for (const Node& node : nodes_) {
    for (const Clock& clock : node.clocks) played.insert(clock.clip);
  }
  for (const Clip* clip : played) {
    if (clip->notes().has_additive()) continue;
    for (Time time = 0; time <= clip->length(); time += kSecond / 60) include(clip->At(time));
  }
}

std::vector<std::string> Graph::InputIds(const v1::Node& node) const {
  if (node.has_blend()) return {node.blend().a(), node.blend().b()};
  if (node.has_slot()) return {node.slot().source()};
  if (node.has_additive()) return {node.additive().source(), node.additive().layer()};
  if (node.has_aim_offset()) return {node.aim_offset().source()};
  if (node.has_save_cached_pose()) return {node.save_cached_pose().input()};
  if (node.has_gradual_scale_joints()) return {node.gradual_scale_joints().input()};
  if (node.has_two_bone_ik()) return {node.two_bone_ik().input()};
  if (node.has_look_at()) return {node.look_at().input()};
  if (node.has_transform_bone()) return {node.transform_bone().input()};
  if (node.has_foot_placement()) return {node.foot_placement().input()};
  if (node.has_orientation_warping()) return {node.orientation_warping().input()};
  if (node.has_stride_warping()) return {node.stride_warping().input()};
  std::vector<std::string> ids(node.select().inputs().begin(), node.select().inputs().end());
  for (const auto& state : node.state_machine().states()) ids.push_back(state.output());
  if (node.has_multi_blend_per_bone()) ids.push_back(node.multi_blend_per_bone().source());
  for (const auto& mask : node.multi_blend_per_bone().masks()) ids.push_back(mask.input());
  for (const Node& other : nodes_) {
    if (node.has_use_cached_pose() &&
        other.message->save_cached_pose().name() == node.use_cached_pose().name()) {
      ids.push_back(other.message->id());
    }
  }
  return ids;
}

}  // namespace posewire::naive
