#include "client/bench/workload.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/base/status.h"
#include "core/runtime/base/hash.h"

namespace posewire::bench {
namespace {

// Real motions, in preference to the single poses that files also hold.
std::vector<int> LastingClips(const v1::Rig& rig) {
  std::vector<int> clips;
  for (const double shortest : {0.5, 0.01}) {
    for (int i = 0; i < rig.clips_size(); ++i) {
      if (rig.clips(i).duration() >= shortest) clips.push_back(i);
    }
    if (!clips.empty()) break;
  }
  return clips;
}

// The first bone that is named like a spine, or else the one with nearest to half of all below it.
int UpperBodyBone(const v1::Rig& rig) {
  for (int bone = 0; bone < rig.bones_size(); ++bone) {
    if (absl::StrContains(absl::AsciiStrToLower(rig.bones(bone).name()), "spine")) return bone;
  }
  std::vector<int> branch_sizes(rig.bones_size(), 1);
  for (int bone = rig.bones_size() - 1; bone >= 0; --bone) {
    if (rig.bones(bone).has_parent()) branch_sizes[rig.bones(bone).parent()] += branch_sizes[bone];
  }
  const auto from_half = [&](int size) { return std::abs(2 * size - rig.bones_size()); };
  return static_cast<int>(std::ranges::min_element(branch_sizes, {}, from_half) -
                          branch_sizes.begin());
}

v1::Node& AddNode(const std::string& id, v1::Graph& graph) {
  graph.set_output(id);
  v1::Node& node = *graph.add_nodes();
  node.set_id(id);
  return node;
}

void AddPlayer(const std::string& id, const std::string& clip, const std::string& rate,
               v1::Graph& graph) {
  v1::ClipNode& player = *AddNode(id, graph).mutable_clip();
  player.set_name(clip);
  player.mutable_rate()->set_expression(rate);
}

void AddLayers(const v1::Rig& rig, Workload& workload) {
  v1::Graph& graph = workload.graph;
  v1::BlendSpaceNode& gait = *AddNode("gait", graph).mutable_blend_space();
  gait.mutable_x()->set_expression("speed");
  gait.mutable_y()->set_number(0.25);
  gait.mutable_rate()->set_expression("pace");
  for (int i = 0; i < 3; ++i) {
    // The marker's place keeps a clip that is used twice at two phases.
    const v1::Clip& source = rig.clips(workload.clips[i]);
    v1::ClipNotes& notes = *graph.add_clips();
    notes.set_name("bench gait " + std::to_string(i));
    notes.set_source(source.name());
    v1::Marker& marker = *notes.add_markers();
    marker.set_name("step");
    marker.set_time(source.duration() * i / 3);
    v1::BlendSpaceNode::Sample& sample = *gait.add_samples();
    sample.set_clip(notes.name());
    sample.set_x(i == 1 ? 1 : 0);
    sample.set_y(i == 2 ? 1 : 0);
  }

  AddPlayer("upper", rig.clips(workload.clips[3]).name(), "pace * 1.1", graph);
  v1::MultiBlendPerBoneNode& layers = *AddNode("layers", graph).mutable_multi_blend_per_bone();
  layers.set_source("gait");
  v1::MultiBlendPerBoneNode::Mask& mask = *layers.add_masks();
  mask.set_input("upper");
  mask.add_branches()->set_bone(rig.bones(workload.mask_bone).name());
  mask.mutable_weight()->set_number(kMaskWeight);

  v1::ClipNotes& difference = *graph.add_clips();
  difference.set_name("bench additive");
  difference.set_source(rig.clips(workload.clips[4]).name());
  difference.mutable_additive();
  AddPlayer("extra", difference.name(), "pace * 0.9", graph);
  v1::AdditiveNode& sum = *AddNode("sum", graph).mutable_additive();
  sum.set_source("layers");
  sum.set_layer("extra");
  sum.mutable_weight()->set_number(kAdditiveWeight);
}

// Puts the whole graph in a state that it leaves for itself at every step.
void WrapInInertialMachine(v1::Graph& graph) {
  v1::StateMachineNode machine;
  v1::StateMachineNode::State& state = *machine.add_states();
  state.set_name("only");
  state.set_output(graph.output());
  state.mutable_nodes()->Swap(graph.mutable_nodes());
  v1::StateMachineNode::Transition& again = *machine.add_transitions();
  again.add_from("only");
  again.set_to("only");
  again.set_duration(0.2);
  again.set_restart(false);
  again.set_inertial(true);
  *AddNode("machine", graph).mutable_state_machine() = machine;
}

void AddSet(uint64_t character, const std::string& name, double number, v1::StepRequest& request) {
  v1::Command& command = *request.add_commands();
  command.set_character(character);
  v1::ParameterValue& value = *command.mutable_set()->add_parameters();
  value.set_name(name);
  value.set_number(number);
}

}  // namespace

double Scatter(uint64_t a, uint64_t b) {
  return static_cast<double>(HashInteger(a, b) >> 11) * 0x1p-53;
}

absl::StatusOr<Workload> MakeWorkload(const v1::Rig& rig, WorkloadKind kind) {
  const std::vector<int> clips = LastingClips(rig);
  if (clips.empty()) return InvalidField("", "a benchmark needs a clip that lasts at least 0.01 s");
  Workload workload{.kind = kind, .mask_bone = UpperBodyBone(rig)};
  for (size_t i = 0; i < workload.clips.size(); ++i) workload.clips[i] = clips[i % clips.size()];
  for (const char* name : {"pace", "speed"}) {
    v1::Parameter& parameter = *workload.graph.add_parameters();
    parameter.set_name(name);
    parameter.set_float_(0.4);
  }
  if (kind == WorkloadKind::kClip) {
    AddPlayer("clip", rig.clips(clips[0]).name(), "pace", workload.graph);
  } else {
    AddLayers(rig, workload);
  }
  if (kind == WorkloadKind::kInertial) WrapInInertialMachine(workload.graph);
  return workload;
}

v1::StepRequest Workload::Opening(int characters) {
  v1::StepRequest request;
  request.set_dt(60);
  for (int id = 1; id <= characters; ++id) {
    v1::Command& spawn = *request.add_commands();
    spawn.set_character(id);
    spawn.mutable_spawn();
    AddSet(id, "pace", 0.75 + 0.5 * Scatter(id, 0), request);
  }
  return request;
}

v1::StepRequest Workload::Tick(int characters) const {
  v1::StepRequest request;
  request.set_dt(kTickSeconds);
  // Inside the blend space's triangle, so that all three clips have weight.
  for (int id = 1; id <= characters; ++id)
    AddSet(id, "speed", 0.1 + 0.55 * Scatter(id, 1), request);
  if (kind != WorkloadKind::kUpdate) request.add_queries()->mutable_packed_poses();
  return request;
}

void Workload::Vary(uint64_t next_tick, uint64_t oldest_tick, v1::StepRequest& tick) const {
  if (kind != WorkloadKind::kRewind) return;
  // The step will drop the oldest tick, and tick 0 has no characters.
  const uint64_t first = std::min(oldest_tick + 1, next_tick);
  const uint64_t past =
      first + HashInteger(next_tick, 2) % std::max<uint64_t>(next_tick - first, 1);
  tick.mutable_queries(0)->mutable_packed_poses()->set_tick(static_cast<double>(past));
}

}  // namespace posewire::bench
