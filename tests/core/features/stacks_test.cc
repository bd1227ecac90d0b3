// The kernels mix runs of layers in one pass, and leave out positions that no clip moves.
#include <cstring>

#include "tests/support/stage.h"

namespace posewire::test {
namespace {

TEST(Stacks, ALongRunOfLayersIsEachLayerInTurn) {
  // Half of a half turn shortens an unnormalised rotation the most.
  const Quat turn = Normalized(Quat{0.6, 0.8, 0, 0.05});
  v1::Rig rig = TestRig();
  AddClip(rig, "turned", 1);
  AddRotations(rig, "head", {0}, {turn});
  std::string nodes = "{id: n0, clip: {name: rest}},";
  Quat expected;
  for (int i = 1; i <= 150; ++i) {
    nodes += Fill(
        "{id: c$0, clip: {name: by}}, {id: n$0, additive: {source: n$1, layer: c$0, weight: 0.5}},",
        {std::to_string(i), std::to_string(i - 1)});
    expected = expected * Nlerp({}, turn, 0.5);
    if (i != 1 && (i < 14 || i > 17) && i != 150) continue;
    Stage stage("{clips: [{name: by, source: turned, additive: {clip: rest}}], nodes: [" + nodes +
                    "], output: n" + std::to_string(i) + "}",
                rig);
    stage.Step(0.1);
    EXPECT_NEAR(std::abs(Dot(stage.Local("head").rotation, expected)), 1, 1e-6) << i;
  }
}

TEST(Stacks, CharactersPosedTogetherMayMoveDifferentBones) {
  Stage stage(R"({parameters: [{name: far, float: 0}], output: mix, nodes: [
      {id: still, clip: {name: wave}}, {id: shifted, clip: {name: shift}},
      {id: mix, blend: {a: still, b: shifted, weight: far}}]})");
  stage.Step(0.25,
             R"({character: 1, spawn: {}}, {character: 2, spawn: {}}, {character: 3, spawn: {}},
                      {character: 2, set: {far: 1}})");
  const v1::QueryResult result = stage.Ask("{packed_poses: {bones: [foot]}}");
  const std::string& bytes = result.packed_poses().batches(0).data();
  std::array<std::array<float, 10>, 3> feet{};
  ASSERT_EQ(bytes.size(), sizeof(feet));
  std::memcpy(feet.data(), bytes.data(), sizeof(feet));
  // `shift` moves the foot and each of its four ancestors.
  EXPECT_FLOAT_EQ(feet[0][2], 0);
  EXPECT_FLOAT_EQ(feet[1][2], 5);
  EXPECT_FLOAT_EQ(feet[2][2], 0);
}

}  // namespace
}  // namespace posewire::test
