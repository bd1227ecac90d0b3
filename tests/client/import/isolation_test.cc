// Files that crash or stall a third-party reader.

#include <zlib.h>

#include <csignal>
#include <cstdlib>
#include <future>
#include <string_view>
#include <vector>

#include "client/import/child_process.h"
#include "client/import/common/allowance.h"
#include "client/import/result_message.h"
#include "tests/client/import/fixture.h"
#include "tests/support_assets/fbx_builder.h"
#include "tests/support_assets/mixamo.h"

// No file is known to defeat a reader's library, so this program replaces a function of one. It is
// zlib's own, unless the data is one of these words.
// NOLINTNEXTLINE(readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name)
int uncompress(Bytef* out, uLongf* out_size, const Bytef* in, uLong in_size) {
  const std::string_view data(reinterpret_cast<const char*>(in), in_size);
  if (data == "crash") std::abort();
  for (volatile bool spins = data == "spin"; spins;) continue;
  static std::vector<std::vector<char>> hoard;
  for (volatile bool hoards = data == "hoard"; hoards;) hoard.emplace_back().reserve(1U << 30U);
  return uncompress2(out, out_size, in, &in_size);
}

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

  std::filesystem::path Crashing() const {
    return Save("crash.fbx", BinaryArmFbx{.deflated = "crash"}.Bytes());
  }
};

TEST_F(IsolationTest, ACrashRefusesTheFileAtFault) {
  ASSERT_TRUE(ReaderProcess::CanStart());
  const std::vector files = {Sound(), Crashing(), Sound()};
  const absl::Status status = ImportAssets(files).status();
  EXPECT_TRUE(absl::IsInvalidArgument(status));
  EXPECT_THAT(status.ToString(), AllOf(HasSubstr("crash.fbx: the file is"), HasSubstr("damaged")));
}

TEST_F(IsolationTest, ARunawayAllocationIsRefused) {
  EXPECT_THAT(Refusal("a.fbx", BinaryArmFbx{.deflated = "hoard"}.Bytes()),
              AllOf(HasSubstr("more memory"), HasSubstr(kAllowanceVariable)));
}

TEST_F(IsolationTest, TimeIsLimitedEvenIfTheCallerIgnoresTheSignal) {
  const auto before = std::signal(kOutOfTimeSignal, SIG_IGN);
  EXPECT_THAT(Refusal("a.fbx", BinaryArmFbx{.deflated = "spin"}.Bytes()), HasSubstr("more time"));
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
