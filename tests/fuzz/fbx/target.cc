// An FBX file, as text or binary.

#include "tests/fuzz/assets/import.h"
#include "tests/support_assets/fbx_builder.h"

namespace posewire::fuzz {
namespace {

std::vector<std::string> Seeds() {
  const auto line = FbxPropertyLine;
  const ArmFbx cycle{
      .arm = line("RotationPivot", "5,0,0") + line("PreRotation", "0,30,0") +
             line("RotationOrder", "4"),
      .frames = {0, 3, 8},
      .take = FbxTakeOfFrames(-4, 12),
      .curve =
          FbxKeysOfKind(0x3004108, "1119092736,0,65545000,0") +
          "Pre-Extrapolation: {\nType: M\n}\nPost-Extrapolation: {\nType: A\nRepetition: 2\n}\n"};
  ArmFbx stretch{.settings = line("UnitScaleFactor", "2.54") + line("UpAxisSign", "-1"),
                 .hand = line("InheritType", "2"),
                 .values = "1,2,0",
                 .curve = FbxKeysOfKind(0x102),
                 .connections = "C: \"PP\",1, \"Lcl Scaling\",2, \"Lcl Scaling\"\n",
                 .property = "Lcl Scaling"};
  stretch.AddLayer(line("Weight", "40") + line("BlendMode", "2"), "Lcl Scaling", "1,2,3")
      .AddLayer(line("Solo", "0"), "Lcl Rotation", "10,90,30");
  ArmFbx face{.frames = {0, 4, 6}, .curve = FbxKeysOfKind(0x208), .axis = "X"};
  face.AddMesh(line("GeometricScaling", "1,2,1"), "30").connections +=
      "C: \"OP\",5,25, \"DeformPercent\"\n";
  return {cycle.Text(), stretch.Text(), face.Text(), BinaryArmFbx().Bytes(),
          BinaryArmFbx{7700, true}.Bytes()};
}

}  // namespace

std::unique_ptr<Target> MakeTarget() { return std::make_unique<AssetTarget>(".fbx", Seeds()); }

}  // namespace posewire::fuzz
