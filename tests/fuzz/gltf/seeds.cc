#include "tests/fuzz/gltf/seeds.h"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include <array>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "tests/support_assets/gltf_builder.h"

namespace posewire::fuzz {
namespace {

constexpr char kAnimated[] = R"(
  'extensionsRequired': ['KHR_animation_pointer', 'ACME_fur'],
  'nodes': [{'name': 'mixamorig:hip', 'children': [1, 2], 'scale': [1, 2, -1]},
    {'name': 'arm', 'translation': [0, 1, 0], 'rotation': [0, 0.6, 0, 0.8], 'mesh': 0},
    {'name': 'arm', 'matrix': [1,0,0,0, 0.5,1,0,0, 0,0,1,0, 1,2,3,1], 'children': [3]}, {}],
  'meshes': [{'extras': {'targetNames': ['smile']}, 'primitives': [{'attributes': {},
    'extras': {'targetNames': []}, 'targets': [{'POSITION': 1}, {'POSITION': 3}]}]}],
  'animations': [
    {'name': 'mixamo.com', 'samplers': [{'input': 0, 'output': 1}, {'input': 0, 'output': 4},
       {'input': 0, 'output': 2, 'interpolation': 'CUBICSPLINE'},
       {'input': 0, 'output': 3, 'interpolation': 'STEP'}],
     'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}},
       {'sampler': 1, 'target': {'node': 1, 'path': 'rotation'}},
       {'sampler': 2, 'target': {'node': 1, 'path': 'weights'}},
       {'sampler': 3, 'target': {'node': 3, 'path': 'scale'}, 'extensions': {'ACME_hair': {}}}]},
    {'samplers': [{'input': 0, 'output': 0}], 'channels': [{'sampler': 0, 'target': {'path': 'x'}},
       {'sampler': 0, 'target': {'path': 'pointer',
         'extensions': {'KHR_animation_pointer': {'pointer': '/nodes/1/weights/1'}}}}]}])";

GltfBuilder AnimatedData() {
  GltfBuilder gltf;
  gltf.Floats({0, 1}, 1);
  gltf.Floats({0, 0, 0, 1, 2, 3}, 3);
  gltf.Floats({0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 2, 0}, 1);
  gltf.View(Packed<uint8_t>({1}));
  gltf.Accessor(
      "'name': 'frown', 'componentType': 5126, 'count': 2, 'type': 'VEC3', 'sparse': {'count': 1, "
      "'indices': {'bufferView': 3, 'componentType': 5121}, "
      "'values': {'bufferView': 1, 'byteOffset': 12}}");
  gltf.View(Packed<int16_t>({0, 0, 0, 32767, 9, 9, 0, -20000, 0, 20000}), ", 'byteStride': 12");
  gltf.Accessor(
      "'bufferView': 4, 'componentType': 5122, 'normalized': true, 'count': 2, 'type': 'VEC4'");
  return gltf;
}

std::string Skinned() {
  GltfBuilder gltf;
  gltf.Floats({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}, 3);
  gltf.Floats({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1}, 16);
  gltf.Floats({0, 0, 1, 0, 0, 1, 1, 1}, 2);
  gltf.Floats({1, 0, 0, 0, 0.5, 0.5, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4}, 4);
  gltf.View(std::string(16, '\0'));
  gltf.Accessor("'bufferView': 4, 'componentType': 5121, 'count': 4, 'type': 'VEC4'");
  gltf.View(Packed<uint32_t>({0, 1, 2, 3}));
  gltf.Accessor("'bufferView': 5, 'componentType': 5125, 'count': 4, 'type': 'SCALAR'");
  return gltf.Glb(R"(
    'nodes': [{'name': 'hip', 'children': [2]}, {'mesh': 0, 'skin': 0}, {'mesh': 0}],
    'skins': [{'joints': [0], 'inverseBindMatrices': 1}],
    'meshes': [{'primitives': [{'mode': 5, 'indices': 5, 'material': 0, 'attributes': {'POSITION': 0,
        'NORMAL': 0, 'TEXCOORD_0': 2, 'COLOR_0': 3, 'JOINTS_0': 4, 'WEIGHTS_0': 3}},
      {'mode': 6, 'material': 1, 'attributes': {'POSITION': 0, 'TEXCOORD_1': 2}}]}],
    'materials': [{'alphaMode': 'MASK', 'alphaCutoff': 0.3, 'pbrMetallicRoughness': {
        'baseColorFactor': [1, 0, 0, 1], 'metallicFactor': 0, 'baseColorTexture': {'index': 0,
          'extensions': {'KHR_texture_transform': {'rotation': 1, 'scale': [2, 2]}}}}},
      {'alphaMode': 'BLEND', 'extensions': {'KHR_materials_pbrSpecularGlossiness':
        {'diffuseTexture': {'index': 1, 'texCoord': 1}}}}],
    'textures': [{'source': 0}, {'extensions': {'EXT_texture_webp': {'source': 1}}}],
    'images': [{'bufferView': 2}, {'uri': 'side%20file.bin'}, {'uri': 'data:,a%00b'}])");
}

