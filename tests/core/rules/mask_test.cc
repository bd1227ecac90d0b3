// multi_blend_per_bone: bone weights, rotation modes, commanded fades and rules.
#include "core/base/messages.h"
#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using ::testing::HasSubstr;

// Masks over `source`. With the inputs `nothing` and `shift`, a bone's local Z is its weight.
std::string Layers(const std::string& masks, const std::string& source = "nothing",
                   const std::string& rotation_blend = "parent_bone_space") {
  return Fill(R"(
    parameters: [{name: x, float: 0}, {name: ready, bool: false}]
    variables: {name: was_ready, expression: ready}
    montages: {name: hit, slot: action, clip: one, blend_in: 0.5}
    nodes:
      - {id: nothing, clip: {name: rest}}
      - {id: shift, clip: {name: shift}}
      - {id: lean, clip: {name: lean}}
      - {id: twist, clip: {name: twist}}
      - {id: timed, clip: {name: b}}
      - {id: other, clip: {name: a}}
      - {id: gait, blend: {a: nothing, b: other, weight: x}}
      - {id: action, slot: {source: gait}}
      - {id: layers, multi_blend_per_bone: {source: $1, masks: [$0], rotation_blend: $2}}
    output: layers)",
              {masks, source, rotation_blend});
}

// One mask on the head, with further fields.
std::string HeadMask(const std::string& fields, const std::string& source = "action") {
  return Layers("{input: shift, branches: {bone: head}, " + fields + "}", source);
}

double MaskWeight(Stage& stage, const std::string& bone = "head") {
  return stage.Local(bone).position.z;
}

void ExpectBoneWeights(const std::string& masks, const std::map<std::string, double>& weights) {
  Stage stage(Layers(masks));
  stage.Step(0);
  const v1::Rig rig = TestRig();
  for (const v1::Bone& bone : rig.bones()) {
    const double expected = weights.contains(bone.name()) ? weights.at(bone.name()) : 0;
    EXPECT_THAT(MaskWeight(stage, bone.name()), IsAbout(expected)) << bone.name();
  }
}

std::string FadeTo(const std::string& weight, const std::string& seconds) {
  return Fill("{set_mask_weight: {node: layers, mask: 0, weight: $0, blend_time: $1}}",
              {weight, seconds});
}

TEST(MaskBones, ABranchCoversItsBoneAndAllBelow) {
  ExpectBoneWeights("{input: shift, branches: [{bone: arm}, {bone: foot}]}",
                    {{"arm", 1}, {"forearm", 1}, {"hand", 1}, {"foot", 1}});
}

TEST(MaskBones, AnIncreaseRampsAndClamps) {
  ExpectBoneWeights("{input: shift, branches: {bone: spine, weight_increase: 0.25}}",
                    {{"spine", 0.25},
                     {"chest", 0.5},
                     {"head", 0.75},
                     {"arm", 0.75},
                     {"forearm", 1},
                     {"hand", 1}});
}

TEST(MaskBones, TheNearestBranchGovernsWhateverTheOrder) {
  ExpectBoneWeights(
      "{input: shift, branches: [{bone: hand, weight_increase: 0.25}, "
      "{bone: arm, weight_increase: -1}, {bone: spine}]}",
      {{"spine", 1}, {"chest", 1}, {"head", 1}, {"hand", 0.25}});
}

TEST(MaskBones, AnIncreaseOfZeroHoldsTheParentsWeight) {
  ExpectBoneWeights(
      "{input: shift, branches: [{bone: thigh, weight_increase: 0.4}, "
      "{bone: shin, weight_increase: 0}]}",
      {{"thigh", 0.4}, {"shin", 0.4}, {"foot", 0.4}});
}

TEST(MaskBones, MasksApplyInOrderByMaskWeightTimesBoneWeight) {
  ExpectBoneWeights(
      "{input: shift, branches: {bone: thigh}, weight: 0.8}, "
      "{input: nothing, branches: {bone: shin, weight_increase: 0.5}, weight: 0.5}",
      {{"thigh", 0.8}, {"shin", 0.6}, {"foot", 0.4}});
}

TEST(MaskBones, TheSourceStaysFullyRelevantAndAMaskHasItsEffectiveWeight) {
  Stage stage(Layers("{input: timed, branches: {bone: root}, weight: x}", "other"));
  stage.Step(1, "{set: {x: 1}}");
  stage.Step(0.5, "{set: {x: 0.25}}");
  EXPECT_THAT(stage.Time("a"), IsAbout(1.5));
  const v1::Inspection::Node layers = *stage.Inspect().nodes().rbegin();
  EXPECT_EQ(layers.children().at(0).weight(), 1);
  EXPECT_EQ(layers.children().at(1).weight(), 0.25);
}

