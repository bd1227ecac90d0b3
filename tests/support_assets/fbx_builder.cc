#include "tests/support_assets/fbx_builder.h"

#include <zlib.h>

#include <algorithm>
#include <functional>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/substitute.h"
#include "tests/support_assets/gltf_builder.h"

namespace posewire {
namespace {

class BinaryFbxWriter {
 public:
  explicit BinaryFbxWriter(const BinaryArmFbx& file) : file_(file) {}

  std::string Write() && {
    bytes_ = std::string("Kaydara FBX Binary  \0\x1A", 22) + (file_.big_endian ? '\1' : '\0') +
             Raw(file_.version);
    Add("Objects", {}, [&] {
      Add("Model", {Id(1), String({"arm\0\1Model", 10}), String("LimbNode")});
      Add("AnimationStack", {Id(2), String("slide")});
      Add("AnimationLayer", {Id(3)});
      Add("AnimationCurveNode", {Id(4)});
      Add("AnimationCurve", {Id(5)}, [&] {
        Add("KeyTime", {Array('l', 0, Raw<int64_t>(0) + Raw<int64_t>(30 * kFbxFrame))});
        Add("KeyValueFloat", {Array('f', 1, Deflated(Raw(0.0F) + Raw(100.0F)))});
      });
    });
    Add("Connections", {}, [&] {
      Add("C", {String("OO"), Id(1), Id(0)});
      Add("C", {String("OO"), Id(3), Id(2)});
      Add("C", {String("OO"), Id(4), Id(3)});
      Add("C", {String("OP"), Id(4), Id(1), String("Lcl Translation")});
      Add("C", {String("OP"), Id(5), Id(4), String("d|X")});
    });
    EndList();
    return std::move(bytes_);
  }

 private:
  template <typename T>
  std::string Raw(T value) const {
    std::string raw = Packed<T>({value});
    if (file_.big_endian) std::ranges::reverse(raw);
    return raw;
  }

  std::string Size(size_t size) const {
    return file_.version >= 7500 ? Raw<uint64_t>(size) : Raw<uint32_t>(size);
  }
  std::string Id(int64_t id) const { return "L" + Raw(id); }
  std::string String(const std::string& text) const {
    return "S" + Raw<uint32_t>(text.size()) + text;
  }

  // Of two items.
  std::string Array(char type, uint32_t encoding, const std::string& items) const {
    return type + Raw<uint32_t>(2) + Raw(encoding) + Raw<uint32_t>(items.size()) + items;
  }

  std::string Deflated(const std::string& items) const {
    if (!file_.deflated.empty()) return file_.deflated;
    uLongf size = compressBound(items.size());
    std::string deflated(size, '\0');
    compress(reinterpret_cast<Bytef*>(deflated.data()), &size,
             reinterpret_cast<const Bytef*>(items.data()), items.size());
    return deflated.substr(0, size);
  }

  void Add(const std::string& name, const std::vector<std::string>& values,
           const std::function<void()>& add_children = nullptr) {
    const size_t start = bytes_.size();
    const std::string joined = absl::StrJoin(values, "");
    bytes_ += Size(0) + Size(values.size()) + Size(joined.size());
    bytes_ += static_cast<char>(name.size()) + name + joined;
    if (add_children) {
      add_children();
      EndList();
    }
    bytes_.replace(start, Size(0).size(), Size(bytes_.size()));
  }

  void EndList() { bytes_.append(3 * Size(0).size() + 1, '\0'); }

  const BinaryArmFbx& file_;
  std::string bytes_;
};

}  // namespace

std::string FbxPropertyLine(const std::string& name, const std::string& numbers) {
  return absl::StrCat("P: \"", name, R"(", "", "", "A",)", numbers, "\n");
}

std::string FbxTakeOfFrames(int64_t first, int64_t last) {
  return FbxPropertyLine("LocalStart", absl::StrCat(first * kFbxFrame)) +
         FbxPropertyLine("LocalStop", absl::StrCat(last * kFbxFrame));
}

std::string FbxKeysOfKind(int64_t flags, const std::string& data) {
  return absl::StrCat("KeyAttrFlags: *1 {\na: ", flags, "\n}\nKeyAttrDataFloat: *4 {\na: ", data,
                      "\n}\nKeyAttrRefCount: *1 {\na: 99\n}\n");
}

ArmFbx& ArmFbx::AddLayer(const std::string& layer_properties, const std::string& driven,
                         const std::string& numbers) {
  const size_t id = 100 + objects.size();
  const std::vector<std::string> xyz = absl::StrSplit(numbers, ',');
  absl::SubstituteAndAppend(&objects, R"(AnimationLayer: $0, "AnimLayer::more", "" {
Properties70: {
$2}
}
AnimationCurveNode: $1, "AnimCurveNode::", "" {
Properties70: {
$3$4$5}
}
)",
                            id, id + 1, layer_properties, FbxPropertyLine("d|X", xyz[0]),
                            FbxPropertyLine("d|Y", xyz[1]), FbxPropertyLine("d|Z", xyz[2]));
  absl::SubstituteAndAppend(&connections,
                            "C: \"OO\",$0,3\nC: \"OO\",$1,$0\nC: \"OP\",$1,1, \"$2\"\n", id, id + 1,
                            driven);
  return *this;
}

ArmFbx& ArmFbx::AddMesh(const std::string& node_properties, const std::string& percent) {
  absl::SubstituteAndAppend(&objects, R"(Model: 20, "Model::skin", "Mesh" {
Properties70: {
$0}
}
Geometry: 21, "Geometry::", "Mesh" {
Vertices: *12 {
a: 0,0,0,100,0,0,100,100,0,0,100,0
}
PolygonVertexIndex: *4 {
a: 0,1,2,-4
}
}
Deformer: 22, "Deformer::", "Skin" {
}
Deformer: 23, "SubDeformer::", "Cluster" {
Indexes: *2 {
a: 1,2
}
Weights: *2 {
a: 1,1
}
Transform: *16 {
a: 1,0,0,0,0,1,0,0,0,0,1,0,-100,0,0,1
}
}
Deformer: 24, "Deformer::face", "BlendShape" {
}
Deformer: 25, "SubDeformer::face.smile", "BlendShapeChannel" {
DeformPercent: $1
}
)",
                            node_properties, percent);
  connections += R"(C: "OO",20,0
C: "OO",21,20
C: "OO",22,21
C: "OO",23,22
C: "OO",2,23
C: "OO",24,21
C: "OO",25,24
)";
  return *this;
}

std::string ArmFbx::Text() const {
  std::vector<int64_t> times = frames;
  for (int64_t& time : times) time *= kFbxFrame;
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
C: "OP",5,1, "$property"
C: "OP",6,5, "d|$axis"
$connections}
)",
                             {{"$settings", settings},
                              {"$arm", arm},
                              {"$property", property},
                              {"$axis", axis},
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

std::string BinaryArmFbx::Bytes() const { return BinaryFbxWriter(*this).Write(); }

}  // namespace posewire
