#include "tests/support_assets/mixamo.h"

#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numbers>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"

namespace posewire {
namespace {

constexpr int64_t kTicksPerFrame = 46'186'158'000 / 30;
constexpr int kLayer = 90;

using Triple = std::array<double, 3>;

struct Joint {
  const char* name;
  // Ids count from 1, and 0 is the scene.
  int parent;
  Triple position;
  Triple orientation{};
};

constexpr int kHips = 1;
constexpr int kSpine = 2;
constexpr int kHead = 3;
constexpr int kLeftLeg = 5;
constexpr int kRightLeg = 8;
constexpr std::array<Joint, 10> kJoints = {{
    {"Hips", 0, {0, 100, 0}},
    {"Spine", kHips, {0, 10, 0}, {0, 90, 0}},
    {"Head", kSpine, {0, 40, 0}, {0, -90, 0}},
    {"HeadTop_End", kHead, {0, 25, 0}},
    {"LeftUpLeg", kHips, {10, 0, 0}, {0, 0, 180}},
    {"LeftLeg", kLeftLeg, {0, 45, 0}},
    {"LeftFoot", kLeftLeg + 1, {0, 45, 0}},
    {"RightUpLeg", kHips, {-10, 0, 0}, {0, 0, 180}},
    {"RightLeg", kRightLeg, {0, 45, 0}},
    {"RightFoot", kRightLeg + 1, {0, 45, 0}},
}};

template <typename Numbers>
std::string Array(const char* name, const Numbers& numbers) {
  return absl::Substitute("$0: *$1 {\na: $2\n}\n", name, numbers.size(),
                          absl::StrJoin(numbers, ","));
}

class MixamoWriter {
 public:
  explicit MixamoWriter(const MixamoFbx& file) : file_(file) {}

  std::string Text() && {
    for (size_t i = 0; i < kJoints.size(); ++i) AddJoint(static_cast<int>(i) + 1, kJoints[i]);
    if (file_.skin) AddSkin();
    AddTakes();
    return absl::Substitute(R"(; FBX 7.7.0 project file
FBXHeaderExtension: {
FBXVersion: 7700
}
GlobalSettings: {
Properties70: {
P: "UnitScaleFactor", "double", "Number", "",1
P: "TimeMode", "enum", "", "",6
}
}
Objects: {
$0}
Connections: {
$1}
)",
                            objects_, connections_);
  }

 private:
  // Gives its id. `head` is what follows that.
  int Add(const char* kind, const std::string& head, const std::string& body, int owner,
          const std::string& property = "", int id = 0) {
    if (id == 0) id = next_id_++;
    absl::SubstituteAndAppend(&objects_, "$0: $1, $2 {\n$3}\n", kind, id, head, body);
    if (owner >= 0) Connect(id, owner, property);
    return id;
  }

  void Connect(int id, int owner, const std::string& property = "") {
    absl::SubstituteAndAppend(
        &connections_, property.empty() ? "C: \"OO\",$0,$1$2\n" : "C: \"OP\",$0,$1, \"$2\"\n", id,
        owner, property);
  }

  void AddJoint(int id, const Joint& joint) {
    const std::string body =
        absl::Substitute(R"(Version: 232
Properties70: {
P: "PreRotation", "Vector3D", "Vector", "",$0
P: "RotationActive", "bool", "", "",1
P: "InheritType", "enum", "", "",1
P: "Lcl Translation", "Lcl Translation", "", "A+",$1
}
)",
                         absl::StrJoin(joint.orientation, ","), absl::StrJoin(joint.position, ","));
    Add("Model", absl::Substitute(R"("Model::$0$1", "LimbNode")", file_.prefix, joint.name), body,
        joint.parent, "", id);
  }

