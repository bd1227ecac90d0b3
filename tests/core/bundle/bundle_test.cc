// What a runtime refuses to load. The invariants show that what it loads is what was compiled.
#include "core/runtime/bundle/bundle.h"

#include "tests/support/stage.h"

namespace posewire::test {
namespace {

std::string SmallBundle() {
  return WriteBundle(*CompileYaml("{nodes: {id: n, clip: {name: wave}}, output: n}").value());
}

std::optional<Reason> Refusal(std::string_view bytes) {
  const Result<GraphHandle> loaded = LoadBundle(bytes);
  return loaded.ok() ? std::nullopt : std::optional(loaded.error().reason);
}

TEST(Bundle, NamesItsGraphAndIsTheSameForEachCompile) {
  const std::string bundle = SmallBundle();
  const Result<GraphHandle> loaded = LoadBundle(bundle);
  ASSERT_TRUE(loaded.ok());
  EXPECT_EQ((*loaded)->id(), "main");
  EXPECT_EQ((*loaded)->bone_names.Find("mixamorig:hips"), 1);
  EXPECT_TRUE(bundle == SmallBundle());
}

TEST(Bundle, OneThatIsCutOffAnywhereIsRefused) {
  const std::string bundle = SmallBundle();
  for (size_t size = 0; size < bundle.size(); ++size) {
    ASSERT_EQ(Refusal(std::string_view(bundle).substr(0, size)), Reason::kFileCutOff) << size;
  }
}

TEST(Bundle, OneWithAnyByteChangedOrAddedIsRefused) {
  std::string bundle = SmallBundle();
  constexpr size_t kChecksumAt = 24;
  for (size_t at = 0; at < bundle.size(); ++at) {
    const char sound = std::exchange(bundle[at], static_cast<char>(bundle[at] ^ 1 << at % 7));
    const std::optional<Reason> reason = Refusal(bundle);
    ASSERT_TRUE(at < kChecksumAt ? reason.has_value() : reason == Reason::kFileDamaged) << at;
    bundle[at] = sound;
  }
  EXPECT_EQ(Refusal(bundle + '\n'), Reason::kFileDamaged);
}

TEST(Bundle, AnotherVersionOrKindOfFileIsRefusedAsSuch) {
  std::string bundle = SmallBundle();
  bundle[12] = 1;
  const Result<GraphHandle> loaded = LoadBundle(bundle);
  ASSERT_FALSE(loaded.ok());
  EXPECT_EQ(loaded.error().reason, Reason::kWrongBundleVersion);
  EXPECT_THAT(loaded.error().message, testing::HasSubstr("behaviour version 1, but"));
  EXPECT_EQ(Refusal("nodes: []"), Reason::kWrongFileKind);
}

}  // namespace
}  // namespace posewire::test
