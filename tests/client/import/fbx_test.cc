#include <cstdint>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "tests/client/import/fixture.h"

namespace posewire {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string VectorProperty(const std::string& name, const std::string& numbers) {
  return absl::StrCat("P: \"", name, R"(", "Vector3D", "", "A",)", numbers, "\n");
}

std::string IntProperty(const std::string& name, int value) {
  return absl::StrCat("P: \"", name, R"(", "int", "", "",)", value, "\n");
}

constexpr int64_t kFrame = 46'186'158'000 / 30;

std::string TakeOfFrames(int64_t first, int64_t last) {
  return absl::StrCat(R"(P: "LocalStart", "KTime", "Time", "",)", first * kFrame, "\n",
                      R"(P: "LocalStop", "KTime", "Time", "",)", last * kFrame, "\n");
}

// The same flags and slope for three keys. 2 is a step, 4 a line and 8 a cubic.
std::string KeysOfKind(int flags, const std::string& slope = "0") {
  return absl::StrCat("KeyAttrFlags: *1 {\na: ", flags, "\n}\nKeyAttrDataFloat: *4 {\na: ", slope,
                      ",0,0,0\n}\nKeyAttrRefCount: *1 {\na: 3\n}\n");
}

// An arm with a hand 100 cm along its X, and a take at 30 frames a second that turns the arm
// about Z. Each text member is a list of properties or objects to add.
struct ArmFbx {
  std::string settings;
  std::string arm;
  std::string hand;
  std::string objects;
  std::vector<int64_t> frames = {0, 1, 2};
  std::string values = "0,45,90";
  std::string take;
  std::string curve_node;
  // Further records of the curve.
  std::string curve;
  std::string connections;

  std::string Text() const {
    std::vector<int64_t> times = frames;
    for (int64_t& time : times) time *= kFrame;
    return absl::StrReplaceAll(R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
FBXVersion: 7400
}
GlobalSettings: {
Properties70: {
P: "TimeMode", "enum", "", "",6
$settings}
}
Objects: {
Model: 1, "Model::arm", "LimbNode" {
Version: 232
Properties70: {
P: "RotationActive", "bool", "", "",1
$arm}
}
Model: 2, "Model::hand", "LimbNode" {
Version: 232
Properties70: {
P: "Lcl Translation", "Lcl Translation", "", "A",100,0,0
$hand}
}
AnimationStack: 3, "AnimStack::wave", "" {
Properties70: {
$take}
}
AnimationLayer: 4, "AnimLayer::base", "" {
}
AnimationCurveNode: 5, "AnimCurveNode::", "" {
Properties70: {
$node}
}
AnimationCurve: 6, "AnimCurve::", "" {
KeyTime: *$count {
a: $times
}
KeyValueFloat: *$count {
a: $values
}
$curve}
$objects}
Connections: {
C: "OO",1,0
C: "OO",2,1
C: "OO",4,3
C: "OO",5,4
C: "OP",5,1, "Lcl Rotation"
C: "OP",6,5, "d|Z"
$connections}
)",
                               {{"$settings", settings},
                                {"$arm", arm},
                                {"$hand", hand},
                                {"$take", take},
                                {"$node", curve_node},
                                {"$curve", curve},
                                {"$connections", connections},
                                {"$objects", objects},
                                {"$count", absl::StrCat(frames.size())},
                                {"$times", absl::StrJoin(times, ",")},
                                {"$values", values}});
  }
};

// Appends records in the binary form of version 7400.
struct BinaryFbx {
  std::string bytes = std::string("Kaydara FBX Binary  \0\x1A\0", 23) + Packed<uint32_t>({7400});

  static std::string Long(int64_t value) { return "L" + Packed<int64_t>({value}); }
  static std::string Int(int32_t value) { return "I" + Packed<int32_t>({value}); }
  static std::string String(const std::string& text) {
    return "S" + Packed<uint32_t>({static_cast<uint32_t>(text.size())}) + text;
  }

  void Add(const std::string& name, const std::vector<std::string>& values,
           const std::function<void()>& add_children = nullptr) {
    const size_t start = bytes.size();
    const std::string joined = absl::StrJoin(values, "");
    bytes += Packed<uint32_t>(
        {0, static_cast<uint32_t>(values.size()), static_cast<uint32_t>(joined.size())});
    bytes += static_cast<char>(name.size()) + name + joined;
    if (add_children) {
      add_children();
      EndList();
    }
    bytes.replace(start, 4, Packed<uint32_t>({static_cast<uint32_t>(bytes.size())}));
  }

