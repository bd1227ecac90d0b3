#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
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

// assimp refuses a file for faults in parts that animation never reads.
void RemoveLooks(std::string& text) {
  for (const char* part : {"cameras", "effects", "images", "lights", "materials"}) {
    const std::string closing = absl::StrCat("</library_", part, ">");
    const size_t start = text.find(absl::StrCat("<library_", part));
    const size_t end = text.find(closing, start);
    if (end != std::string::npos && text[text.find('>', start) - 1] != '/') {
      text.erase(start, end + closing.size() - start);
    }
  }
}

// assimp misreads a list of numbers that starts or ends with white space.
void TrimElements(std::string& text) {
  size_t size = 0;
  for (const char c : text) {
    if (absl::ascii_isspace(c) && text[size - 1] == '>') continue;
    while (c == '<' && size > 0 && absl::ascii_isspace(text[size - 1])) --size;
    text[size++] = c;
  }
  text.resize(size);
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

std::string AttributeOf(const std::string& tag, const char* name) {
  const size_t at = tag.find(absl::StrCat(" ", name, "="));
  const size_t quote = tag.find_first_of("\"'", at);
  if (quote == std::string::npos) return "";
  return tag.substr(quote + 1, tag.find(tag[quote], quote + 1) - quote - 1);
}

std::vector<std::string> ClipTags(const std::string& text) {
  std::vector<std::string> tags;
  for (size_t at = 0; (at = text.find("<animation_clip ", at)) != std::string::npos; ++at) {
    tags.push_back(text.substr(at, text.find('>', at) - at));
  }
  return tags;
}

// assimp groups animations by the file's clips, but loses those clips' names and limits.
void NameAfterTags(const std::vector<std::string>& tags, Scene& scene) {
  bool faithful = tags.size() == scene.clips.size();
  for (size_t i = 0; tags.size() == scene.clips.size() && i < tags.size(); ++i) {
    const std::string name = AttributeOf(tags[i], "name");
    scene.clips[i].set_name(name.empty() ? AttributeOf(tags[i], "id") : name);
    double start = 0;
    double end = 0;
    if (absl::SimpleAtod(AttributeOf(tags[i], "start"), &start) &&
        absl::SimpleAtod(AttributeOf(tags[i], "end"), &end)) {
      faithful &= scene.clips[i].duration() < end - start + kLongestFrame;
    }
  }
  if (faithful) return;
  scene.warnings.emplace_back(
      "its clips are not cut as the file says: each animation is read whole, from time 0; export "
      "one file for each clip, or export as glTF");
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
  POSEWIRE_ASSIGN_OR_RETURN(std::string text, RootElement(file.bytes));
  RemoveLooks(text);
  TrimElements(text);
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
  if (const std::vector<std::string> tags = ClipTags(text); tags.empty()) {
    JoinPieces(scene);
  } else {
    NameAfterTags(tags, scene);
  }
  for (int node = 0; node < std::ssize(collada.nodes); ++node) {
    SplitShear(node, FromAssimp(collada.nodes[node].source->mTransformation), scene);
  }
  return std::move(scene);
}

}  // namespace posewire
