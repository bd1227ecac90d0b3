#include "client/import/result_message.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

namespace posewire {
namespace {

using SharedImages = std::vector<std::shared_ptr<const std::string>>;

template <typename Item>
std::string ArrayBytes(const std::vector<Item>& items) {
  static_assert(std::is_trivially_copyable_v<Item>);
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}

template <typename Item>
bool ReadArray(const std::string& bytes, std::vector<Item>& items) {
  if (bytes.size() % sizeof(Item) != 0) return false;
  items.resize(bytes.size() / sizeof(Item));
  if (!items.empty()) std::memcpy(items.data(), bytes.data(), bytes.size());
  return true;
}

// The structured bindings stop compiling when their struct gains a field.
void WriteMaterial(const Mesh::Material& material, SharedImages& images,
                   asset_reader::Material& out) {
  const auto& [colour, metallic, roughness, blended, alpha_cutoff, textured, image] = material;
  out.mutable_colour()->Add(colour.begin(), colour.end());
  out.set_metallic(metallic);
  out.set_roughness(roughness);
  out.set_blended(blended);
  out.set_alpha_cutoff(alpha_cutoff);
  out.set_textured(textured);
  if (image == nullptr) return;
  const auto found = std::ranges::find(images, image);
  out.set_image(static_cast<int>(found - images.begin()));
  if (found == images.end()) images.push_back(image);
}

void WriteMorphTarget(const Mesh::MorphTarget& target, asset_reader::MorphTarget& out) {
  const auto& [drivers, rest_weight, offsets, node, index] = target;
  for (const auto& [curve, factor] : drivers) {
    asset_reader::MorphTarget::Driver& driver = *out.add_drivers();
    driver.set_curve(curve);
    driver.set_factor(factor);
  }
  out.set_rest_weight(rest_weight);
  out.set_offsets(ArrayBytes(offsets));
  out.set_node(node);
  out.set_index(index);
}

void WriteMesh(const Mesh& mesh, SharedImages& images, asset_reader::Mesh& out) {
  const auto& [name, rigid, joints, vertices, triangles, normals, colours, uvs, material, targets] =
      mesh;
  out.set_name(name);
  out.set_rigid(rigid);
  out.set_joints(ArrayBytes(joints));
  out.set_vertices(ArrayBytes(vertices));
  out.set_triangles(ArrayBytes(triangles));
  out.set_normals(ArrayBytes(normals));
  out.set_colours(ArrayBytes(colours));
  out.set_uvs(ArrayBytes(uvs));
  WriteMaterial(material, images, *out.mutable_material());
  for (const Mesh::MorphTarget& target : targets)
    WriteMorphTarget(target, *out.add_morph_targets());
}

bool ReadMaterial(const asset_reader::Material& in, const SharedImages& images,
                  Mesh::Material& material) {
  if (in.colour_size() != std::ssize(material.colour)) return false;
  std::ranges::copy(in.colour(), material.colour.begin());
  material.metallic = in.metallic();
  material.roughness = in.roughness();
  material.blended = in.blended();
  material.alpha_cutoff = in.alpha_cutoff();
  material.textured = in.textured();
  if (!in.has_image()) return true;
  if (in.image() < 0 || in.image() >= std::ssize(images)) return false;
  material.image = images[in.image()];
  return true;
}

bool ReadMesh(const asset_reader::Mesh& in, const SharedImages& images, Mesh& mesh) {
  mesh.name = in.name();
  mesh.rigid = in.rigid();
  for (const asset_reader::MorphTarget& sent : in.morph_targets()) {
    Mesh::MorphTarget& target = mesh.morph_targets.emplace_back();
    target = {.rest_weight = sent.rest_weight(), .node = sent.node(), .index = sent.index()};
    for (const auto& driver : sent.drivers())
      target.drivers.push_back({driver.curve(), driver.factor()});
    if (!ReadArray(sent.offsets(), target.offsets)) return false;
  }
  return ReadArray(in.joints(), mesh.joints) && ReadArray(in.vertices(), mesh.vertices) &&
         ReadArray(in.triangles(), mesh.triangles) && ReadArray(in.normals(), mesh.normals) &&
         ReadArray(in.colours(), mesh.colours) && ReadArray(in.uvs(), mesh.uvs) &&
         ReadMaterial(in.material(), images, mesh.material);
}

}  // namespace

asset_reader::Result ToResultMessage(ImportedRig imported) {
  auto& [rig, meshes, warnings, notes, sources, side_files] = imported;
  asset_reader::Result result;
  *result.mutable_rig() = std::move(rig);
  SharedImages images;
  for (const Mesh& mesh : meshes) WriteMesh(mesh, images, *result.add_meshes());
  for (const auto& image : images) result.add_images(*image);
  result.mutable_warnings()->Add(warnings.begin(), warnings.end());
  result.mutable_notes()->Add(notes.begin(), notes.end());
  for (ClipSource& source : sources) {
    asset_reader::ClipSource& out = *result.add_sources();
    out.set_file(source.file.string());
    *out.mutable_rig() = std::move(source.rig);
  }
  for (const std::filesystem::path& file : side_files) result.add_side_files(file.string());
  return result;
}

std::optional<ImportedRig> FromResultMessage(asset_reader::Result result) {
  ImportedRig imported{.rig = std::move(*result.mutable_rig()),
                       .warnings = {result.warnings().begin(), result.warnings().end()},
                       .notes = {result.notes().begin(), result.notes().end()},
                       .side_files = {result.side_files().begin(), result.side_files().end()}};
  for (asset_reader::ClipSource& source : *result.mutable_sources()) {
    imported.sources.push_back({source.file(), std::move(*source.mutable_rig())});
  }
  SharedImages images;
  for (std::string& image : *result.mutable_images()) {
    images.push_back(std::make_shared<const std::string>(std::move(image)));
  }
  for (const asset_reader::Mesh& mesh : result.meshes()) {
    if (!ReadMesh(mesh, images, imported.meshes.emplace_back())) return std::nullopt;
  }
  return imported;
}

}  // namespace posewire
