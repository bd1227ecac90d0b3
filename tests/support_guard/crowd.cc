#include "tests/support_guard/crowd.h"

#include <fstream>
#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "server/limits/machine.h"
#include "tests/support_engine/requests.h"

namespace posewire::test {

v1::Rig GiantRig(int bones, int seconds) {
  v1::Rig rig = Yaml(absl::Substitute(
      "{bones: {name: b0}, clips: {name: sway, duration: $0, tracks: {property: position}}}",
      seconds));
  v1::Clip& clip = *rig.mutable_clips(0);
  v1::Keys& keys = *clip.mutable_tracks(0)->mutable_keys();
  for (int key = 0; key <= 30 * seconds; ++key) {
    keys.add_times(static_cast<float>(key) / 30);
    for (const float value : {0.01F * static_cast<float>(key % 7), 0.0F, 0.0F}) {
      keys.add_values(value);
    }
  }
  const v1::Clip motion = Yaml(absl::Substitute(
      "tracks: [{property: position, keys: {times: [0, $0], values: [0, 0.1, 0, 0.01, 0.1, 0]}},"
      " {property: scale, keys: {times: [0, $0], values: [1, 1, 1, 1.01, 1.01, 1.01]}}]",
      seconds));
  for (int index = 1; index < bones; ++index) {
    v1::Bone& bone = *rig.add_bones();
    bone.set_name(absl::StrCat("b", index));
    bone.set_parent(index % 10 == 1 ? 0 : index - 1);
    for (v1::Track track : motion.tracks()) {
      track.set_bone(index);
      *clip.add_tracks() = track;
    }
  }
  return rig;
}

v1::Graph GiantGraph(bool inertial) {
  std::string text = inertial ? R"(
nodes:
  - id: out
    state_machine:
      states:
        - {name: a, nodes: {id: in_a, clip: {name: sway}}, output: in_a}
        - {name: b, nodes: {id: in_b, clip: {name: sway}}, output: in_b}
      transitions:
        - {from: a, to: b, when: "true", duration: 0.5, inertial: true}
        - {from: b, to: a, when: "true", duration: 0.5, inertial: true})"
                              : "nodes: {id: out, clip: {name: sway}}";
  text += "\noutput: out\nhitboxes:\n";
  for (int index = 0; index < 15; ++index) {
    absl::SubstituteAndAppend(
        &text, "  - {name: box$0, bone: b$0, sphere: {radius: 0.25}, tags: body}\n", index);
  }
  return Yaml(text);
}

absl::Status UploadGiant(Client& client, const v1::Rig& rig, const v1::Graph& graph) {
  v1::CreateRigRequest rig_request = Yaml("{name: giant}");
  *rig_request.mutable_rig() = rig;
  POSEWIRE_RETURN_IF_ERROR(client.UploadRig(rig_request, nullptr).status());
  v1::CreateGraphRequest graph_request = Yaml("{name: giant, rig: giant}");
  *graph_request.mutable_graph() = graph;
  return client.UploadGraph(graph_request).status();
}

v1::StepRequest StepOfEach(const std::string& session, const v1::Command& command, int first,
                           int last) {
  v1::StepRequest request;
  request.set_session(session);
  request.set_dt(1.0 / 60);
  for (int id = first; id <= last; ++id) {
    (*request.add_commands() = command).set_character(id);
  }
  return request;
}

absl::Status StepOnce(Client& client, const v1::StepRequest& request) {
  v1::StepResponse reply;
  return client.Step(request, &reply);
}

std::vector<std::string> FlagsForMemory(uint64_t bytes) {
  Limits limits{.memory_bytes = 0,
                .session_memory_bytes = 0,
                .working_bytes = 0,
                .connections = 0,
                .buffered_bytes = 0};
  FitLimitsToMemory(bytes, limits);
  std::vector<std::string> flags;
  for (const LimitSpec& spec : AllLimits()) {
    flags.push_back(absl::StrCat("--", std::string(spec.id.name), "=", limits.*spec.member));
  }
  return flags;
}

uint64_t PeakResidentBytes(const ServerProcess& server) {
  std::ifstream status(absl::StrCat("/proc/", server.pid(), "/status"));
  uint64_t kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:" && status >> kibibytes) return kibibytes << 10U;
  }
  throw std::runtime_error("the server has ended: " + server.Log());
}

}  // namespace posewire::test
