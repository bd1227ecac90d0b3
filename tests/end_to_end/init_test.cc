// `posewire init`, and what the files that it writes then do.

#include <gmock/gmock.h>

#include <cmath>

#include "client/text/parse.h"
#include "posewire/v1/graph.pb.h"
#include "tests/end_to_end/shell.h"
#include "tests/support_assets/mixamo.h"

namespace posewire {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Init : public ShellTest {
 protected:
  // Plays a scenario, which must have no warning. Gives the hitbox that its shot hits, which it may
  // do only when rewound.
  std::string HitboxShot(const std::string& scenario) const {
    EXPECT_THAT(Refusal("posewire validate " + scenario, 0), Not(HasSubstr("warning")));
    const nlohmann::json results =
        Json("posewire run --json " + scenario + " | grep raycast")["results"];
    EXPECT_TRUE(results[0]["raycast"]["hits"].empty());
    return results.at(1).at("raycast").at("hits").at(0).at("hitbox");
  }

  void DownloadFromMixamo(const std::string& folder) const {
    Write(folder + "/Idle.fbx", MixamoFbx{.prefix = ""}.Text());
    Write(folder + "/Hit Reaction.FBX", MixamoFbx{.prefix = "mixamorig4:"}.Text());
    Write(folder + "/Running.fbx", MixamoFbx{.frames = 20, .speed = 3}.Text());
    Write(folder + "/Walking.fbx", MixamoFbx{.frames = 40, .speed = 1.2, .in_place = true}.Text());
    Write(folder + "/Y Bot.fbx", MixamoFbx{.skin = true, .frames = 1}.Text());
  }
};

TEST_F(Init, BlendsAHumanoidsGaitsAtTheirOwnSpeeds) {
  EXPECT_THAT(Output("posewire init hero.glb --name mine"),
              HasSubstr("posewire run mine.scenario"));
  EXPECT_THAT(Contents(Path("mine.yaml")),
              AllOf(HasSubstr("{clip: walk, x: 1.4}"), HasSubstr("{clip: run, x: 4}"),
                    HasSubstr("root_motion: {bone: root"), HasSubstr("\n    markers: [")));
  EXPECT_EQ(HitboxShot("mine.scenario.yaml"), "head");
  // The demo's left foot lands as each gait starts, and the right half way through.
  const auto graph = text::Parse<v1::Graph>(Contents(Path("mine.yaml"))).value();
  for (const auto& [gait, seconds] : {std::pair{0, 1.0}, {1, 0.7}}) {
    ASSERT_EQ(graph.clips(gait).markers_size(), 2);
    for (const v1::Marker& marker : graph.clips(gait).markers()) {
      const double lands = marker.name() == "left" ? 0 : seconds / 2;
      EXPECT_NEAR(std::remainder(marker.time() - lands, seconds), 0, 1.0 / 30);
    }
  }
  const auto steps = JsonLines("posewire run mine.scenario.yaml --json");
  EXPECT_NEAR(steps[89]["root_motion"][0]["translation"][2].get<double>() * 60, 1.4, 0.01);
  EXPECT_NEAR(steps[149]["root_motion"][0]["translation"][2].get<double>() * 60, 4, 0.02);
}

TEST_F(Init, TakesAMixamoFolderAndItsFilesCanMoveTogether) {
  DownloadFromMixamo("game/mes téléchargements");
  Output("posewire init game/mes*/ --out game/graphs; mv game moved");
  const std::string graph = Contents(Path("moved/graphs/Y Bot.yaml"));
  EXPECT_THAT(graph, AllOf(HasSubstr("clip: {name: Idle}"), HasSubstr("{clip: Walking, x: 1.2}"),
                           HasSubstr("{clip: Running, x: 3}"), HasSubstr("fitted to the mesh"),
                           HasSubstr(R"(name: "Hit Reaction", slot: action)")));
  EXPECT_EQ(HitboxShot("'moved/graphs/Y Bot.scenario.yaml'"), "Head");
  // The same graph serves a character whose bones have another prefix, or none.
  for (const char* prefix : {"", "mixamorig7:"}) {
    Write("moved/mes téléchargements/Y Bot.fbx", MixamoFbx{.prefix = prefix, .frames = 1}.Text());
    EXPECT_EQ(HitboxShot("'moved/graphs/Y Bot.scenario.yaml'"), "Head");
  }
}

TEST_F(Init, WorksWithOneClipOrNone) {
  Write("bow.fbx", MixamoFbx{}.Text());
  Write("it's: #1.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"name": "*"}]})");
  Output("posewire init bow.fbx");
  EXPECT_EQ(HitboxShot("bow.scenario.yaml"), "Head");
  // The command that it suggests runs as printed.
  EXPECT_THAT(Output(R"sh(eval "$(posewire init it*.gltf | grep -o "posewire run .*'")")sh"),
              HasSubstr("body"));
  EXPECT_EQ(HitboxShot("it*.scenario.yaml"), "body");
}

TEST_F(Init, KeepsItsImportFlagsInTheScenario) {
  Write("take.fbx", MixamoFbx{.frames = 90}.Text());
  Output(
      "posewire init take.fbx --unit 0.02 --import-clip idle=take@:1 --import-clip "
      "hit=take@1:75/30");
  EXPECT_THAT(
      Contents(Path("take.scenario.yaml")),
      AllOf(HasSubstr("unit: 0.02"), HasSubstr("{name: hit, source: take, start: 1, end: 2.5}")));
  EXPECT_EQ(HitboxShot("take.scenario.yaml"), "Head");
}

TEST_F(Init, NeverReplacesAFileUnasked) {
  const std::string listing = Output("ls");
  const std::string graph = Contents(Path("hero.yaml"));
  EXPECT_THAT(Refusal("posewire init hero.glb"), HasSubstr("hero.yaml exists already"));
  EXPECT_THAT(Refusal("posewire init hero.glb missing.fbx --out new"), HasSubstr("missing.fbx"));
  EXPECT_EQ(Output("ls"), listing);
  EXPECT_EQ(Contents(Path("hero.yaml")), graph);

  Write("posewire-graph.schema.json", "{}");
  EXPECT_THAT(Refusal("posewire init hero.glb --name other", 0), HasSubstr("is kept"));
  EXPECT_EQ(Contents(Path("posewire-graph.schema.json")), "{}");
  EXPECT_EQ(Json("posewire init hero.glb --force --json")["graph"], "hero.yaml");
  EXPECT_NE(Contents(Path("hero.yaml")), graph);
  EXPECT_EQ(Contents(Path("posewire-graph.schema.json")), Output("posewire schema graph"));
}

}  // namespace
}  // namespace posewire