  void EndList() { bytes.append(13, '\0'); }
};

constexpr double kLastFrame = 2.0 / 30;

using FbxTest = ImportTest;

TEST_F(FbxTest, ConvertsCentimetresAndFrames) {
  const ImportedRig imported = Import("a.fbx", ArmFbx().Text());
  EXPECT_THAT(BoneNames(imported.rig), ElementsAre("arm", "hand"));
  ASSERT_THAT(ClipNames(imported.rig), ElementsAre("wave"));
  EXPECT_NEAR(imported.rig.clips(0).duration(), kLastFrame, 1e-6);
  EXPECT_THAT(PoseOfBone(imported.rig, "hand", kLastFrame).position, IsAt(0, 1, 0));
  EXPECT_THAT(imported.notes, Says("0.01 m"));
  EXPECT_THAT(imported.warnings, IsEmpty());
}

TEST_F(FbxTest, TakesAxesFromTheFileUnlessOverridden) {
  const std::string z_up = IntProperty("UpAxis", 2) + IntProperty("FrontAxis", 1);
  const std::string right_handed =
      ArmFbx{.settings = z_up + IntProperty("FrontAxisSign", -1)}.Text();
  const auto hand = [&](const std::string& file) {
    return PoseOfBone(Import("a.fbx", file).rig, "hand", kLastFrame).position;
  };
  EXPECT_THAT(hand(right_handed), IsAt(0, 0, -1));
  EXPECT_THAT(hand(ArmFbx{.settings = z_up}.Text()), IsAt(0, 0, 1));
  options().up_axis = UpAxis::kY;
  options().metres_per_unit = 0.02;
  EXPECT_THAT(hand(right_handed), IsAt(0, 2, 0));
}

TEST_F(FbxTest, FoldsPreAndPostRotationsIntoTheBone) {
  const ImportedRig imported =
      Import("a.fbx", ArmFbx{.arm = VectorProperty("PreRotation", "90,0,0") +
                                    VectorProperty("PostRotation", "0,0,45") +
                                    VectorProperty("Lcl Translation", "0,100,0")}
                          .Text());
  EXPECT_THAT(BoneNames(imported.rig), ElementsAre("arm", "hand"));
  EXPECT_THAT(RestOfBone(imported.rig, "hand").position, IsAt(kHalfRoot, 1, -kHalfRoot));
  EXPECT_THAT(PoseOfBone(imported.rig, "hand", kLastFrame).position, IsAt(kHalfRoot, 1, kHalfRoot));
  EXPECT_THAT(imported.warnings, IsEmpty());
}

TEST_F(FbxTest, TurnsAboutAPivotAndLeavesGeometricOffsetsToTheMesh) {
  const v1::Rig rig =
      Import("a.fbx", ArmFbx{.arm = VectorProperty("RotationPivot", "50,0,0") +
                                    VectorProperty("GeometricTranslation", "0,0,70")}
                          .Text())
          .rig;
  EXPECT_THAT(PoseOfBone(rig, "arm", kLastFrame).position, IsAt(0.5, -0.5, 0));
  EXPECT_THAT(PoseOfBone(rig, "hand", kLastFrame).position, IsAt(0.5, 0.5, 0));
}

TEST_F(FbxTest, AMirroredBoneHasTheSameSignsInItsKeysAsAtRest) {
  const v1::Rig rig =
      Import("a.fbx", ArmFbx{.arm = VectorProperty("Lcl Scaling", "-1,1,1")}.Text()).rig;
  EXPECT_THAT(PoseOfBone(rig, "hand", kLastFrame).position, IsAt(0, -1, 0));
  EXPECT_EQ(rig.bones(0).scale().x(), -1);
  EXPECT_GT(rig.clips(0).tracks(2).keys().values(1), 0);
}

