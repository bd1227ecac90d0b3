#include "tests/support/random_match.h"

#include "absl/strings/str_replace.h"
#include "tests/support/replica_client.h"

namespace posewire::test {

RandomMatch::RandomMatch(uint64_t seed, const std::string& kind, int bones)
    : seed_(SeedRound() * 1000 + seed),
      random_(seed_),
      rig_(bones == 0 ? RandomRig(random_)
                      : RandomRig(random_, bones, static_cast<Scaling>(random_.Int(0, 2)))),
      main_(RandomGraph(random_, rig_, Features::kEverything, kind)),
      state_random_(seed_) {
  // An edit keeps every id, so that a swap carries state over to other clips.
  other_ = random_.Chance(0.5) ? RandomGraph(random_, rig_, Features::kEverything, kind)
                               : absl::StrReplaceAll(main_, {{"clip: {name: c3", "clip: {name: c1"},
                                                             {"clip: c4", "clip: c0"},
                                                             {"duration: 1,", "duration: 0.05,"}});
  steps_.push_back(FromYaml<v1::StepRequest>(
      "{dt: 0.05, commands: [" +
      random_.Several(kCharacters, kCharacters,
                      [&](int i) {
                        return Fill(
                            "{character: $0, spawn: {apply_root_motion: $1, scale: $3, seed: $0}}, "
                            "{character: $0, move: {position: $2}}",
                            {std::to_string(i + 1), random_.Flag(), random_.Point(1),
                             random_.OneOf({"1", "1", "0.6"})});
                      }) +
      "]}"));
  while (steps_.size() < 30) steps_.push_back(RandomStep());

  constexpr size_t kStepsForStates = 10;
  Stage stage = NewStage();
  for (size_t i = 0; i < kStepsForStates; ++i) {
    Play(stage, steps_[i]);
    for (const uint64_t id : stage.session().character_ids()) states_.push_back(StateOf(stage, id));
  }
  for (size_t i = kStepsForStates; i < steps_.size(); ++i) MaybeSetState(steps_[i]);
}

void RandomMatch::MaybeSetState(v1::StepRequest& step) {
  if (states_.empty() || !state_random_.Chance(0.15)) return;
  const int character = state_random_.Int(1, kCharacters);
  *step.add_commands() = SetStateCommand(character, state_random_.Pick(states_));
}

Stage RandomMatch::NewStage(const std::string& history) const {
  Stage stage(main_, rig_, "{rollback: true, history: " + history + "}");
  stage.AddGraph("other", other_);
  return stage;
}

v1::StepRequest RandomMatch::RandomStep() {
  auto step = FromYaml<v1::StepRequest>(
      Fill("{want_hash: true, dt: $0, commands: [$1]}",
           {random_.OneOf({"0", "0.0125", "0.03", "0.05", "0.05", "0.125", "0.125", "0.7"}),
            random_.Several(0, 12, [&](int) {
              return Fill("{character: $0, $1}", {random_.Whole(1, kCharacters),
                                                  RandomCommand(random_, Features::kEverything)});
            })}));
  // So that a copy under another id makes the same random choices.
  for (v1::Command& command : *step.mutable_commands()) {
    if (command.has_spawn()) command.mutable_spawn()->set_seed(command.spawn().seed() + 1);
  }
  MaybeSetState(step);
  return step;
}

std::vector<v1::Query> RandomMatch::RandomQueries(double tick) {
  const auto step = FromYaml<v1::StepRequest>(Fill(
      R"(queries:
        - pose: {tick: $0, character: $1, space: $2}
        - packed_poses: {tick: $0, space: $2, encoding: $3}
        - packed_poses: {tick: $0, space: world, encoding: matrices}
        - curves: {tick: $0, character: $1}
        - sockets: {tick: $0, character: $1, space: world}
        - hitboxes: {tick: $0}
        - raycast: {tick: $0, origin: $4, direction: $5}
        - sphere_sweep: {tick: $0, origin: $4, direction: $5, radius: 0.3}
        - overlap: {tick: $0, center: $4, radius: 1}
        - melee_sweep: {to_tick: $0, character: $1, socket: blade, window: $6}
        - melee_sweep: {to_tick: $0, character: $1, socket: blade, platform: 2}
        - pose_packet: {tick: $0, everyone: true, events: true}
        - character_state: {tick: $0, character: $1})",
      {NumberText(tick), random_.Whole(1, kCharacters), random_.OneOf({"local", "model", "world"}),
       random_.OneOf({"floats", "rigid_floats", "quantized"}), random_.Point(1), random_.Point(1),
       random_.OneOf({"''", "w0"})}));
  return {step.queries().begin(), step.queries().end()};
}

std::string RandomMatch::Describe() const { return "seed " + std::to_string(seed_) + ":" + main_; }

Strings NodeKinds() {
  const google::protobuf::OneofDescriptor& oneof = *v1::Node::descriptor()->FindOneofByName("kind");
  Strings kinds;
  for (int i = 0; i < oneof.field_count(); ++i) kinds.emplace_back(oneof.field(i)->name());
  return kinds;
}

v1::StepRequest ForACrowd(const v1::StepRequest& step, uint64_t copies) {
  v1::StepRequest copied = step;
  for (v1::Command command : step.commands()) {
    for (uint64_t i = 1; i < copies; ++i) {
      command.set_character(command.character() + RandomMatch::kCharacters);
      if (command.set_warp_target().has_relative_to()) {
        command.mutable_set_warp_target()->set_relative_to(command.set_warp_target().relative_to() +
                                                           RandomMatch::kCharacters);
      }
      *copied.add_commands() = command;
    }
  }
  return copied;
}

v1::StepResponse Play(Stage& stage, const v1::StepRequest& step) {
  return stage.Send(step).value();
}

std::string Answers(Stage& stage, const std::vector<v1::Query>& queries) {
  std::string bytes;
  for (const v1::Query& query : queries) {
    v1::QueryResult result = stage.Ask(query);
    if (result.has_error()) result.mutable_error()->clear_message();  // It may name the window.
    bytes += result.SerializeAsString();
  }
  return bytes;
}

}  // namespace posewire::test
