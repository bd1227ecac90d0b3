#include "client/import/collada/reader.h"

#include <algorithm>
#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "client/import/assimp/file.h"
#include "client/import/assimp/types.h"
#include "client/import/collada/clips.h"
#include "client/import/collada/keys.h"
#include "client/import/collada/shear.h"
#include "client/import/common/cuts.h"
#include "client/import/common/file.h"
#include "core/base/status.h"

namespace posewire {
namespace {

// Keys further apart than this, in seconds, were not baked at any usual frame rate.
constexpr double kLongestFrame = 1.0 / 14;

// assimp's parser recurses.
constexpr int kDeepestElement = 1000;

// It takes about a second over this many.
constexpr double kMostAddedKeys = 1e6;

struct DepthCheck : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& /*node*/) override { return depth() < kDeepestElement; }
};

struct TidyCollada {
  std::string text;
  std::vector<ColladaClip> clips;
  std::vector<std::string> warnings;
};

// The file, written out again in the form that assimp reads rightly.
absl::StatusOr<TidyCollada> TidyDae(std::string_view bytes) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::string text, DecodeAssetText(bytes));
  if (!absl::StrContains(text, "<COLLADA")) {
    return BadAsset("not a Collada file: it has no COLLADA element");
  }
  if (text.find('>', text.rfind("</COLLADA")) == std::string::npos) {
    return BadAsset("the file is cut off: its COLLADA element never ends");
  }
  // assimp misreads a list of numbers that starts or ends with white space.
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(
      text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata, pugi::encoding_utf8);
  if (parsed.status != pugi::status_ok) {
    const std::string_view before = std::string_view(text).substr(0, parsed.offset);
    return BadAsset(absl::StrCat("its XML is damaged on line ",
                                 1 + std::ranges::count(before, '\n'), ": ", parsed.description()));
  }
  if (DepthCheck check; !document.traverse(check)) {
    return BadAsset(absl::StrCat("its XML is nested over ", kDeepestElement, " levels deep"));
  }
  pugi::xml_node root = document.child("COLLADA");
  // It refuses a file for faults in parts that animation never reads.
  for (const char* part : {"cameras", "effects", "images", "lights", "materials"}) {
    while (root.remove_child(absl::StrCat("library_", part).c_str())) continue;
  }
  TidyCollada tidy;
  tidy.clips = RegroupAnimations(root, tidy.warnings);
  if (KeysAddedForTurns(root) > kMostAddedKeys) {
    return BadAsset("the file is damaged: its angles make over 250,000 turns between their keys");
  }
  if (const std::vector<std::string> sheared = NodesAnimatedWithShear(root); !sheared.empty()) {
    tidy.warnings.push_back(
        absl::StrCat("its animations give ", SomeNames(sheared),
                     " shear, which is left out; scale their parents evenly, or export as glTF"));
  }
  std::ostringstream out;
  root.print(out, "", pugi::format_raw);
  tidy.text = std::move(out).str();
  return tidy;
}

// Takes the filler out again, and gives the clips their names and limits.
absl::Status FinishClips(const std::vector<ColladaClip>& clips, AssimpFile& file) {
  Scene& scene = file.scene;
  if (clips.empty()) return absl::OkStatus();
  if (clips.size() != scene.clips.size() || scene.nodes.back().name != kColladaFiller) {
    return BadAsset("its animations belong to no scene; export it again");
  }
  scene.nodes.pop_back();
  file.nodes.pop_back();
  for (size_t i = 0; i < clips.size(); ++i) {
    v1::Clip& clip = scene.clips[i];
    auto& tracks = *clip.mutable_tracks();
    while (!tracks.empty() && tracks.rbegin()->bone() == scene.nodes.size()) tracks.RemoveLast();
    const double start = clips[i].start;
    const double end = clips[i].end.value_or(clip.duration());
    // Otherwise the keys count from the clip's own start, whatever the limits say.
    const bool shares_timeline = clip.duration() > end - start + 1e-3;
    if (shares_timeline && start >= 0 && start < end && start < clip.duration()) {
      clip = ClipBetween(clip, FromAssetSeconds(start),
                         FromAssetSeconds(std::min(end, clip.duration())));
    }
    clip.set_name(clips[i].name);
  }
  return absl::OkStatus();
}

void WarnOfLosses(const std::string& text, AssimpFile& file) {
  Scene& scene = file.scene;
  const bool curved = absl::StrContains(text, "BEZIER") || absl::StrContains(text, "HERMITE") ||
                      absl::StrContains(text, "STEP");
  bool sparse = false;
  for (size_t clip = 0; clip < scene.clips.size(); ++clip) {
    sparse |= !SparselyKeyed(file, clip, kLongestFrame).empty();
  }
  if (curved && sparse) {
    scene.warnings.emplace_back(
        "it has curves or steps between keys that are far apart, and they are read as straight "
        "lines; export with the animation baked at every frame");
  }
  if (absl::StrContains(text, "<skew")) {
    scene.warnings.emplace_back("its skew transforms are left out; export with baked matrices");
  }
  std::map<std::string, int> uses;
  std::vector<std::string> shared;
  for (const SceneNode& node : scene.nodes) {
    if (++uses[node.name] == 2 && !node.name.empty()) shared.push_back(node.name);
  }
  if (!shared.empty() && absl::StrContains(text, "<channel")) {
    scene.warnings.push_back(absl::StrCat("several nodes share the names ", SomeNames(shared),
                                          ", and only the first of each can move; rename them"));
  }
}

}  // namespace

absl::StatusOr<Scene> ReadCollada(const AssetFile& file) {
  POSEWIRE_ASSIGN_OR_RETURN(TidyCollada tidy, TidyDae(file.bytes));
  POSEWIRE_ASSIGN_OR_RETURN(AssimpFile collada, OpenWithAssimp(tidy.text, "dae"));
  Scene& scene = collada.scene;
  scene.warnings = std::move(tidy.warnings);
  // assimp puts the file's unit and up axis into its root.
  const Affine& root = collada.root;
  const double unit = Length(root.x);
  if (!(unit > 0) || !std::isfinite(unit)) return BadAsset("its unit is not a length above 0");
  scene.metres_per_unit = unit;
  scene.to_y_up = {root.x / unit, root.y / unit, root.z / unit, {}};

  POSEWIRE_RETURN_IF_ERROR(ReadAssimpClips(collada));
  ReadAssimpMeshes(file.want_meshes, collada);
  WarnOfLosses(tidy.text, collada);
  POSEWIRE_RETURN_IF_ERROR(FinishClips(tidy.clips, collada));
  std::map<int, Affine> matrices;
  for (int node = 0; node < std::ssize(collada.nodes); ++node) {
    matrices[node] = FromAssimp(collada.nodes[node].source->mTransformation);
  }
  SplitShear(matrices, scene);
  return std::move(scene);
}

}  // namespace posewire