TEST(MaskRotation, InParentBoneSpaceTheLayerSwaysWithTheSource) {
  Stage stage(Layers("{input: twist, branches: {bone: spine}}", "lean"));
  stage.Step(0);
  EXPECT_THAT(stage.Model("spine").rotation, IsRotation(Turn(kZ, 90) * Turn(kY, 60)));
}

TEST(MaskRotation, InMeshSpaceTheLayerKeepsItsFacingWhilePositionsStayLocal) {
  Stage stage(Layers("{input: twist, branches: {bone: spine}}", "lean", "mesh_space"));
  stage.Step(0);
  EXPECT_THAT(stage.Model("spine").rotation, IsRotation(Turn(kY, 60)));
  EXPECT_THAT(stage.Model("chest").rotation, IsRotation(Turn(kY, 120)));
  EXPECT_THAT(stage.Model("spine").position, IsNear({-0.25, 1, 0}));
  EXPECT_THAT(stage.Model("chest").position, IsNear({-0.25, 1.25, 0}));
}

TEST(MaskRotation, InMeshSpaceOnlyBonesWhoseWeightDiffersFromTheirParentsAreConverted) {
  Stage stage(Layers("{input: twist, branches: {bone: spine}, weight: 0.5}", "lean", "mesh_space"));
  stage.Step(0);
  EXPECT_THAT(stage.Model("spine").rotation, IsRotation(Nlerp(Turn(kZ, 90), Turn(kY, 60), 0.5)));
  EXPECT_THAT(stage.Local("chest").rotation, IsRotation(Turn(kY, 30)));
}

TEST(MaskRotation, InMeshSpaceEachBoneOfARampIsConvertedUnderItsBlendedParent) {
  Stage stage(Layers("{input: twist, branches: {bone: spine, weight_increase: 0.25}}", "lean",
                     "mesh_space"));
  stage.Step(0);
  EXPECT_THAT(stage.Model("spine").rotation, IsRotation(Nlerp(Turn(kZ, 90), Turn(kY, 60), 0.25)));
  EXPECT_THAT(stage.Model("chest").rotation, IsRotation(Nlerp(Turn(kZ, 90), Turn(kY, 120), 0.5)));
}

TEST(MaskRotation, InMeshSpaceALimbThatIsCutOutKeepsTheSourcesFacing) {
  Stage stage(Layers("{input: twist, branches: [{bone: spine}, {bone: arm, weight_increase: -1}]}",
                     "lean", "mesh_space"));
  stage.Step(0);
  EXPECT_THAT(stage.Model("arm").rotation, IsRotation(Turn(kZ, 90)));
  EXPECT_THAT(stage.Local("forearm").rotation, IsRotation({}));
}

TEST(MaskRotation, InMeshSpaceTheLayersFacingHoldsUnderNegativeScales) {
  for (const Vec3 scale : {Vec3{-1, 1, 1}, {1, -1, 1}, {1, 1, -1}, {-1, -1, 1}, {-1, -1, -1}}) {
    v1::Rig rig = TestRig();
    Write(scale, rig.mutable_bones(BoneIndex(rig, "hips"))->mutable_scale());
    const auto spine_to_hand = [&](const std::string& source) {
      Stage stage(Layers("{input: twist, branches: {bone: spine}}", source, "mesh_space"), rig);
      stage.Step(0);
      return stage.Model("hand").position - stage.Model("spine").position;
    };
    EXPECT_THAT(spine_to_hand("lean"), IsNear(spine_to_hand("nothing"))) << VectorText(scale);
  }
}

TEST(MaskFade, MovesLinearlyFromWhereItIs) {
  Stage stage(HeadMask("weight: 0.2"));
  stage.Step(0.25, FadeTo("1", "1"));
  EXPECT_THAT(MaskWeight(stage), IsAbout(0.4));
  stage.Step(0.25, FadeTo("0", "0.5"));
  EXPECT_THAT(MaskWeight(stage), IsAbout(0.2));
  stage.Step(5);
  EXPECT_THAT(MaskWeight(stage), IsAbout(0));
  stage.Step(0, FadeTo("0.7", "0"));
  EXPECT_THAT(MaskWeight(stage), IsAbout(0.7));
}

