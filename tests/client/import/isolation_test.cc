// Files that crash or stall a third-party reader.

#include <csignal>
#include <cstdlib>
#include <future>

#include "absl/strings/str_cat.h"
#include "client/import/child_process.h"
#include "client/import/common/allowance.h"
#include "client/import/result_message.h"
#include "tests/client/import/fixture.h"
#include "tests/support_assets/mixamo.h"

namespace posewire {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class IsolationTest : public ImportTest {
 protected:
  // A small allowance keeps the tests quick.
  void SetUp() override {
    ImportTest::SetUp();
    setenv(kAllowanceVariable, "0.2", 1);
  }

  void TearDown() override {
    unsetenv(kAllowanceVariable);
    ImportTest::TearDown();
  }

  std::filesystem::path Sound() const { return Save("sound.fbx", MixamoFbx{.skin = true}.Text()); }

  // A node that holds an instance of itself, which assimp follows until its stack is gone.
  std::filesystem::path Crashing() const {
    return Save("loop.dae", R"(<COLLADA version="1.4.1">
        <library_nodes><node id="a" name="a"><instance_node url="#a"/></node></library_nodes>
        <library_visual_scenes><visual_scene id="s"><node id="b"><instance_node url="#a"/></node>
        </visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene>
        </COLLADA>)");
  }
};

TEST_F(IsolationTest, ACrashRefusesTheFileAtFault) {
  ASSERT_TRUE(ReaderProcess::CanStart());
  const std::vector files = {Sound(), Crashing(), Sound()};
  const absl::Status status = ImportAssets(files).status();
  EXPECT_TRUE(absl::IsInvalidArgument(status));
  EXPECT_THAT(status.ToString(), AllOf(HasSubstr("loop.dae: the file is"), HasSubstr("damaged")));
}

TEST_F(IsolationTest, ARunawayAllocationIsRefused) {
  const std::string bloated = R"(<COLLADA version="1.4.1"><library_animations><animation id="a">
      <source id="s"><float_array id="f" count="2000000000">1</float_array></source>
      </animation></library_animations></COLLADA>)";
  EXPECT_THAT(Refusal("a.dae", bloated),
              AllOf(HasSubstr("more memory"), HasSubstr(kAllowanceVariable)));
}

TEST_F(IsolationTest, ATurnThatWouldTakeMillionsOfKeysIsRefused) {
  const std::string endless = R"(<COLLADA version="1.4.1"><library_animations><animation id="a">
      <source id="t"><float_array id="ta" count="2">0 1</float_array><technique_common>
        <accessor source="#ta" count="2"><param name="TIME" type="float"/></accessor></technique_common></source>
      <source id="v"><float_array id="va" count="2">0 1e9</float_array><technique_common>
        <accessor source="#va" count="2"><param name="ANGLE" type="float"/></accessor></technique_common></source>
      <sampler id="s"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#v"/></sampler>
      <channel source="#s" target="n/r.ANGLE"/></animation></library_animations>
      <library_visual_scenes><visual_scene id="scene"><node id="n" name="n"><rotate sid="r">0 0 1 0</rotate></node>
      </visual_scene></library_visual_scenes><scene><instance_visual_scene url="#scene"/></scene></COLLADA>)";
  EXPECT_THAT(Refusal("a.dae", endless), HasSubstr("over 250,000 turns"));
}

TEST_F(IsolationTest, TimeIsLimitedEvenIfTheCallerIgnoresTheSignal) {
  // Each of the values is looked for from the start of the list.
  std::string times;
  constexpr int kKeys = 60'000;
  for (int key = 0; key < kKeys; ++key) absl::StrAppend(&times, key, " ");
  const std::string slow = absl::StrCat(
      R"(<COLLADA version="1.4.1"><library_animations><animation id="a"><source id="t"><float_array id="ta" count=")",
      kKeys, R"(">)", times, R"(</float_array><technique_common><accessor source="#ta" count=")",
      kKeys,
      R"("><param name="X" type="float"/></accessor></technique_common></source>
      <sampler id="s"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#t"/></sampler>
      <channel source="#s" target="n/p.X"/></animation></library_animations>
      <library_visual_scenes><visual_scene id="scene"><node id="n" name="n"><translate sid="p">0 0 0</translate></node>
      </visual_scene></library_visual_scenes><scene><instance_visual_scene url="#scene"/></scene></COLLADA>)");
  const auto before = std::signal(kOutOfTimeSignal, SIG_IGN);
  EXPECT_THAT(Refusal("a.dae", slow), HasSubstr("more time"));
  std::signal(kOutOfTimeSignal, before);
}

TEST_F(IsolationTest, ThreadsImportAtOnce) {
  const std::filesystem::path sound = Sound();
  const std::filesystem::path crashing = Crashing();
  std::vector<std::future<bool>> imports;
  imports.reserve(8);
  for (int i = 0; i < 8; ++i) {
    imports.push_back(std::async(std::launch::async, [&, i] {
      return ImportAssets({i % 4 == 0 ? &crashing : &sound, 1}).ok();
    }));
  }
  for (int i = 0; i < 8; ++i) EXPECT_EQ(imports[i].get(), i % 4 != 0);
}

TEST_F(IsolationTest, WorksInAProgramThatNeverWaitsForChildren) {
  const auto before = std::signal(SIGCHLD, SIG_IGN);
  EXPECT_THAT(ClipNames(Import({Sound()}).rig), ElementsAre("sound"));
  EXPECT_THAT(Refusal({Crashing()}), HasSubstr("damaged"));
  std::signal(SIGCHLD, before);
}

TEST_F(IsolationTest, AnAnswerThatIsCutShortIsNotTaken) {
  options().meshes = true;
  asset_reader::Report report;
  *report.mutable_result() = ToResultMessage(Import({Sound()}));
  const ImportedRig received = FromResultMessage(report.result()).value_or(ImportedRig());
  ASSERT_EQ(received.meshes.size(), 1);
  EXPECT_EQ(received.meshes[0].triangles.size(), 16);

  const std::string bytes = report.SerializeAsString();
  for (size_t size = 0; size < bytes.size(); size += 13) {
    asset_reader::Report cut;
    EXPECT_FALSE(cut.ParseFromString(bytes.substr(0, size)) && cut.has_result());
  }
  report.mutable_result()->mutable_meshes(0)->mutable_vertices()->pop_back();
  EXPECT_FALSE(FromResultMessage(report.result()).has_value());
}

}  // namespace
}  // namespace posewire