TEST_F(FbxTest, WarnsOfWhatCannotBeReadExactly) {
  const auto warnings = [&](const ArmFbx& fbx) { return Import("a.fbx", fbx.Text()).warnings; };
  const std::string scaled = VectorProperty("Lcl Scaling", "2,2,2");
  EXPECT_THAT(warnings({.arm = scaled, .hand = IntProperty("InheritType", 2)}),
              Says("segment scale"));
  EXPECT_THAT(warnings({.arm = scaled}), IsEmpty());
  EXPECT_THAT(warnings({.hand = IntProperty("InheritType", 2)}), IsEmpty());
  EXPECT_THAT(warnings({.hand = VectorProperty("PreRotation", "9,0,0")}), Says("RotationActive"));
  EXPECT_THAT(warnings({.hand = IntProperty("RotationOrder", 3)}), Says("RotationActive"));
  EXPECT_THAT(warnings({.arm = IntProperty("RotationOrder", 3)}), IsEmpty());
  EXPECT_THAT(warnings({.arm = IntProperty("RotationOrder", 6)}), Says("spheric"));
  EXPECT_THAT(warnings({.connections = "C: \"OO\",2,0\n"}), Says("several parents"));
  const std::string layer = "AnimationLayer: 7, \"AnimLayer::b\", \"\" {\n}\n";
  EXPECT_THAT(warnings({.objects = layer, .connections = "C: \"OO\",7,3\nC: \"OO\",5,7\n"}),
              Says("layers"));
  EXPECT_THAT(warnings({.objects = layer, .connections = "C: \"OO\",7,3\n"}), IsEmpty());
  EXPECT_THAT(warnings({.objects = "Constraint: 7, \"Constraint::b\", \"Aim\" {\n}\n"}),
              Says("constraints"));
  EXPECT_THAT(Import("a.fbx", Edited(ArmFbx().Text(), "Model::hand", "Model::arm")).warnings,
              Says("share the names \"arm\""));
}

TEST_F(FbxTest, WarnsOfDistantKeysUnlessALineJoinsThem) {
  const auto warnings = [&](const std::string& values, const std::string& curve) {
    return Import("a.fbx", ArmFbx{.frames = {0, 10, 20}, .values = values, .curve = curve}.Text())
        .warnings;
  };
  EXPECT_THAT(warnings("0,45,90", KeysOfKind(8)), Says("baked or resampled"));
  EXPECT_THAT(warnings("0,45,90", KeysOfKind(2)), Says("baked or resampled"));
  EXPECT_THAT(warnings("0,45,90", KeysOfKind(4)), IsEmpty());
  EXPECT_THAT(warnings("5,5,5", KeysOfKind(8)), IsEmpty());
  // A slope of 90 degrees a second, as a float and as that float's bits.
  EXPECT_THAT(warnings("5,5,5", KeysOfKind(8, "90.0")), Says("baked or resampled"));
  EXPECT_THAT(warnings("5,5,5", KeysOfKind(8, "1119092736")), Says("baked or resampled"));
  EXPECT_THAT(Import("a.fbx", ArmFbx{.curve = KeysOfKind(8)}.Text()).warnings, IsEmpty());

  const ArmFbx two_axes{.frames = {0, 10, 20}, .connections = "C: \"OP\",6,5, \"d|X\"\n"};
  EXPECT_THAT(Import("a.fbx", two_axes.Text()).warnings, Says("baked or resampled"));
}

TEST_F(FbxTest, WarnsOfValuesThatAssimpDrops) {
  const auto warnings = [&](const ArmFbx& fbx) { return Import("a.fbx", fbx.Text()).warnings; };
  EXPECT_THAT(warnings({.frames = {0, 10, 20}, .take = TakeOfFrames(0, 15)}), Says("their end"));
  EXPECT_THAT(warnings({.frames = {0, 10, 20}, .take = TakeOfFrames(0, 10)}), IsEmpty());

  const std::string tilted = VectorProperty("Lcl Rotation", "30,0,0");
  EXPECT_THAT(warnings({.arm = tilted}), IsEmpty());
  EXPECT_THAT(warnings({.arm = tilted + VectorProperty("RotationPivot", "5,0,0")}),
              Says("axes without keys"));
  EXPECT_THAT(warnings({.curve_node = R"(P: "d|X", "Number", "", "A",30)" + std::string("\n")}),
              Says("axes without keys"));

  EXPECT_THAT(warnings({.take = TakeOfFrames(0, 9), .curve = "Post-Extrapolation: {\n}\n"}),
              Says("outside their keys"));
  EXPECT_THAT(Import("a.fbx", Edited(ArmFbx().Text(), "5,1, \"Lcl Rotation", "5,1, \"PreRotation"))
                  .warnings,
              Says("animate pivots or joint orientations"));
}

