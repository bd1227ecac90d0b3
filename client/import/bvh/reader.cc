// assimp takes BVH only in its tidiest form, and says nothing of values to spare. So the text is
// first checked and written out again in that form.
#include "client/import/bvh/reader.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "client/import/assimp/file.h"
#include "client/import/common/file.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {
namespace {

using Words = std::vector<absl::string_view>;

// assimp's parser recurses.
constexpr int kDeepestJoint = 500;

struct TidyBvh {
  // One line. Joints are named by their numbers here, since real names may repeat or hold spaces.
  std::string text;
  std::vector<std::string> names;
  size_t channels = 0;
  uint32_t frames = 0;
  std::vector<std::string> warnings;
};

Words WordsOf(absl::string_view text) {
  return absl::StrSplit(text, absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty());
}

absl::Status CountChannels(std::span<const absl::string_view> channels, TidyBvh& bvh) {
  const auto moves = std::ranges::count_if(
      channels, [](absl::string_view word) { return absl::EndsWithIgnoreCase(word, "position"); });
  if (moves > 0 && (moves != 3 || channels.size() != 6)) {
    return BadAsset(absl::StrCat("joint ", Quoted(bvh.names.empty() ? "" : bvh.names.back()),
                                 " has ", channels.size(), " channels; a joint that moves must ",
                                 "have three for position and three for rotation"));
  }
  bvh.channels += channels.size();
  return absl::OkStatus();
}

// Keywords are capitals, but for these, which have only a capital initial.
std::string Spelled(absl::string_view word) {
  std::string lower = absl::AsciiStrToLower(word);
  if (lower != "end" && lower != "site" && !lower.ends_with("tion")) {
    return absl::AsciiStrToUpper(word);
  }
  lower[0] = absl::ascii_toupper(lower[0]);
  return lower;
}

absl::Status TidyHierarchy(absl::string_view hierarchy, TidyBvh& bvh) {
  const std::string spaced = absl::StrReplaceAll(hierarchy, {{"{", "\n{\n"}, {"}", "\n}\n"}});
  int depth = 0;
  for (const absl::string_view line : absl::StrSplit(spaced, absl::ByAnyChar("\r\n"))) {
    const Words words = WordsOf(line);
    const std::string keyword = words.empty() ? "" : Spelled(words[0]);
    if (keyword == "ROOT" || keyword == "JOINT") {
      absl::StrAppend(&bvh.text, keyword, " ", bvh.names.size(), " ");
      bvh.names.push_back(absl::StrJoin(words.begin() + 1, words.end(), " "));
      continue;
    }
    if (keyword == "{" && ++depth > kDeepestJoint) return BadAsset("its joints nest too deeply");
    if (keyword == "}" && --depth < 0) return BadAsset("its HIERARCHY has a } that closes nothing");
    if (keyword == "CHANNELS" && words.size() >= 2) {
      POSEWIRE_RETURN_IF_ERROR(CountChannels(std::span(words).subspan(2), bvh));
    }
    for (const absl::string_view word : words) absl::StrAppend(&bvh.text, Spelled(word), " ");
  }
  return absl::OkStatus();
}

// With the point.
size_t DecimalsOf(absl::string_view number) {
  return number.size() - std::min(number.find('.'), number.size());
}

// Most exporters pad each number with zeros to a fixed length, which shows when the very last one
// is cut short.
bool EndsMidNumber(absl::string_view motion, std::span<const absl::string_view> values,
                   size_t channels) {
  if (values.size() <= channels || absl::ascii_isspace(motion.back())) return false;
  const size_t usual = DecimalsOf(values[values.size() - 1 - channels]);
  // The first frame is often a T-pose of bare zeros.
  for (size_t i = 2 * channels - 1; i + 1 < values.size(); i += channels) {
    if (DecimalsOf(values[i]) != usual) return false;
  }
  return DecimalsOf(values.back()) < usual && std::ranges::any_of(
                                                  values,
                                                  [&](absl::string_view value) {
                                                    return DecimalsOf(value) == usual &&
                                                           value.back() == '0';
                                                  });
}

// With values to spare, either the frames are miscounted, which does little harm, or the channels.
absl::Status CheckFirstLine(absl::string_view from_first_value, const TidyBvh& bvh) {
  const size_t line_end = from_first_value.find_first_of("\r\n");
  const size_t on_line = WordsOf(from_first_value.substr(0, line_end)).size();
  if (on_line % bvh.channels == 0 || on_line < bvh.channels) return absl::OkStatus();
  return BadAsset(absl::StrCat("its first frame has ", on_line, " values, but its joints have ",
                               bvh.channels, " channels"));
}

absl::Status TidyMotion(absl::string_view motion, TidyBvh& bvh) {
  // Some exporters follow their locale, and write a decimal comma.
  const std::string spaced = absl::StrReplaceAll(motion, {{":", " "}, {",", "."}});
  const Words words = WordsOf(spaced);  // MOTION Frames N Frame Time T values...
  constexpr size_t kFirstValue = 6;
  const bool skeleton_only = words.size() == kFirstValue && words[2] == "0";
  if (words.size() <= kFirstValue && !skeleton_only)
    return BadAsset("the file is cut off before its first frame");
  uint32_t& frames = bvh.frames;
  double frame_time = 0;
  if (!absl::SimpleAtoi(words[2], &frames) || !absl::SimpleAtod(words[5], &frame_time) ||
      !std::isfinite(frame_time) || (frames > 1 && frame_time <= 0)) {
    return BadAsset("MOTION must give a whole number of Frames, then a Frame Time above 0");
  }
  if (bvh.channels == 0) return BadAsset("its joints have no channels");
  const size_t values = words.size() - kFirstValue;
  if (values / bvh.channels < frames) {
    return BadAsset(absl::StrCat("the file is cut off: it has ", values / bvh.channels, " of its ",
                                 frames, " frames"));
  }
  if (EndsMidNumber(spaced, std::span(words).subspan(kFirstValue), bvh.channels)) {
    return BadAsset("the file is cut off in its last number");
  }
  if (values > frames * bvh.channels) {
    POSEWIRE_RETURN_IF_ERROR(CheckFirstLine(words[kFirstValue].data(), bvh));
    bvh.warnings.push_back(absl::StrCat("it has ", values - frames * bvh.channels, " values after ",
                                        "its ", frames, " frames, which are left out"));
  }
  absl::StrAppend(&bvh.text, "MOTION Frames: ", frames,
                  " Frame Time: ", frames > 1 ? words[5] : "1");
  for (size_t i = 0; i < frames * bvh.channels; ++i) {
    const absl::string_view word = words[kFirstValue + i];
    if (double value = 0; !absl::SimpleAtod(word, &value) || !std::isfinite(value)) {
      return BadAsset(absl::StrCat("frame ", i / bvh.channels + 1, " holds ",
                                   Quoted(std::string(word)), ", which is not a finite number"));
    }
    absl::StrAppend(&bvh.text, " ", word);
  }
  return absl::OkStatus();
}

absl::StatusOr<TidyBvh> Tidy(const std::string& text) {
  const absl::string_view whole = absl::StripLeadingAsciiWhitespace(text);
  if (!absl::StartsWithIgnoreCase(whole, "HIERARCHY")) {
    return BadAsset("not a BVH file: it does not start with HIERARCHY");
  }
  const size_t split = whole.rfind('}') + 1;
  const absl::string_view motion = absl::StripLeadingAsciiWhitespace(whole.substr(split));
  if (!absl::StartsWithIgnoreCase(motion, "MOTION")) {
    return BadAsset("the file is cut off: no MOTION follows its HIERARCHY");
  }
  TidyBvh bvh;
  POSEWIRE_RETURN_IF_ERROR(TidyHierarchy(whole.substr(0, split), bvh));
  POSEWIRE_RETURN_IF_ERROR(TidyMotion(motion, bvh));
  return bvh;
}

}  // namespace

absl::StatusOr<Scene> ReadBvh(const AssetFile& file) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::string text, DecodeAssetText(file.bytes));
  POSEWIRE_ASSIGN_OR_RETURN(TidyBvh bvh, Tidy(absl::StrReplaceAll(text, {{"\u00A0", " "}})));
  POSEWIRE_ASSIGN_OR_RETURN(AssimpFile parsed, OpenWithAssimp(bvh.text, "bvh"));
  if (bvh.frames > 0) POSEWIRE_RETURN_IF_ERROR(ReadAssimpClips(parsed));
  Scene& scene = parsed.scene;
  for (SceneNode& node : scene.nodes) {
    size_t number = 0;
    node.joint = absl::SimpleAtoi(node.name, &number) && number < bvh.names.size();
    if (node.joint) {
      node.name = bvh.names[number];
    } else if (node.name.starts_with("EndSite_") && node.parent != kNoNode) {
      node.name = scene.nodes[node.parent].name + "_end";
    }
  }
  // The format has no name for its one clip.
  for (v1::Clip& clip : scene.clips) clip.clear_name();
  scene.metres_per_unit.reset();
  scene.warnings = std::move(bvh.warnings);
  return std::move(scene);
}

}  // namespace posewire
