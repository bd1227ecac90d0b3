#include "client/viewer/routes.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "absl/strings/numbers.h"
#include "client/text/scalars.h"
#include "client/viewer/encode.h"
#include "client/viewer/graph_json.h"
#include "client/viewer/page_files.h"
#include "core/base/status.h"

namespace posewire::viewer {
namespace {

using Answer = absl::StatusOr<std::string>;
using text::Json;
using text::JsonText;

constexpr int kMostQueries = 16;

absl::StatusOr<std::optional<double>> NumberIn(const HttpRequest& request, const char* name,
                                               double least, double most) {
  const std::optional<std::string> text = request.Parameter(name);
  if (!text) return std::nullopt;
  double number = 0;
  if (absl::SimpleAtod(*text, &number) && number >= least && number <= most) return number;
  return InvalidField(name, "must be a number from " + text::ShortestText(least) + " to " +
                                text::ShortestText(most));
}

absl::StatusOr<v1::QueryRequest> QueriesIn(const HttpRequest& request) {
  v1::QueryRequest queries;
  POSEWIRE_RETURN_IF_ERROR(ParseMessageJson(request.body, &queries));
  if (queries.queries_size() <= kMostQueries) return queries;
  return InvalidField("queries", "may have at most " + std::to_string(kMostQueries) + " items");
}

Answer AnswerOverview(Backend& backend, const HttpRequest& /*request*/) {
  const Overview overview = backend.Describe();
  Json problems = Json::array();
  for (const auto& [diagnostic, first_line, lines] : overview.problems) {
    problems.push_back({{"file", diagnostic.file},
                        {"line", diagnostic.position.line},
                        {"column", diagnostic.position.column},
                        {"warning", diagnostic.warning},
                        {"label", diagnostic.label},
                        {"message", diagnostic.message},
                        {"first_line", first_line},
                        {"lines", lines}});
  }
  return JsonText(Json{{"kind", overview.kind},
                       {"title", overview.title},
                       {"subtitle", overview.subtitle},
                       {"problems", problems},
                       {"notes", overview.notes},
                       {"skins_revision", overview.skins_revision}});
}

Answer AnswerSkins(Backend& backend, const HttpRequest& /*request*/) {
  const std::shared_ptr<const std::string> skins = backend.Describe().skins;
  return skins == nullptr ? "[]" : *skins;
}

Answer AnswerGraph(Backend& backend, const HttpRequest& request) {
  v1::GetGraphRequest get;
  POSEWIRE_RETURN_IF_ERROR(ParseMessageJson(request.body, &get));
  POSEWIRE_ASSIGN_OR_RETURN(const v1::GraphInfo graph, backend.GetGraph(get));
  return JsonText(GraphJson(graph));
}

void AskAt(double tick, v1::Query& query) {
  const auto* kind = v1::Query::GetReflection()->GetOneofFieldDescriptor(
      query, v1::Query::descriptor()->FindOneofByName("kind"));
  if (kind == nullptr) return;
  google::protobuf::Message* inner = v1::Query::GetReflection()->MutableMessage(&query, kind);
  if (const auto* field = inner->GetDescriptor()->FindFieldByName("tick")) {
    inner->GetReflection()->SetDouble(inner, field, tick);
  }
}

// Everyone's poses, the answers to the body's queries, and one character's graph, all at one tick.
absl::StatusOr<Json> ShowTick(Backend& backend, const HttpRequest& request, const Moment& moment,
                              double tick, const WatchedPoses* watched) {
  POSEWIRE_ASSIGN_OR_RETURN(v1::QueryRequest queries, QueriesIn(request));
  const bool posed = watched != nullptr;
  if (!posed) {
    v1::PackedPosesQuery& poses = *queries.add_queries()->mutable_packed_poses();
    poses.set_space(v1::SPACE_WORLD);
    poses.set_encoding(v1::ENCODING_MATRICES);
  }
  // A match with next to no history has forgotten the tick by now, so its latest must do.
  if (!posed || !moment.playing || moment.history >= 0.25) {
    for (v1::Query& query : *queries.mutable_queries()) AskAt(tick, query);
  }
  v1::QueryResponse answers;
  if (!queries.queries().empty()) {
    POSEWIRE_ASSIGN_OR_RETURN(answers, backend.Query(std::move(queries)));
  }
  if (posed) *answers.add_results()->mutable_packed_poses() = *watched->poses;

  std::optional<v1::Inspection> inspection;
  if (uint64_t id = 0; absl::SimpleAtoi(request.Parameter("character").value_or(""), &id)) {
    inspection = backend.Inspect(id, static_cast<uint64_t>(std::ceil(tick)));
  }
  return Json({{"tick", tick},
               {"answers", MessageJson(answers)},
               {"inspection", inspection ? MessageJson(*inspection) : Json()}});
}

// The last at or before the tick, unless the engine is known to reach it or to come nearer.
const WatchedPoses* WatchedFor(const Moment& moment, double tick) {
  const auto oldest = static_cast<double>(moment.oldest_tick.value_or(UINT64_MAX));
  if (moment.watched.empty() ||
      std::max(tick, static_cast<double>(moment.watched.front().tick)) >= oldest)
    return nullptr;
  const auto later = std::ranges::upper_bound(moment.watched.begin() + 1, moment.watched.end(),
                                              static_cast<uint64_t>(tick), {}, &WatchedPoses::tick);
  return &*std::prev(later);
}

// Shows `tick`, or the present, unless that is the one that the page says it has.
Answer AnswerFrame(Backend& backend, const HttpRequest& request) {
  constexpr double kLargestTick = 9e15;
  POSEWIRE_ASSIGN_OR_RETURN(const auto first, NumberIn(request, "journal", 0, kLargestTick));
  POSEWIRE_ASSIGN_OR_RETURN(const auto wanted, NumberIn(request, "tick", 0, kLargestTick));
  POSEWIRE_ASSIGN_OR_RETURN(const auto known, NumberIn(request, "have", 0, kLargestTick));
  const Moment moment = backend.Now(static_cast<uint64_t>(first.value_or(0)));
  double tick = std::min(wanted.value_or(moment.now), static_cast<double>(moment.latest_tick));
  const WatchedPoses* watched = WatchedFor(moment, tick);
  tick = watched != nullptr ? static_cast<double>(watched->tick)
                            : std::max(tick, static_cast<double>(moment.oldest_tick.value_or(0)));
  absl::StatusOr<Json> shown = Json();
  if (moment.ready && tick != known) shown = ShowTick(backend, request, moment, tick, watched);
  if (absl::IsInvalidArgument(shown.status())) return shown.status();
  const std::string trouble = shown.ok() ? moment.trouble : std::string(shown.status().message());
  return JsonText(
      {{"revision", moment.revision},
       {"epoch", moment.epoch},
       {"ready", moment.ready},
       {"playing", moment.playing},
       {"speed", moment.speed},
       {"oldest_tick", moment.oldest_tick ? Json(*moment.oldest_tick) : Json()},
       {"oldest_watched_tick", moment.watched.empty() ? Json() : Json(moment.watched.front().tick)},
       {"latest_tick", moment.latest_tick},
       {"history", moment.history},
       {"now", moment.now},
       {"trouble", trouble},
       {"journal", moment.journal},
       {"shown", shown.ok() ? *std::move(shown) : Json()}});
}

Answer AnswerQuery(Backend& backend, const HttpRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(v1::QueryRequest queries, QueriesIn(request));
  POSEWIRE_ASSIGN_OR_RETURN(const v1::QueryResponse answers, backend.Query(std::move(queries)));
  return MessageJsonText(answers);
}

Answer AnswerCommands(Backend& backend, const HttpRequest& request) {
  v1::QueueCommandsRequest commands;
  POSEWIRE_RETURN_IF_ERROR(ParseMessageJson(request.body, &commands));
  POSEWIRE_RETURN_IF_ERROR(backend.Command(commands));
  return "{}";
}

Answer AnswerTransport(Backend& backend, const HttpRequest& request) {
  Transport transport{.step = request.Parameter("step").has_value(),
                      .restart = request.Parameter("restart").has_value()};
  POSEWIRE_ASSIGN_OR_RETURN(transport.speed, NumberIn(request, "speed", 0.01, 4));
  if (const auto playing = request.Parameter("playing")) transport.playing = *playing == "true";
  POSEWIRE_RETURN_IF_ERROR(backend.Drive(transport));
  return "{}";
}

}  // namespace

HttpReply Route(Backend& backend, const HttpRequest& request) {
  // Every call is a POST, so that no link or image can make one.
  static const std::map<std::string, Answer (*)(Backend&, const HttpRequest&)> kCalls = {
      {"/api/overview", AnswerOverview},  {"/api/skins", AnswerSkins},
      {"/api/graph", AnswerGraph},        {"/api/frame", AnswerFrame},
      {"/api/query", AnswerQuery},        {"/api/commands", AnswerCommands},
      {"/api/transport", AnswerTransport}};
  if (const auto call = kCalls.find(request.path); request.post && call != kCalls.end()) {
    Answer answer = call->second(backend, request);
    if (answer.ok()) return {.body = *std::move(answer)};
    return {.status = absl::IsPermissionDenied(answer.status()) ? 403 : 400,
            .body = MessageJsonText(ToError(answer.status()))};
  }
  for (const PageFile& file : PageFiles()) {
    if (request.post || file.path != request.path) continue;
    return {.type = std::string(file.type), .body = std::string(file.bytes)};
  }
  return {404, "text/plain; charset=utf-8", "There is no such page.\n"};
}

}  // namespace posewire::viewer
