// Which faults fail one query, and which refuse its whole step.
#include <limits>

#include "core/base/status.h"
#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using ::testing::HasSubstr;

constexpr char kArmed[] = R"({nodes: {id: play, clip: {name: rest}}, output: play, tags: [mount],
    sockets: {name: blade, bone: hand}, hitboxes: {name: body, bone: hips, tags: "tête", sphere: {radius: 1}}})";
constexpr char kShielded[] = R"({nodes: {id: play, clip: {name: rest}}, output: play,
    hitboxes: {name: shield, bone: hips, tags: shield, sphere: {radius: 1}}})";

std::string Ray(const std::string& more = "") {
  return Fill("{raycast: {origin: [0, 1, 5], direction: [0, 0, -1], $0}}", {more});
}

// The error of a query that shares a step with a sound ray, whose hit must stand.
v1::Error ErrorBesideARay(Stage& stage, const v1::Query& query) {
  v1::StepRequest step;
  *step.add_queries() = query;
  *step.add_queries() = FromYaml<v1::Query>(Ray());
  const uint64_t tick = stage.session().tick();
  const v1::StepResponse reply = stage.Send(step).value();
  EXPECT_EQ(reply.tick(), tick + 1);
  EXPECT_GT(reply.results(1).raycast().hits_size(), 0);
  return reply.results(0).error();
}

TEST(QueryErrors, AWrongNumberFailsItsQueryAlone) {
  Stage stage(kArmed);
  stage.Step(0.1);
  const std::string sweep = "{melee_sweep: {character: 1, socket: blade, $0}}";
  std::vector<std::pair<v1::Query, std::string>> cases;
  for (const auto& [query, field] : std::vector<std::pair<std::string, std::string>>{
           {"{raycast: {origin: [0, 0, 0], direction: [0, 0, 0]}}", "raycast.direction"},
           {"{raycast: {origin: [2e9, 0, 0], direction: [0, 0, 1]}}", "raycast.origin"},
           {Ray("max_distance: -1"), "raycast.max_distance"},
           {"{sphere_sweep: {origin: [0, 0, 0], direction: [0, 0, 1], radius: -1}}",
            "sphere_sweep.radius"},
           {"{overlap: {center: [0, -2e9, 0]}}", "overlap.center"},
           {Fill(sweep, {"rewind_ticks: -1"}), "melee_sweep.rewind_ticks"},
           {Fill(sweep, {"from_tick: 1, to_tick: 0"}), "melee_sweep.from_tick"}}) {
    cases.emplace_back(FromYaml<v1::Query>(query), field);
  }
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  const auto add = [&](const std::string& query, const char* field) {
    return &cases.emplace_back(FromYaml<v1::Query>(query), field).first;
  };
  add(Ray(), "raycast.direction")->mutable_raycast()->mutable_direction()->set_x(kNan);
  add("{pose: {character: 1}}", "pose.tick")->mutable_pose()->set_tick(kNan);
  add(Fill(sweep, {""}), "melee_sweep.to_tick")->mutable_melee_sweep()->set_to_tick(kNan);
  for (const auto& [query, field] : cases) {
    const v1::Error error = ErrorBesideARay(stage, query);
    EXPECT_EQ(error.code(), "INVALID_ARGUMENT") << field;
    EXPECT_EQ(error.reason(), "INVALID_FIELD") << field;
    EXPECT_EQ(error.field(), "queries[0]." + field);
  }
}

TEST(QueryErrors, AMistakeInTheGamesCodeRefusesTheStep) {
  Stage stage(kArmed);
  stage.Step(0.1);
  for (const char* query : {"{}", "{raycast: {origin: [0, 0, 0]}}", "{overlap: {radius: 1}}",
                            "{pose: {character: 1, bones: tail}}"}) {
    EXPECT_FALSE(stage.Send(Fill("{dt: 0.1, queries: $0}", {query})).ok()) << query;
    EXPECT_EQ(stage.session().tick(), 1);
  }
}

TEST(QueryErrors, ATagMustBeOneThatSomeGraphOfTheSessionHasOrDeclares) {
  Stage stage(kArmed);
  stage.AddGraph("shielded", kShielded);
  stage.Step(0.1);
  const auto ignoring = [&](const std::string& tags) {
    return ErrorBesideARay(stage, FromYaml<v1::Query>(Ray("ignore: {tags: [" + tags + "]}")));
  };
  EXPECT_EQ(ignoring("mount").reason(), "");
  EXPECT_EQ(ignoring("shield").reason(), "UNKNOWN_NAME");
  stage.Step(0.1, "{character: 2, spawn: {graph: shielded}}");
  EXPECT_EQ(ignoring("shield").reason(), "");
  const v1::Error error = ignoring("mount, sheild");
  EXPECT_EQ(error.field(), "queries[0].raycast.ignore.tags[1]");
  EXPECT_THAT(error.message(), HasSubstr(R"(no tag "sheild"; did you mean "shield"?)"));
}

TEST(QueryErrors, ATagWithADecomposedAccentIsIgnoredToo) {
  Stage stage(kArmed);
  stage.Step(0.1);
  const v1::QueryResult result = stage.Ask(Ray("ignore: {tags: te\u0302te}"));
  EXPECT_TRUE(result.has_raycast());
  EXPECT_EQ(result.raycast().hits_size(), 0);
}

}  // namespace
}  // namespace posewire::test
