// Drives a session from YAML, for tests:
//
//   Stage stage("{nodes: {id: play, clip: {name: a}}, output: play}");
//   stage.Step(0.25, "{set: {speed: 2}}, {play_montage: {name: hit}}");
//   EXPECT_THAT(stage.Time("a"), IsAbout(0.25));
//
// A call that returns no status throws if it is refused, which fails the test with the reason.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/compiler/rig/rig.h"
#include "core/messages/session/message_session.h"
#include "core/runtime/math/transform.h"
#include "gmock/gmock.h"
#include "posewire/v1/graph.pb.h"
#include "tests/support/near.h"
#include "tests/support/test_rig.h"

namespace posewire::test {

using Strings = std::vector<std::string>;

// Fills an empty message from YAML.
void ParseYaml(const std::string& yaml, google::protobuf::Message* message);

template <typename Message>
Message FromYaml(const std::string& yaml) {
  Message message;
  ParseYaml(yaml, &message);
  return message;
}

// Replaces $0, $1 and so on in a template.
std::string Fill(std::string text, const Strings& parts);

absl::StatusOr<GraphHandle> CompileYaml(const std::string& graph, const v1::Rig& rig = TestRig());

// Every problem of a graph, as "field: message" lines; empty if it compiles.
std::string CompileErrors(const std::string& graph, const v1::Rig& rig = TestRig());

Transform ToTransform(const v1::NamedTransform& bone);

// Switches the process to an instruction set for as long as this lives.
class ScopedSimd {
 public:
  explicit ScopedSimd(const std::string& name);
  ~ScopedSimd();

 private:
  std::string previous_;
};

class Stage {
 public:
  // `options` is a SessionOptions. The graph's id is "main".
  explicit Stage(const std::string& graph, const v1::Rig& rig = TestRig(),
                 const std::string& options = "{}");

  // Compiles another graph on the same rig, for `spawn` and `swap_graph` to name.
  void AddGraph(const std::string& id, const std::string& graph);

  // `commands` are the items of a YAML list, for character 1 unless they name another. The first
  // step spawns character 1 before them, unless they hold a spawn. A command error throws.
  const v1::StepResponse& Step(double dt, const std::string& commands = "");
  void Steps(int count, double dt);

  // Sends a request as it is.
  absl::StatusOr<v1::StepResponse> Send(const v1::StepRequest& request);
  absl::StatusOr<v1::StepResponse> Send(const std::string& request);

  // Answers a query, such as "{raycast: {origin: [0, 0, 0], direction: [0, 0, 1]}}".
  v1::QueryResult Ask(const v1::Query& query);
  v1::QueryResult Ask(const std::string& query);

  // A new stage with the same graphs, whose session is restored from `state`.
  absl::StatusOr<Stage> Restore(const storage::v1::SessionState& state) const;

  // A copy of this one, whose graphs have each been written to a bundle and loaded from it.
  Stage FromBundles() const;

  // A bone of character 1. `more` is further fields of the query, such as "tick: 2.5".
  Transform Local(const std::string& bone, const std::string& more = "");
  Transform Model(const std::string& bone, const std::string& more = "");
  Transform World(const std::string& bone, const std::string& more = "");
  Vec3 OwnScale(const std::string& bone);

  // The weight and time of one of TestRig's dial clips in character 1's pose. If several nodes play
  // it, the sum of their weights and the weighted mean of their times.
  double Weight(const std::string& clip);
  double Time(const std::string& clip);

  // The last step's notifies and windows, as "step", "begin swing" and "end swing".
  Strings Notifies() const;
  // All its events; the other kinds read as "state_entered idle" or "montage_finished hit".
  Strings Events() const;
  // Character 1's root motion in the last step; no motion if none was reported.
  Transform RootMotion() const;

  v1::Inspection Inspect(uint64_t character = 1) const;
  // How many operations of character 1's recipe sample the clip.
  int SampleCount(const std::string& clip) const;

  MessageSession& session() const { return *session_; }
  const std::map<std::string, GraphHandle>& graphs() const { return graphs_; }
  const v1::StepResponse& reply() const { return reply_; }

 private:
  Stage() = default;

  absl::StatusOr<GraphHandle> FindGraph(const std::string& id) const;
  v1::NamedTransform Bone(const std::string& bone, v1::Space space, const std::string& more);

  std::shared_ptr<const Rig> rig_;
  std::map<std::string, GraphHandle> graphs_;
  std::unique_ptr<MessageSession> session_;
  v1::StepResponse reply_;
};

}  // namespace posewire::test
