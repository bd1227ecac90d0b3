// usage: tests_determinism_log LOG JSON
// Plays the long scenario from its messages, and writes what the runtime was given to LOG. JSON is
// for the bindings' tests: the `bundles` by graph id in base64, the session's `graph` and
// `options`, and `steps`, each with its `request` and `reply` as the command line writes them.
#include <fstream>
#include <iostream>

#include "absl/strings/escaping.h"
#include "client/text/print.h"
#include "core/base/messages.h"
#include "core/compiler/graph/compile.h"
#include "core/messages/session/message_session.h"
#include "core/runtime/bundle/archive.h"
#include "core/runtime/bundle/bundle.h"
#include "tests/determinism/player/scenario_log.h"
#include "tests/determinism/scenario/long_scenario.h"

namespace posewire::test {
namespace {

using Kind = LoggedQuery::Kind;

// With the fields that the long scenario gives it.
template <typename Message>
LoggedQuery Logged(Kind kind, const Message& query) {
  LoggedQuery logged{kind};
  if constexpr (requires { query.tick(); }) logged.tick = TickOf(query);
  if constexpr (requires { query.character(); }) logged.character = query.character();
  if constexpr (requires { query.space(); }) logged.space = ToSpace(query.space());
  if constexpr (requires { query.radius(); }) logged.radius = query.radius();
  if constexpr (requires { query.center(); }) logged.point = ToVec3(query.center());
  if constexpr (requires { query.socket(); }) {
    logged.name = query.socket();
    if (query.has_platform()) logged.platform = query.platform();
  }
  if constexpr (requires { query.origin(); }) {
    logged.point = ToVec3(query.origin());
    logged.direction = ToVec3(query.direction());
    if (!query.ignore().tags().empty()) logged.name = query.ignore().tags(0);
  }
  return logged;
}

LoggedQuery Logged(const v1::Query& query) {
  if (query.has_pose()) return Logged(Kind::kPose, query.pose());
  if (query.has_curves()) return Logged(Kind::kCurves, query.curves());
  if (query.has_sockets()) return Logged(Kind::kSockets, query.sockets());
  if (query.has_raycast()) return Logged(Kind::kCast, query.raycast());
  if (query.has_sphere_sweep()) return Logged(Kind::kCast, query.sphere_sweep());
  if (query.has_overlap()) return Logged(Kind::kOverlap, query.overlap());
  if (query.has_melee_sweep()) return Logged(Kind::kMelee, query.melee_sweep());
  if (query.has_character_state()) return Logged(Kind::kState, query.character_state());
  if (query.has_pose_packet()) {
    return {.kind = Kind::kPacket, .baseline_tick = query.pose_packet().baseline_tick()};
  }
  if (query.has_hitboxes()) {
    return {Kind::kHitboxes, TickOf(query.hitboxes()), query.hitboxes().characters(0)};
  }
  LoggedQuery crowd = Logged(Kind::kCrowd, query.packed_poses());
  const v1::Encoding encoding = query.packed_poses().encoding();
  if (encoding == v1::ENCODING_MATRICES) crowd.format = BoneFormat::kMatrix;
  if (encoding == v1::ENCODING_RIGID_FLOATS) crowd.format = BoneFormat::kRigid;
  return crowd;
}

LoggedStep Logged(const v1::StepRequest& request, const Plan& plan, const v1::StepResponse& reply) {
  LoggedStep step{.options = {request.dt()},
                  .commands = plan.commands,
                  .state_hash = std::stoull(reply.hash(), nullptr, 16)};
  if (request.has_rollback_to()) step.options.rollback_to = request.rollback_to();
  for (const auto list : plan.assignments) step.assignments.emplace_back(list.begin(), list.end());
  for (const GraphHandle& graph : plan.graphs) step.graphs.push_back(graph->id());
  step.states.assign(plan.states.begin(), plan.states.end());
  for (const v1::Query& query : request.queries()) step.queries.push_back(Logged(query));
  return step;
}

ScenarioLog LogLongScenario(text::Json& json) {
  const v1::SessionOptions options = LongScenarioOptions();
  ScenarioLog log{.options = {options.history(), options.rollback()}};
  json = {{"graph", kLongScenarioGraphIds[0]}, {"options", text::ToJson(options)}};
  const auto rig = Rig::Load(LongScenarioRig(), "rig").value();
  std::vector<GraphHandle> graphs;
  for (const int variant : {0, 1}) {
    graphs.push_back(
        CompileGraph(LongScenarioGraph(variant), *rig, kLongScenarioGraphIds[variant]).value());
    log.bundles.push_back(WriteBundle(*graphs.back()));
    json["bundles"][kLongScenarioGraphIds[variant]] = absl::Base64Escape(log.bundles.back());
  }
  const auto resolve = [&](const std::string& id) -> absl::StatusOr<GraphHandle> {
    return graphs[id == kLongScenarioGraphIds[0] ? 0 : 1];
  };
  const auto session = MessageSession::Create(graphs[0], options).value();
  json["hash"] = PlayLongScenario([&](v1::StepRequest& request) {
    v1::StepResponse reply;
    const absl::Status status = session->Step(request, resolve, &reply);
    if (!status.ok()) throw std::runtime_error(status.ToString());
    log.steps.push_back(Logged(request, session->plan(), reply));
    json["steps"].push_back({{"request", text::ToJson(request)}, {"reply", text::ToJson(reply)}});
    return reply;
  });
  return log;
}

}  // namespace
}  // namespace posewire::test

int main(int count, char** arguments) {
  try {
    if (count != 3) throw std::runtime_error("usage: tests_determinism_log LOG JSON");
    posewire::text::Json json;
    posewire::test::ScenarioLog log = posewire::test::LogLongScenario(json);
    if (!(std::ofstream(arguments[2]) << json << std::flush)) return 1;
    posewire::ByteWriter writer;
    writer(log);
    return std::ofstream(arguments[1], std::ios::binary) << writer.bytes() << std::flush ? 0 : 1;
  } catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
  }
}
