#include "client/import/collada/reader.h"

#include <cmath>
#include <map>

#include "client/import/collada/clips.h"
#include "client/import/collada/meshes.h"
#include "client/import/common/words.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {
namespace {

absl::Status ReadAssetElement(pugi::xml_node asset, Scene& scene) {
  std::string_view unit = asset.child("unit").attribute("meter").as_string("1");
  scene.metres_per_unit = ParseNumber(TakeWord(unit));
  if (!(*scene.metres_per_unit > 0)) return BadAsset("its unit is not a length above 0");
  const std::string_view up = asset.child_value("up_axis");
  if (up == "X_UP") {
    scene.to_y_up = {.x = {0, 1, 0}, .y = {-1, 0, 0}};
  } else if (up == "Z_UP") {
    scene.to_y_up = {.y = {0, 0, -1}, .z = {0, 1, 0}};
  } else if (!up.empty() && up != "Y_UP") {
    return BadAsset("its up_axis " + Quoted(up) + " is not X_UP, Y_UP or Z_UP");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Scene> ReadCollada(const AssetFile& file) {
  ColladaDocument document(file.bytes.size());
  POSEWIRE_RETURN_IF_ERROR(document.Parse(file.bytes));
  Scene scene{.keep_every_node = true};
  POSEWIRE_RETURN_IF_ERROR(ReadAssetElement(document.root().child("asset"), scene));
  POSEWIRE_ASSIGN_OR_RETURN(const std::vector<ColladaNode> nodes,
                            ReadColladaNodes(document, scene));
  POSEWIRE_RETURN_IF_ERROR(ReadColladaClips(document, nodes, scene));
  ReadColladaMeshes(document, nodes, file.want_meshes, scene);
  std::map<int, Affine> matrices;
  for (int node = 0; node < std::ssize(nodes); ++node) matrices[node] = nodes[node].rest;
  POSEWIRE_RETURN_IF_ERROR(SplitShear(matrices, scene));
  return scene;
}

}  // namespace posewire
