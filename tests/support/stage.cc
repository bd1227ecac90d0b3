#include "tests/support/stage.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "absl/strings/ascii.h"
#include "client/text/parse.h"
#include "core/base/messages.h"
#include "core/base/refusals.h"
#include "core/base/status.h"
#include "core/compiler/graph/compile.h"
#include "core/runtime/bundle/bundle.h"
#include "core/runtime/pose/simd.h"

namespace posewire::test {
namespace {

std::string DescribeFailure(const absl::Status& status) {
  const v1::Error error = ToError(status);
  std::string text = error.problems().empty() ? status.ToString() : "";
  for (const v1::Problem& problem : error.problems()) {
    text += problem.field() + ": " + problem.message() + "\n";
  }
  return text;
}

void ThrowIfRefused(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(DescribeFailure(status));
}

template <typename Value>
Value ValueOrThrow(absl::StatusOr<Value> result) {
  ThrowIfRefused(result.status());
  return *std::move(result);
}

std::string DescribeEvent(const v1::Event& event) {
  if (event.kind() == v1::EVENT_KIND_NOTIFY) return event.name();
  const std::string kind = v1::EventKind_Name(event.kind()).substr(sizeof("EVENT_KIND"));
  return absl::AsciiStrToLower(kind) + " " + event.name();
}

}  // namespace

void ParseYaml(const std::string& yaml, google::protobuf::Message* message) {
  ThrowIfRefused(text::ParseInto(yaml, "test", message).status());
}

std::string Fill(std::string text, const Strings& parts) {
  for (size_t at = text.find('$'); at != std::string::npos; at = text.find('$', at)) {
    const std::string& part = parts.at(text.at(at + 1) - '0');
    text.replace(at, 2, part);
    at += part.size();
  }
  return text;
}

absl::StatusOr<GraphHandle> CompileYaml(const std::string& graph, const v1::Rig& rig) {
  return CompileGraph(FromYaml<v1::Graph>(graph), *ValueOrThrow(Rig::Load(rig, "rig")), "main");
}

std::string CompileErrors(const std::string& graph, const v1::Rig& rig) {
  const absl::Status status = CompileYaml(graph, rig).status();
  return status.ok() ? "" : DescribeFailure(status);
}

Transform ToTransform(const v1::NamedTransform& bone) {
  return {ToVec3(bone.position()), ToQuat(bone.rotation()), ToVec3(bone.scale())};
}

ScopedSimd::ScopedSimd(const std::string& name) : previous_(CurrentSimd()) {
  if (!UseSimd(name)) throw std::invalid_argument("this CPU does not run " + name);
}

ScopedSimd::~ScopedSimd() { UseSimd(previous_); }

Stage::Stage(const std::string& graph, const v1::Rig& rig, const std::string& options)
    : rig_(ValueOrThrow(Rig::Load(rig, "rig"))) {
  AddGraph("main", graph);
  session_ =
      ValueOrThrow(MessageSession::Create(graphs_["main"], FromYaml<v1::SessionOptions>(options)));
}

void Stage::AddGraph(const std::string& id, const std::string& graph) {
  graphs_[id] = ValueOrThrow(CompileGraph(FromYaml<v1::Graph>(graph), *rig_, id));
}

const v1::StepResponse& Stage::Step(double dt, const std::string& commands) {
  auto request = FromYaml<v1::StepRequest>("{commands: [" + commands + "]}");
  request.set_dt(dt);
  auto& list = *request.mutable_commands();
  if (session_->tick() == 0 && std::ranges::none_of(list, &v1::Command::has_spawn)) {
    list.Add()->mutable_spawn();
    for (int i = list.size() - 1; i > 0; --i) list.SwapElements(i, i - 1);
  }
  for (v1::Command& command : list) {
    if (command.character() == 0) command.set_character(1);
  }
  ThrowIfRefused(Send(request).status());
  for (const v1::Error& error : reply_.command_errors()) ThrowIfRefused(FromError(error));
  return reply_;
}

void Stage::Steps(int count, double dt) {
  for (int i = 0; i < count; ++i) Step(dt);
}

absl::StatusOr<v1::StepResponse> Stage::Send(const v1::StepRequest& request) {
  v1::StepResponse reply;
  const auto find = [this](const std::string& id) { return FindGraph(id); };
  POSEWIRE_RETURN_IF_ERROR(session_->Step(request, find, &reply));
  reply_ = reply;
  return reply;
}

absl::StatusOr<v1::StepResponse> Stage::Send(const std::string& request) {
  return Send(FromYaml<v1::StepRequest>(request));
}

v1::QueryResult Stage::Ask(const v1::Query& query) {
  google::protobuf::RepeatedPtrField<v1::Query> queries;
  google::protobuf::RepeatedPtrField<v1::QueryResult> results;
  *queries.Add() = query;
  ThrowIfRefused(session_->Query(queries, &results));
  return results.at(0);
}

v1::QueryResult Stage::Ask(const std::string& query) { return Ask(FromYaml<v1::Query>(query)); }

Stage Stage::FromBundles() const {
  Stage loaded;
  loaded.rig_ = rig_;
  for (const auto& [id, graph] : graphs_) {
    loaded.graphs_[id] = ValueOrThrow(ToStatusOr(LoadBundle(WriteBundle(*graph))));
  }
  return ValueOrThrow(loaded.Restore(session_->Save()));
}

absl::StatusOr<Stage> Stage::Restore(const storage::v1::SessionState& state) const {
  Stage restored;
  restored.rig_ = rig_;
  restored.graphs_ = graphs_;
  const auto find = [this](const std::string& id) { return FindGraph(id); };
  POSEWIRE_ASSIGN_OR_RETURN(restored.session_, MessageSession::Restore(state, find));
  return restored;
}

Transform Stage::Local(const std::string& bone, const std::string& more) {
  return ToTransform(Bone(bone, v1::SPACE_LOCAL, more));
}

Transform Stage::Model(const std::string& bone, const std::string& more) {
  return ToTransform(Bone(bone, v1::SPACE_MODEL, more));
}

Transform Stage::World(const std::string& bone, const std::string& more) {
  return ToTransform(Bone(bone, v1::SPACE_WORLD, more));
}

Vec3 Stage::OwnScale(const std::string& bone) {
  const v1::NamedTransform local = Bone(bone, v1::SPACE_LOCAL, "");
  return local.has_own_scale() ? ToVec3(local.own_scale()) : kUnitScale;
}

double Stage::Weight(const std::string& clip) { return Local("dial_" + clip).position.x; }

double Stage::Time(const std::string& clip) {
  const Vec3 dial = Local("dial_" + clip).position;
  return dial.y / dial.x;
}

Strings Stage::Notifies() const {
  Strings events;
  for (const v1::Event& event : reply_.events()) {
    if (event.kind() <= v1::EVENT_KIND_END) events.push_back(DescribeEvent(event));
  }
  return events;
}

Strings Stage::Events() const {
  Strings events;
  for (const v1::Event& event : reply_.events()) events.push_back(DescribeEvent(event));
  return events;
}

Transform Stage::RootMotion() const {
  for (const v1::CharacterMotion& motion : reply_.root_motion()) {
    if (motion.character() == 1) return {ToVec3(motion.translation()), ToQuat(motion.rotation())};
  }
  return {};
}

v1::Inspection Stage::Inspect(uint64_t character) const {
  return ValueOrThrow(session_->Inspect(character));
}

int Stage::SampleCount(const std::string& clip) const {
  const auto samples_it = [&](const std::string& line) {
    return line.find("sample") != std::string::npos &&
           line.find('"' + clip + '"') != std::string::npos;
  };
  return static_cast<int>(std::ranges::count_if(Inspect().recipe(), samples_it));
}

absl::StatusOr<GraphHandle> Stage::FindGraph(const std::string& id) const {
  const auto found = graphs_.find(id);
  if (found == graphs_.end()) return absl::NotFoundError("no such graph");
  return found->second;
}

v1::NamedTransform Stage::Bone(const std::string& bone, v1::Space space, const std::string& more) {
  auto query = FromYaml<v1::Query>("{pose: {" + more + "}}");
  v1::PoseQuery& pose = *query.mutable_pose();
  if (pose.character() == 0) pose.set_character(1);
  pose.set_space(space);
  pose.add_bones(bone);
  const v1::QueryResult result = Ask(query);
  if (result.has_error()) ThrowIfRefused(FromError(result.error()));
  return result.pose().bones().at(0);
}

}  // namespace posewire::test
