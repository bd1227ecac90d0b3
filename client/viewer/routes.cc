#include "client/viewer/routes.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "client/text/scalars.h"
#include "client/viewer/encode.h"
#include "client/viewer/graph_json.h"
#include "client/viewer/page_files.h"
#include "client/viewer/scene_json.h"
#include "client/viewer/shot_json.h"
#include "client/viewer/timeline_json.h"
#include "core/base/status.h"

namespace posewire::viewer {
namespace {

using Answer = absl::StatusOr<std::string>;
using text::Json;
using text::JsonText;

constexpr double kLargestTick = 9e15;
constexpr size_t kMostNotices = 3;

absl::StatusOr<std::optional<double>> NumberIn(const HttpRequest& request, const char* name,
                                               double least, double most) {
  const std::optional<std::string> text = request.Parameter(name);
  if (!text) return std::nullopt;
  double number = 0;
  if (absl::SimpleAtod(*text, &number) && number >= least && number <= most) return number;
  return InvalidField(name, "must be a number from " + text::ShortestText(least) + " to " +
                                text::ShortestText(most));
}

absl::StatusOr<Focus> FocusOf(const HttpRequest& request) {
  Focus focus;
  if (uint64_t id = 0; absl::SimpleAtoi(request.Parameter("character").value_or(""), &id)) {
    focus.character = id;
  }
  POSEWIRE_ASSIGN_OR_RETURN(focus.tick, NumberIn(request, "tick", 0, kLargestTick));
  POSEWIRE_ASSIGN_OR_RETURN(focus.seconds, NumberIn(request, "seconds", 0, kLargestTick));
  POSEWIRE_ASSIGN_OR_RETURN(const auto shot, NumberIn(request, "shot", 0, kLargestTick));
  if (shot) focus.shot = static_cast<size_t>(*shot);
  return focus;
}

// Gives what `describe` makes of the session, as the request's focus finds it.
template <typename Describe>
Answer LookAt(Backend& backend, const HttpRequest& request, const Describe& describe) {
  POSEWIRE_ASSIGN_OR_RETURN(const Focus focus, FocusOf(request));
  absl::StatusOr<Json> json;
  POSEWIRE_RETURN_IF_ERROR(backend.Look(focus, [&](const Moment& moment) {
    HistoryView history(moment.history);
    json = describe(focus, moment, history);
    return json.status();
  }));
  return JsonText(*json);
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
                       {"graphs", overview.graphs},
                       {"skins_revision", overview.skins_revision}});
}

Answer AnswerSkins(Backend& backend, const HttpRequest& /*request*/) {
  const std::shared_ptr<const std::string> skins = backend.Describe().skins;
  return skins == nullptr ? "[]" : *skins;
}

Answer AnswerGraph(Backend& backend, const HttpRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(const KnownGraph graph,
                            backend.FindGraph(request.Parameter("graph").value_or("")));
  return JsonText(GraphJson(graph));
}

Answer AnswerClip(Backend& backend, const HttpRequest& request) {
  ClipRequest clip{request.Parameter("graph").value_or(""), request.Parameter("clip").value_or("")};
  POSEWIRE_ASSIGN_OR_RETURN(clip.seconds, NumberIn(request, "seconds", 0, kLargestTick));
  POSEWIRE_ASSIGN_OR_RETURN(const Json json, backend.ShowClip(clip));
  return JsonText(json);
}