TEST(MaskFade, AFadeUpIsPendingUntilAllowedAndThenRunsOn) {
  Stage stage(HeadMask("weight: 0, can_blend_in: ready, can_blend_out: false"));
  stage.Step(5, FadeTo("1", "1"));
  EXPECT_THAT(MaskWeight(stage), IsAbout(0));
  stage.Step(0.25, "{set: {ready: true}}");
  EXPECT_THAT(MaskWeight(stage), IsAbout(0.25));
  stage.Step(0.25, "{set: {ready: false}}");
  EXPECT_THAT(MaskWeight(stage), IsAbout(0.5));
}

TEST(MaskFade, AFadeDownWaitsEvenIfItIsInstant) {
  Stage stage(HeadMask("can_blend_out: ready, can_blend_in: false"));
  stage.Step(5, FadeTo("0", "0"));
  EXPECT_THAT(MaskWeight(stage), IsAbout(1));
  stage.Step(0, "{set: {ready: true}}");
  EXPECT_THAT(MaskWeight(stage), IsAbout(0));
}

TEST(MaskFade, ItsConditionsReadThePreviousStepsVariables) {
  Stage stage(HeadMask("weight: 0, can_blend_in: was_ready"));
  stage.Step(0.25, FadeTo("1", "1") + ", {set: {ready: true}}");
  EXPECT_THAT(MaskWeight(stage), IsAbout(0));
  stage.Step(0.25);
  EXPECT_THAT(MaskWeight(stage), IsAbout(0.25));
}

TEST(MaskFade, RunsWhileItsNodeIsIrrelevant) {
  Stage stage(R"(
    parameters: {name: show, bool: false}
    nodes:
      - {id: nothing, clip: {name: rest}}
      - {id: shift, clip: {name: shift}}
      - id: layers
        multi_blend_per_bone: {source: nothing, masks: {input: shift, branches: {bone: head}}}
      - {id: top, blend: {a: nothing, b: layers, weight: show}}
    output: top)");
  stage.Step(0.5, FadeTo("0", "1"));
  stage.Step(0.25, "{set: {show: true}}");
  EXPECT_THAT(MaskWeight(stage), IsAbout(0.25));
}

TEST(MaskFade, AnExpressionDrivesTheMaskAndRefusesTheCommand) {
  Stage stage(HeadMask("weight: x * 2", "nothing"));
  stage.Step(0, "{set: {x: 0.25}}");
  EXPECT_THAT(MaskWeight(stage), IsAbout(0.5));
  stage.Step(0, "{set: {x: 3}}");
  EXPECT_THAT(MaskWeight(stage), IsAbout(1));
  EXPECT_EQ(
      stage.Send("{commands: {character: 1, set_mask_weight: {node: layers}}}").status().code(),
      absl::StatusCode::kInvalidArgument);
}

TEST(MaskRules, SwitchAtOnceOnThisStepsMontagesAndKeepTheCommandedWeight) {
  Stage stage(HeadMask("rules: {first: {node: action}}"));
  stage.Step(0.5, FadeTo("0", "2"));
  EXPECT_THAT(MaskWeight(stage), IsAbout(0));
  stage.Step(0, "{play_montage: {name: hit}}");
  EXPECT_THAT(MaskWeight(stage), IsAbout(0.75));
  stage.Step(1);
  EXPECT_THAT(MaskWeight(stage), IsAbout(0));
}

TEST(MaskRules, TheMaskIsOffOnlyIfAllHoldAndARuleHoldsIfEitherCheckDoes) {
  const std::string yes = "{node: gait, check: child_relevant, child: 0}";
  const std::string no = "{node: gait, check: child_relevant, child: 1}";
  for (const auto& [rules, weight] : {std::pair{"{first: $0}, {first: $0}", 0},
                                      {"{first: $0}, {first: $1}", 1},
                                      {"{first: $1, second: $0}", 0},
                                      {"{first: $0, second: $1}", 0},
                                      {"{first: $1, second: $1}", 1},
                                      {"", 1}}) {
    Stage stage(HeadMask("rules: [" + Fill(rules, {yes, no}) + "]"));
    stage.Step(0);
    EXPECT_THAT(MaskWeight(stage), IsAbout(weight)) << rules;
  }
}