std::string WithMeshopt() {
  const std::array<int16_t, 8> rotations = {0, 0, 0, 32767, 0, 9000, 0, 32767};
  std::vector<unsigned char> keys(meshopt_encodeVertexBufferBound(2, 8));
  keys.resize(meshopt_encodeVertexBuffer(keys.data(), keys.size(), rotations.data(), 2, 8));
  const std::array<unsigned, 3> corners = {0, 1, 2};
  std::vector<unsigned char> triangles(meshopt_encodeIndexBufferBound(3, 3));
  triangles.resize(
      meshopt_encodeIndexBuffer(triangles.data(), triangles.size(), corners.data(), 3));

  GltfBuilder gltf;
  const auto compressed = [&](const std::vector<unsigned char>& bytes, const std::string& how) {
    gltf.View(Packed(bytes),
              absl::StrCat(", 'extensions': {'EXT_meshopt_compression': {'buffer': 0, ",
                           "'byteOffset': ", gltf.binary().size(), ", 'byteLength': ", bytes.size(),
                           ", ", how, "}}"));
  };
  gltf.Floats({0, 1}, 1);
  compressed(keys, "'byteStride': 8, 'count': 2, 'mode': 'ATTRIBUTES', 'filter': 'QUATERNION'");
  gltf.Accessor("'bufferView': 1, 'componentType': 5122, 'count': 2, 'type': 'VEC4'");
  compressed(triangles, "'byteStride': 2, 'count': 3, 'mode': 'TRIANGLES'");
  gltf.Accessor("'bufferView': 2, 'componentType': 5123, 'count': 3, 'type': 'SCALAR'");
  gltf.Floats({0, 0, 0, 1, 0, 0, 0, 1, 0}, 3);
  return gltf.Glb(absl::StrCat(
      "'extras': ['INDICES', 'OCTAHEDRAL', 'EXPONENTIAL'], 'nodes': [{'name': 'arm', 'mesh': 0}], ",
      "'meshes': [{'primitives': [{'indices': 2, 'attributes': {'POSITION': 3}}]}], ",
      "'animations': [", OneChannelClip("turn", 0, "rotation"), "]"));
}

std::string DracoTriangle() {
  draco::TriangleSoupMeshBuilder soup;
  soup.Start(1);
  const int id = soup.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  const std::array<float, 9> corners = {0, 0, 0, 2, 0, 0, 0, 3, 0};
  soup.SetAttributeValuesForFace(id, draco::FaceIndex(0), corners.data(), &corners[3], &corners[6]);
  draco::EncoderBuffer packed;
  if (!draco::Encoder().EncodeMeshToBuffer(*soup.Finalize(), &packed).ok()) return "";
  std::string bytes(packed.data(), packed.size());
  bytes.resize((bytes.size() + 3) / 4 * 4);
  return bytes;
}

std::string WithDraco() {
  GltfBuilder gltf;
  gltf.View(SideFile());
  gltf.Accessor("'componentType': 5126, 'count': 3, 'type': 'VEC3'");
  return gltf.Text(R"('nodes': [{'mesh': 0}], 'meshes': [{'primitives': [{
      'attributes': {'POSITION': 0}, 'extensions':
        {'KHR_draco_mesh_compression': {'bufferView': 0, 'attributes': {'POSITION': 0}}}}]}])",
                   kSideFileName);
}

}  // namespace

const std::string& SideFile() {
  static const std::string kBytes = DracoTriangle();
  return kBytes;
}

std::vector<std::string> GltfSeeds() {
  return {AnimatedData().Glb(kAnimated), AnimatedData().Text(kAnimated), Skinned(), WithMeshopt(),
          WithDraco()};
}

}  // namespace posewire::fuzz