TEST_F(FbxTest, WarnsOfLooseAndContradictoryNodes) {
  EXPECT_THAT(Import("a.fbx", Edited(ArmFbx().Text(), "C: \"OO\",2,1\n", "")).warnings,
              Says("bones \"hand\" are attached to nothing"));
  EXPECT_THAT(
      Import("a.fbx", ArmFbx{.hand = VectorProperty("Lcl Translation", "7,0,0")}.Text()).warnings,
      Says("twice"));
}

TEST_F(FbxTest, ReadsQuotesInNamesAndTheNewerUnitOfTime) {
  std::string text = Edited(ArmFbx().Text(), "Model::hand", "Model::&quot;hand&quot;");
  text = Edited(text, "FBXVersion",
                "FBXHeaderVersion: 1004\nOtherFlags: {\nTCDefinition: 0\n}\nFBXVersion");
  text = Edited(text, absl::StrCat("0,", kFrame, ",", 2 * kFrame), "0,4704000,9408000");
  const v1::Rig rig = Import("a.fbx", text).rig;
  EXPECT_NEAR(rig.clips(0).duration(), kLastFrame, 1e-6);
  EXPECT_THAT(PoseOfBone(rig, "\"hand\"", kLastFrame).position, IsAt(0, 1, 0));
}

TEST_F(FbxTest, IgnoresUserPropertiesOfAnyType) {
  const ArmFbx fbx{.arm = R"(P: "cue", "KTime", "Time", "U",46186158000
P: "tint", "ColorAndAlpha", "", "U",1,0,0,1
)"};
  EXPECT_THAT(PoseOfBone(Import("a.fbx", fbx.Text()).rig, "hand", kLastFrame).position,
              IsAt(0, 1, 0));
}

TEST_F(FbxTest, ReadsTextHoweverItWasSaved) {
  const std::string text = ArmFbx().Text();
  const std::string expected = Import("a.fbx", text).rig.SerializeAsString();
  for (const std::string& saved : {"\xEF\xBB\xBF" + text, AsUtf16(text, false),
                                   absl::StrReplaceAll(text, {{"\n", "\r\n\r\n\t"}}),
                                   absl::StrReplaceAll(text, {{"\n", "\r"}})}) {
    EXPECT_EQ(Import("A.FBX", saved).rig.SerializeAsString(), expected);
  }
}

TEST_F(FbxTest, RefusesOldAndCutOffText) {
  const std::string text = ArmFbx().Text();
  EXPECT_THAT(Refusal("a.fbx", text + ";Takes section\n;---"), HasSubstr("cut off"));
  EXPECT_THAT(Import("a.fbx", text + "; The end\n").warnings, IsEmpty());
  EXPECT_THAT(Refusal("a.fbx", Edited(text, "7400", "6100")), HasSubstr("version 6100"));
  for (size_t size = text.find("Global"); size < text.size() - 1; ++size) {
    const std::string cut = text.substr(0, size);
    EXPECT_THAT(ReadHere("a.fbx", cut).ToString(), HasSubstr("cut off")) << cut;
  }
}

TEST_F(FbxTest, ReadsBinaryAndRefusesItCutOff) {
  using B = BinaryFbx;
  B fbx;
  fbx.Add("FBXHeaderExtension", {}, [&] { fbx.Add("FBXVersion", {B::Int(7400)}); });
  fbx.Add("Objects", {}, [&] {
    fbx.Add("Model", {B::Long(1), B::String({"arm\0\1Model", 10}), B::String("LimbNode")},
            [&] { fbx.Add("Version", {B::Int(232)}); });
  });
  fbx.Add("Connections", {}, [&] { fbx.Add("C", {B::String("OO"), B::Long(1), B::Long(0)}); });
  fbx.EndList();
  EXPECT_THAT(BoneNames(Import("a.fbx", fbx.bytes).rig), ElementsAre("arm"));
  for (size_t size = 1; size < fbx.bytes.size(); ++size) {
    EXPECT_THAT(ReadHere("a.fbx", fbx.bytes.substr(0, size)).ToString(), HasSubstr("cut off"))
        << size;
  }
  const std::string footer =
      "\xFA\xBC" + std::string(150, '\0') + "\xEC\xE9\x0C\xE3\x75\x8F\x29\x0B";
  EXPECT_THAT(BoneNames(Import("a.fbx", fbx.bytes + footer).rig), ElementsAre("arm"));
  EXPECT_THAT(Refusal("a.fbx", fbx.bytes + footer.substr(0, 155)), HasSubstr("cut off"));
}

}  // namespace
}  // namespace posewire
