// A .gltf or .glb file, read in this process. What the importer accepts, the engine loads and the
// viewer can draw.

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "client/import/gltf/container.h"
#include "client/import/read_assets.h"
#include "client/import/result_message.h"
#include "core/base/status.h"
#include "core/compiler/rig/rig.h"
#include "tests/fuzz/gltf/seeds.h"
#include "tests/fuzz/support/promises.h"
#include "tests/fuzz/support/target.h"
#include "tests/fuzz/support/text_mutator.h"
#include "tests/support_assets/gltf_builder.h"

namespace posewire::fuzz {
namespace {

using Json = nlohmann::json;

// These are all the files there are, so no URI can reach the disk.
std::map<std::string, std::string>& Files() {
  static std::map<std::string, std::string> files = {{kSideFileName, SideFile()},
                                                     {"first.glb", GltfSeeds()[0]}};
  return files;
}

absl::StatusOr<std::string> ReadFromMemory(const std::filesystem::path& path) {
  if (const auto file = Files().find(path); file != Files().end()) return file->second;
  return Failure(Reason::kFileNotFound, "", "no such file");
}

void RequireDrawable(const Mesh& mesh, int bones) {
  const auto finite = [](double x) { return std::isfinite(static_cast<float>(x)); };
  const auto finite_vector = [&](const Vec3& v) {
    return finite(v.x) && finite(v.y) && finite(v.z);
  };
  for (const auto& [bone, m] : mesh.joints) {
    Require(bone >= 0 && bone < bones, "a joint is a bone");
    Require(std::ranges::all_of(std::array{m.x, m.y, m.z, m.position}, finite_vector),
            "a bind matrix is finite");
  }
  for (const Mesh::Vertex& vertex : mesh.vertices) {
    Require(finite_vector(vertex.position), "a vertex is finite");
    double sum = 0;
    for (const Mesh::Influence& influence : vertex.influences) {
      Require(influence.joint < mesh.joints.size(), "an influence is of a joint");
      sum += influence.weight;
    }
    Require(std::abs(sum - 1) < 1e-5, "a vertex's weights sum to 1");
  }
  for (const auto& triangle : mesh.triangles) {
    Require(std::ranges::max(triangle) < mesh.vertices.size(), "a corner is a vertex");
  }
  for (const auto& [numbers, width] :
       {std::pair{&mesh.normals, 3U}, {&mesh.colours, 3U}, {&mesh.uvs, 2U}}) {
    Require(numbers->empty() || numbers->size() == width * mesh.vertices.size(),
            "an attribute covers every vertex");
    Require(std::ranges::all_of(*numbers, finite), "an attribute is finite");
  }
}

bool Import(const std::vector<std::filesystem::path>& files, const ImportOptions& options) {
  const absl::StatusOr<ImportedRig> imported = ReadAssets(files, options, ReadFromMemory);
  if (!Accepted(imported.status())) return false;
  RequireOk(Rig::Load(imported->rig, "rig").status(), "the engine loads an imported rig");
  for (const Mesh& mesh : imported->meshes) RequireDrawable(mesh, imported->rig.bones_size());
  asset_reader::Result sent;
  Require(sent.ParseFromString(ToResultMessage(*imported).SerializeAsString()) &&
              FromResultMessage(std::move(sent)).has_value(),
          "an import reaches the parent process");
  return true;
}

// Every value inside `value`, by the name of the member that holds it.
using Places = std::map<std::string, std::vector<Json*>>;

void FindPlaces(Json& value, const std::string& name, Places& places) {
  places[name].push_back(&value);
  if (!value.is_structured()) return;
  for (const auto& member : value.items()) {
    FindPlaces(member.value(), value.is_array() ? name + "[]" : member.key(), places);
  }
}

class GltfTarget final : public Target {
 public:
  GltfTarget() {
    for (const std::string& seed : GltfSeeds()) {
      const std::string json = OpenGltf(seed)->json;
      text_.Learn(json);
      seeds_.push_back(Json::parse(json));
    }
    FindPlaces(seeds_, "", donors_);
  }

  std::vector<std::string> Seeds() override { return GltfSeeds(); }

  std::string Mutate(std::string input, Dice& dice) override {
    absl::StatusOr<GltfContainer> file = OpenGltf(input);
    if (!file.ok() || dice.Chance(0.05)) {
      dice.ChangeBytes(input);
      return input;
    }
    std::string binary(file->binary.value_or(""));
    Json root = Json::parse(file->json, nullptr, false);
    if (!binary.empty() && dice.Chance(0.25)) {
      dice.ChangeWord(binary);
    } else if (!root.is_object() || dice.Chance(0.15)) {
      text_.Mutate(file->json, dice);
    } else {
      ChangeSomeValue(root, dice);
      file->json = root.dump(-1, ' ', false, Json::error_handler_t::replace);
    }
    return file->binary ? GlbOf(file->json, binary) : file->json;
  }

  bool Run(const std::string& input) override {
    Files()["input.glb"] = input;
    if (!Import({"input.glb"}, {.meshes = true})) return false;
    if (input.size() % 8 == 0) Import({"first.glb", "input.glb"}, {});
    if (input.size() % 16 == 4) {
      Import({"input.glb", "first.glb"},
             {.metres_per_unit = 100, .up_axis = UpAxis::kZ, .meshes = true});
    }
    return true;
  }

  int quick_runs() const override { return 1000; }

 private:
  void ChangeSomeValue(Json& root, Dice& dice) const {
    Places places;
    FindPlaces(root, "[]", places);
    const auto [name, namesakes] = dice.Pick(places);
    Json& value = *dice.Pick(namesakes);
    const auto [donor_name, donors] = dice.Pick(donors_);
    if (dice.Chance(0.1)) {
      value = dice.Chance(0.5) ? Json() : *dice.Pick(donors);
    } else if (donors_.contains(name) && dice.Chance(0.3)) {
      value = *dice.Pick(donors_.at(name));
    } else if (value.is_object()) {
      value[donor_name] = *dice.Pick(donors);
    } else if (value.is_array() && !value.empty()) {
      value.push_back(Json(value[dice.Index(value.size())]));
    } else if (value.is_number_integer() && dice.Chance(0.6)) {
      value = dice.IntegerFor(value.get<int64_t>());
    } else if (value.is_number()) {
      value = dice.NumberFor(value.get<double>());
    } else if (value.is_string()) {
      text_.Mutate(value.get_ref<std::string&>(), dice);
    }
  }

  Json seeds_;
  Places donors_;
  TextMutator text_;
};

}  // namespace

std::unique_ptr<Target> MakeTarget() { return std::make_unique<GltfTarget>(); }

}  // namespace posewire::fuzz
