#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "client/import/assimp_file.h"
#include "client/import/assimp_types.h"
#include "client/import/file.h"
#include "client/import/readers.h"
#include "core/base/status.h"

namespace posewire {
namespace {

// Keys further apart than this, in seconds, were not baked at any usual frame rate.
constexpr double kLongestFrame = 1.0 / 14;

// From the root element on. The declaration goes, as it may name an encoding that the text has
// lost.
absl::StatusOr<std::string> RootElement(std::string_view bytes) {
  std::string text = DecodeAssetText(bytes);
  const size_t start = text.find("<COLLADA");
  if (start == std::string::npos) return BadAsset("not a Collada file: it has no COLLADA element");
  if (!absl::StrContains(text, "</COLLADA")) {
    return BadAsset("the file is cut off: its COLLADA element never ends");
  }
  return text.erase(0, start);
}

// Without clips of its own, all of a file's animation plays at once; assimp leaves it in pieces,
// under names of its own making. Pieces that move the same bone are kept apart.
void JoinPieces(Scene& scene) {
  v1::Clip whole;
  std::set<std::pair<uint32_t, v1::Property>> moved;
  for (const v1::Clip& piece : scene.clips) {
    for (const v1::Track& track : piece.tracks()) {
      if (moved.emplace(track.bone(), track.property()).second) continue;
      scene.warnings.emplace_back(
          "several of its animations move the same bone, so each is read as a clip of its own; "
          "if they belong together, export with baked matrices");
      return;
    }
    whole.mutable_tracks()->MergeFrom(piece.tracks());
    for (const v1::CurveTrack& curve : piece.curves()) {
      if (std::ranges::count(whole.curves(), curve.name(), &v1::CurveTrack::name) == 0) {
        *whole.add_curves() = curve;
      }
    }
    whole.set_duration(std::max(whole.duration(), piece.duration()));
  }
  if (!scene.clips.empty()) scene.clips = {whole};
}

bool HasLateClip(const std::string& text) {
  constexpr std::string_view kStart = " start=";
  for (size_t at = 0; (at = text.find("<animation_clip ", at)) != std::string::npos; ++at) {
    const std::string tag = text.substr(at, text.find('>', at) - at);
    const size_t start = tag.find(kStart);
    if (start == std::string::npos) continue;
    const size_t digit = tag.find_first_not_of("\"'0.", start + kStart.size());
    if (digit != std::string::npos && absl::ascii_isdigit(tag[digit])) return true;
  }
  return false;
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
  if (HasLateClip(text)) {
    scene.warnings.emplace_back(
        "its clips are cut from one timeline, and each is read from time 0 instead; export one "
        "file for each clip, or export as glTF");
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
  POSEWIRE_ASSIGN_OR_RETURN(const std::string text, RootElement(file.bytes));
  POSEWIRE_ASSIGN_OR_RETURN(AssimpFile collada, OpenWithAssimp(text, "dae"));
  Scene& scene = collada.scene;
  // assimp puts the file's unit and up axis into its root.
  const Affine& root = collada.root;
  const double unit = Length(root.x);
  if (!(unit > 0) || !std::isfinite(unit)) return BadAsset("its unit is not a length above 0");
  scene.metres_per_unit = unit;
  scene.to_y_up = {root.x / unit, root.y / unit, root.z / unit, {}};

  POSEWIRE_RETURN_IF_ERROR(ReadAssimpClips(collada));
  ReadAssimpMeshes(file.want_meshes, collada);
  WarnOfLosses(text, collada);
  if (!absl::StrContains(text, "<animation_clip ")) JoinPieces(scene);
  for (int node = 0; node < std::ssize(collada.nodes); ++node) {
    SplitShear(node, FromAssimp(collada.nodes[node].source->mTransformation), scene);
  }
  return std::move(scene);
}

}  // namespace posewire