  // An octahedron about the hips, and another above the head's joint.
  void AddSkin() {
    std::vector<double> vertices;
    std::vector<int> corners;
    for (const double height : {100, 162}) {
      const int first = static_cast<int>(vertices.size()) / 3;
      vertices.insert(vertices.end(), {12, height, 0, -12, height, 0, 0, height + 12, 0, 0,
                                       height - 12, 0, 0, height, 12, 0, height, -12});
      for (int face = 0; face < 8; ++face) {
        corners.insert(corners.end(),
                       {first + face % 2, first + 2 + face / 2 % 2, -(first + 4 + face / 4) - 1});
      }
    }
    const int model = Add("Model", R"("Model::Beta_Surface", "Mesh")", "Version: 232\n", 0);
    const int geometry =
        Add("Geometry", R"("Geometry::", "Mesh")",
            Array("Vertices", vertices) + Array("PolygonVertexIndex", corners), model);
    const int skin = Add("Deformer", R"("Deformer::", "Skin")", "Version: 101\n", geometry);
    AddCluster(skin, kHips, 100, {0, 1, 2, 3, 4, 5});
    AddCluster(skin, kHead, 150, {6, 7, 8, 9, 10, 11});
  }

  void AddCluster(int skin, int joint, int height, const std::vector<int>& vertices) {
    const auto raised = [](int y) {
      return std::array{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, y, 0, 1};
    };
    Connect(joint,
            Add("Deformer", R"("SubDeformer::", "Cluster")",
                Array("Indexes", vertices) + Array("Weights", std::vector(vertices.size(), 1)) +
                    Array("Transform", raised(-height)) + Array("TransformLink", raised(height)),
                skin));
  }

  void AddTakes() {
    const int empty = Add("AnimationStack", R"("AnimStack::Take 001", "")", "", -1);
    Add("AnimationLayer", R"("AnimLayer::BaseLayer", "")", "", empty);
    const int take =
        Add("AnimationStack", R"("AnimStack::mixamo.com", "")",
            absl::StrCat("Properties70: {\nP: \"LocalStop\", \"KTime\", \"Time\", \"\",",
                         file_.frames * kTicksPerFrame, "\n}\n"),
            -1);
    Add("AnimationLayer", R"("AnimLayer::Layer0", "")", "", take, "", kLayer);
    if (file_.speed == 0) {
      Animate(kSpine, "Lcl Rotation", [](double share) { return Triple{0, 0, 30 * share}; });
      return;
    }
    // Centimetres in one cycle.
    const double stride = 100 * file_.speed * file_.frames / 30;
    Animate(kHips, "Lcl Translation",
            [&](double share) { return Triple{0, 100, file_.in_place ? 0 : stride * share}; });
    for (const int leg : {kLeftLeg, kRightLeg}) {
      Animate(leg, "Lcl Translation", [&](double share) {
        // The leg slides back over the ground for half the cycle, and is carried forward above it.
        const double phase = std::fmod(share + (leg == kLeftLeg ? 0.75 : 0.25), 1);
        const double lift = phase < 0.5 ? 0 : -10 * std::sin(2 * std::numbers::pi * phase);
        return Triple{kJoints[leg - 1].position[0], lift, stride * (std::abs(phase - 0.5) - 0.25)};
      });
    }
  }

  void Animate(int joint, const char* property, const std::function<Triple(double)>& value) {
    const int node = Add("AnimationCurveNode", R"("AnimCurveNode::", "")", "", kLayer);
    Connect(node, joint, property);
    for (size_t axis = 0; axis < 3; ++axis) {
      std::vector<int64_t> times;
      std::vector<double> values;
      for (int frame = 0; frame <= file_.frames; ++frame) {
        times.push_back(frame * kTicksPerFrame);
        values.push_back(value(static_cast<double>(frame) / file_.frames)[axis]);
      }
      Add("AnimationCurve", R"("AnimCurve::", "")",
          Array("KeyTime", times) + Array("KeyValueFloat", values), node,
          std::string("d|") + "XYZ"[axis]);
    }
  }

  const MixamoFbx& file_;
  int next_id_ = 100;
  std::string objects_;
  std::string connections_;
};

}  // namespace

std::string MixamoFbx::Text() const { return MixamoWriter(*this).Text(); }

}  // namespace posewire