TEST(MaskRules, ChildChecksUseTheThresholdsOfRelevantAndFull) {
  const Strings weights = {"0.00001", "0.00002", "0.99998", "0.999991"};
  const std::map<std::string, std::string> holds = {{"child_relevant", "-xxx"},
                                                    {"child_not_relevant", "x---"},
                                                    {"child_full_weight", "---x"},
                                                    {"child_not_full_weight", "xxx-"}};
  for (const auto& [check, expected] : holds) {
    Stage stage(HeadMask("rules: {first: {node: gait, child: 1, check: " + check + "}}"));
    std::string actual;
    for (const std::string& weight : weights) {
      stage.Step(0, "{set: {x: " + weight + "}}");
      stage.Step(0);
      actual += MaskWeight(stage) < 0.5 ? 'x' : '-';
    }
    EXPECT_EQ(actual, expected) << check;
  }
}

TEST(MaskRules, ASlotsChildIsReadAsOfThisStep) {
  Stage stage(HeadMask("rules: {first: {node: action, check: child_full_weight}}"));
  stage.Step(0.25);
  EXPECT_THAT(MaskWeight(stage), IsAbout(0));
  stage.Step(0.25, "{play_montage: {name: hit}}");
  EXPECT_THAT(MaskWeight(stage), IsAbout(1));
}

TEST(MaskRules, AnyOtherNodeIsReadAsOfItsLastUpdateBeforeThisStep) {
  Stage stage(HeadMask("rules: {first: {node: gait, check: child_relevant, child: 1}}"));
  stage.Step(0.25, "{set: {x: 1}}");
  EXPECT_THAT(MaskWeight(stage), IsAbout(1));
  stage.Step(0.5, "{play_montage: {name: hit}}, {set: {x: 0}}");  // The montage covers `gait`.
  EXPECT_THAT(MaskWeight(stage), IsAbout(0));
  stage.Step(0.25);
  EXPECT_THAT(MaskWeight(stage), IsAbout(0));
}

TEST(MaskRules, ASlotUnderItsOwnMaskWorksAndCostsNothingWhileOff) {
  Stage stage(
      Layers("{input: action, branches: {bone: root}, rules: {first: {node: action}}}", "timed"));
  stage.Step(0.25, "{set: {x: 1}}");
  EXPECT_EQ(stage.Inspect().recipe_size(), 1);
  EXPECT_EQ(stage.SampleCount("b"), 1);
  stage.Step(0.25, "{play_montage: {name: hit}}");
  EXPECT_THAT(stage.Weight("one"), IsAbout(0.5));
  EXPECT_THAT(stage.Time("a"), IsAbout(0.25));
}

TEST(MaskRules, ACheckThatWouldLatchIsACompileError) {
  const std::string mask =
      "{input: action, branches: {bone: root}, rules: {first: {node: gait, check: "
      "child_relevant}}}";
  EXPECT_THAT(CompileErrors(Layers(mask, "timed")), HasSubstr("gait"));
  EXPECT_EQ(CompileErrors(Layers(mask, "gait")), "");
}

TEST(MaskRules, ACheckMustSuitItsNode) {
  EXPECT_THAT(CompileErrors(HeadMask("rules: {first: {node: gait}}")), HasSubstr("rules[0].first"));
  EXPECT_THAT(
      CompileErrors(HeadMask("rules: {first: {node: gait, check: child_relevant, child: 2}}")),
      HasSubstr("rules[0].first"));
}

TEST(MaskCost, AMaskThatIsOffForAnyReasonAddsNothingToTheRecipe) {
  for (const std::string reason : {"weight: 0", "weight: x", "rules: {first: {node: action}}",
                                   "disable_for_non_local_human_players: true"}) {
    Stage stage(HeadMask(reason));
    stage.Step(0.25);
    EXPECT_EQ(stage.Inspect().recipe_size(), 1) << reason;
    EXPECT_EQ(stage.SampleCount("shift"), 0) << reason;
  }
}

TEST(MaskCost, ALocalHumanPlayerGetsTheMasksThatOthersDoNot) {
  Stage stage(HeadMask("disable_for_non_local_human_players: true"));
  stage.Step(0, "{spawn: {local_human_player: true}}, {character: 2, spawn: {}}");
  EXPECT_EQ(stage.SampleCount("shift"), 1);
  EXPECT_THAT(MaskWeight(stage), IsAbout(1));
  EXPECT_THAT(stage.Local("head", "character: 2").position.z, IsAbout(0));
}

}  // namespace
}  // namespace posewire::test
