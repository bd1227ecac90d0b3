#include "tests/fuzz/assets/import.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "client/import/read_assets.h"
#include "client/import/result_message.h"
#include "core/base/status.h"
#include "core/compiler/rig/rig.h"
#include "tests/fuzz/support/promises.h"

namespace posewire::fuzz {
namespace {

bool IsText(const std::string& bytes) { return bytes.find('\0') == std::string::npos; }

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

}  // namespace

std::map<std::string, std::string>& Files() {
  static std::map<std::string, std::string> files;
  return files;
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

AssetTarget::AssetTarget(const std::string& extension, std::vector<std::string> seeds)
    : name_("input" + extension), seeds_(std::move(seeds)) {
  for (const std::string& seed : seeds_) {
    if (IsText(seed)) text_.Learn(seed);
  }
}

std::string AssetTarget::Mutate(std::string input, Dice& dice) {
  if (IsText(input) && dice.Chance(0.9)) {
    text_.Mutate(input, dice);
  } else if (input.size() >= 4 && dice.Chance(0.5)) {
    dice.ChangeWord(input);
  } else {
    dice.ChangeBytes(input);
  }
  return input;
}

bool AssetTarget::Run(const std::string& input) {
  Files()[name_] = input;
  return Import({name_}, {.metres_per_unit = 0.01, .meshes = true});
}

}  // namespace posewire::fuzz