// `Frame` in page/protocol.ts.
absl::StatusOr<Json> FrameJson(const HttpRequest& request, const Focus& focus, const Moment& moment,
                               HistoryView& history) {
  double tick = focus.tick.value_or(moment.now.value_or(moment.last.tick));
  if (focus.seconds) tick = history.TickAt(*focus.seconds);
  if (request.Parameter("whole")) tick = std::round(tick);
  const TimePoint at = history.Nearest(std::max(tick, moment.first.tick));

  // The present always has someone selected, if anyone is there.
  const Frame& frame = *moment.history.Find(static_cast<uint64_t>(at.tick));
  std::optional<uint64_t> selected = focus.character;
  const bool gone =
      !selected || (!focus.tick && !focus.seconds && frame.Find(*selected) == nullptr);
  if (gone && !frame.character_frames.empty()) selected = frame.character_frames.front().id;

  const std::string stamp =
      absl::StrFormat("%d %d %a %d", moment.epoch, moment.version, at.tick, selected.value_or(0));
  const bool wanted = !frame.missing && stamp != request.Parameter("have");
  POSEWIRE_ASSIGN_OR_RETURN(const auto from, NumberIn(request, "from", 0, kLargestTick));
  POSEWIRE_ASSIGN_OR_RETURN(const auto to, NumberIn(request, "to", from.value_or(0), kLargestTick));
  POSEWIRE_ASSIGN_OR_RETURN(Json timeline,
                            TimelineJson(moment, selected, from.value_or(moment.first.seconds),
                                         to.value_or(moment.last.seconds)));
  const auto notices = moment.notices.last(std::min(moment.notices.size(), kMostNotices));
  return Json{{"revision", moment.revision},
              {"epoch", moment.epoch},
              {"playing", moment.playing},
              {"speed", moment.speed},
              {"link", moment.link},
              {"trouble", moment.trouble},
              {"notice_count", moment.notices.size()},
              {"notices", std::vector(notices.begin(), notices.end())},
              {"first", TimeJson(moment.first)},
              {"last", TimeJson(moment.last)},
              {"shot_count", moment.shots.size()},
              {"selected", selected ? Json(std::to_string(*selected)) : Json()},
              {"timeline", std::move(timeline)},
              {"stamp", stamp},
              {"scene", wanted ? SceneJson(history, at, selected) : Json()}};
}

Answer AnswerFrame(Backend& backend, const HttpRequest& request) {
  return LookAt(backend, request, std::bind_front(FrameJson, std::cref(request)));
}

Answer AnswerShot(Backend& backend, const HttpRequest& request) {
  return LookAt(
      backend, request,
      [](const Focus& focus, const Moment& moment, HistoryView& history) -> absl::StatusOr<Json> {
        POSEWIRE_ASSIGN_OR_RETURN(const Shot shot, moment.shots.Get(focus.shot.value_or(0)));
        return ShotJson(focus.shot.value_or(0), shot, history);
      });
}

// The body is a ray, which is cast at the focus's tick.
Answer AnswerFire(Backend& backend, const HttpRequest& request) {
  v1::Query query;
  POSEWIRE_RETURN_IF_ERROR(ParseMessageJson(request.body, query.mutable_raycast()));
  return LookAt(
      backend, request,
      [&](const Focus& focus, const Moment& moment, HistoryView& history) -> absl::StatusOr<Json> {
        query.mutable_raycast()->set_tick(focus.tick.value_or(moment.last.tick));
        const v1::QueryResult result = history.Ask(query);
        if (result.has_error()) return FromError(result.error());
        Shot shot = MakeShot(query, result, history,
                             moment.now ? moment.last : history.Nearest(query.raycast().tick()));
        shot.header.clicked = true;
        POSEWIRE_RETURN_IF_ERROR(moment.shots.Add(shot));
        return ShotJson(moment.shots.size() - 1, shot, history);
      });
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
  POSEWIRE_ASSIGN_OR_RETURN(transport.reach, NumberIn(request, "reach", 0, kLargestTick));
  POSEWIRE_ASSIGN_OR_RETURN(const auto shots, NumberIn(request, "shots", 0, kLargestTick));
  transport.shots = static_cast<size_t>(shots.value_or(0));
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
      {"/api/clip", AnswerClip},          {"/api/shot", AnswerShot},
      {"/api/fire", AnswerFire},          {"/api/commands", AnswerCommands},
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
