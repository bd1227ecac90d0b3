#include "tests/fuzz/matches/trial.h"

#include <cmath>
#include <cstring>

#include "core/base/status.h"
#include "tests/fuzz/support/promises.h"
#include "tests/support/stage.h"

namespace posewire::fuzz {
namespace {

void RequireFinitePoses(const v1::PoseBatch& batch) {
  Require(batch.data().size() ==
              size_t{batch.bone_size()} * batch.bone_count() * batch.characters_size(),
          "a batch has the size that it states");
  if (batch.has_quantization()) return;
  for (size_t at = 0; at < batch.data().size(); at += sizeof(float)) {
    float number = 0;
    std::memcpy(&number, &batch.data()[at], sizeof number);
    Require(std::isfinite(number), "a packed pose is finite");
  }
}

void RequireSound(const v1::StepResponse& reply) {
  RequireFinite(reply);
  for (const v1::QueryResult& result : reply.results()) {
    if (result.has_error()) Accepted(FromError(result.error()));
    for (const v1::PoseBatch& batch : result.packed_poses().batches()) RequireFinitePoses(batch);
  }
}

// Of the present, and of `tick`. Each kind that names a character names this one.
Queries EveryQuery(uint64_t character, double tick) {
  static const auto kTemplate = test::FromYaml<v1::StepRequest>(R"(queries:
    - pose: {space: world}
    - curves: {}
    - sockets: {}
    - packed_poses: {space: local}
    - packed_poses: {space: world, encoding: quantized}
    - hitboxes: {}
    - raycast: {origin: [0, 0.1, -3], direction: [0, 0, 1]}
    - sphere_sweep: {origin: [3, 0, 0], direction: [-1, 0, 0], radius: 0.7}
    - overlap: {center: [0, 0, 0], radius: 1.5})");
  Queries queries = kTemplate.queries();
  queries[0].mutable_pose()->set_character(character);
  queries[1].mutable_curves()->set_character(character);
  queries[2].mutable_sockets()->set_character(character);
  queries[1].mutable_curves()->set_tick(tick);
  queries[4].mutable_packed_poses()->set_tick(tick);
  queries[7].mutable_sphere_sweep()->set_tick(tick);
  return queries;
}

v1::Command& AddCommand(uint64_t character, v1::StepRequest& step) {
  v1::Command& command = *step.add_commands();
  command.set_character(character);
  return command;
}

void SetEveryParameter(const v1::Graph& graph, double number, v1::SetParameters& set) {
  for (const v1::Parameter& parameter : graph.parameters()) {
    v1::ParameterValue& value = *set.add_parameters();
    value.set_name(parameter.name());
    if (parameter.has_vector()) {
      value.mutable_vector()->set_y(static_cast<float>(number));
    } else {
      value.set_number(parameter.has_float_() ? number : std::round(number));
    }
  }
}

}  // namespace

absl::StatusOr<GraphHandle> FindIn(const Graphs& graphs, const std::string& reference) {
  if (const auto found = graphs.find(reference); found != graphs.end()) return found->second;
  return Failure(Reason::kGraphNotFound, "", "no such graph");
}

bool Trial::Step(const v1::StepRequest& request) {
  const auto find = [this](const std::string& reference) { return FindIn(graphs_, reference); };
  const auto standing = [this] { return std::pair(session_->Hash(), session_->sequence()); };
  const auto before = standing();
  if (!Accepted(session_->Step(request, find, &reply_))) {
    Require(standing() == before, "a refused step changes nothing");
    return false;
  }
  RequireSound(reply_);
  if (twin_ != nullptr) {
    v1::StepResponse other;
    RequireOk(twin_->Step(request, find, &other), "a restored session takes the same steps");
    RequireSame(reply_, other, "a restored session gives the same replies");
    Require(twin_->Hash() == session_->Hash(), "a restored session keeps the same hash");
  }
  return true;
}

void Trial::MakeTwin() {
  const storage::v1::SessionState state = session_->Save();
  auto restored = MessageSession::Restore(
      state, [this](const std::string& id) { return FindIn(graphs_, id); }, kTrialLimits);
  RequireOk(restored.status(), "a saved session can be restored");
  twin_ = *std::move(restored);
  Require(twin_->Hash() == session_->Hash(), "a restored session has the same hash");
  RequireSame(state, twin_->Save(), "a restored session saves the same state");
}

void Trial::Examine() {
  const std::vector<uint64_t> characters = session_->character_ids();
  const uint64_t someone = characters.empty() ? 1 : characters.front();
  const uint64_t middle =
      session_->oldest_tick() + (session_->tick() - session_->oldest_tick()) / 2;
  const Queries queries = EveryQuery(someone, static_cast<double>(middle) + 0.25);
  v1::StepResponse answers;
  RequireOk(session_->Query(queries, answers.mutable_results()), "sound queries are answered");
  RequireSound(answers);
  if (!characters.empty()) RequireFinite(session_->Inspect(someone).value());
  if (twin_ == nullptr) return;
  v1::StepResponse other;
  RequireOk(twin_->Query(queries, other.mutable_results()), "sound queries are answered");
  RequireSame(answers, other, "a restored session gives the same answers");
}

void Trial::PlayThrough(const v1::Graph& graph) {
  v1::StepRequest step;
  const auto take = [&](double dt) {
    step.set_dt(dt);
    Require(Step(step), "a graph takes the commands that it declares");
    step.Clear();
  };
  AddCommand(1, step).mutable_spawn()->set_apply_root_motion(true);
  AddCommand(2, step).mutable_spawn()->set_local_human_player(true);
  take(0.05);
  SetEveryParameter(graph, 0.7, *AddCommand(1, step).mutable_set());
  for (int i = 0; i < std::min(graph.montages_size(), 4); ++i) {
    AddCommand(1 + i % 2, step).mutable_play_montage()->set_name(graph.montages(i).name());
  }
  take(0.125);
  MakeTwin();
  SetEveryParameter(graph, 0.2, *AddCommand(2, step).mutable_set());
  if (!graph.lods().empty()) AddCommand(2, step).mutable_set_lod()->set_name(graph.lods(0).name());
  if (!graph.sockets().empty()) {
    v1::MeleeSweepQuery& sweep = *step.add_queries()->mutable_melee_sweep();
    sweep.set_character(1);
    sweep.set_socket(graph.sockets(0).name());
  }
  take(0.3);
  Examine();
  take(2.5);
  MakeTwin();
}

}  // namespace posewire::fuzz
