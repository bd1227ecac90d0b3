#include "client/import/bvh/hierarchy.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "client/import/common/words.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {
namespace {

constexpr int kDeepestJoint = 500;

std::string Lowered(std::string_view word) { return absl::AsciiStrToLower(std::string(word)); }

v1::Property PropertyOfChannel(std::string_view kind) {
  if (kind == "position") return v1::PROPERTY_POSITION;
  if (kind == "rotation") return v1::PROPERTY_ROTATION;
  return kind == "scale" ? v1::PROPERTY_SCALE : v1::PROPERTY_UNSPECIFIED;
}

class HierarchyReader {
 public:
  HierarchyReader(std::string_view& text, Scene& scene) : text_(text), scene_(scene) {}

  absl::StatusOr<std::vector<BvhChannel>> Read() && {
    if (Lowered(Next()) != "hierarchy") {
      return BadAsset("not a BVH file: it does not start with HIERARCHY");
    }
    while (true) {
      const std::string_view word = Next();
      if (open_ == kNoNode && Lowered(word) == "motion") return std::move(channels_);
      const absl::Status status = ReadStatement(word);
      if (std::string_view rest = text_; TakeWord(rest).empty()) {
        return BadAsset("the file is cut off: no MOTION follows its HIERARCHY");
      }
      POSEWIRE_RETURN_IF_ERROR(status);
    }
  }

 private:
  // A brace is a word even where no space sets it off.
  std::string_view Next() {
    text_.remove_prefix(std::min(text_.find_first_not_of(" \t\r\n"), text_.size()));
    const std::string_view word =
        text_.substr(0, std::max<size_t>(text_.find_first_of(" \t\r\n{}"), 1));
    text_.remove_prefix(word.size());
    return word;
  }

  absl::Status Fault(const std::string& what) const {
    return BadAsset(absl::StrCat(
        open_ == kNoNode ? "its HIERARCHY" : "joint " + Quoted(scene_.nodes[open_].name), " ",
        what));
  }

  absl::Status ReadStatement(std::string_view word) {
    const std::string keyword = Lowered(word);
    if (keyword == "root" || keyword == "joint") return Open(Name(), true);
    // Files that were joined together have one for each root.
    if (open_ == kNoNode && keyword == "hierarchy") return absl::OkStatus();
    if (open_ == kNoNode && keyword == "}") return Fault("has a } that closes nothing");
    if (open_ == kNoNode) return Fault("has " + Quoted(word) + " where ROOT or MOTION belongs");
    if (keyword == "end" || keyword == "endsite") return OpenEndSite();
    if (keyword == "offset") return ReadOffset();
    if (keyword == "channels") return ReadChannels();
    if (keyword == "motion") return Fault("has no closing }");
    if (keyword != "}") return Fault("has the unknown keyword " + Quoted(word));
    open_ = scene_.nodes[open_].parent;
    --depth_;
    return absl::OkStatus();
  }

  // The rest of the line, up to any brace, with one space between its words.
  std::string Name() {
    std::string_view line = text_.substr(0, text_.find_first_of("\r\n{"));
    text_.remove_prefix(line.size());
    std::string name(TakeWord(line));
    for (std::string_view word; !(word = TakeWord(line)).empty();) name.append(" ").append(word);
    return name;
  }

  absl::Status Open(std::string name, bool joint) {
    if (++depth_ > kDeepestJoint) return BadAsset("its joints nest too deeply");
    scene_.nodes.push_back({.name = std::move(name), .parent = open_, .joint = joint});
    open_ = static_cast<int>(scene_.nodes.size()) - 1;
    return Next() == "{" ? absl::OkStatus() : Fault("has no opening {");
  }

  // `End Site`, `End Site NAME` or `End NAME`.
  absl::Status OpenEndSite() {
    constexpr size_t kLongestName = 1000;
    std::string name = Name();
    if (Lowered(name + " ").starts_with("site ")) name.erase(0, sizeof "site");
    if (name.empty()) name = scene_.nodes[open_].name.substr(0, kLongestName) + "_end";
    return Open(std::move(name), false);
  }

  absl::Status ReadOffset() {
    Vec3& offset = scene_.nodes[open_].rest.position;
    for (double* number : {&offset.x, &offset.y, &offset.z}) {
      const std::string_view word = Next();
      *number = ParseNumber(word);
      if (std::isnan(*number)) return Fault("has " + Quoted(word) + " in its OFFSET");
    }
    return absl::OkStatus();
  }

  absl::Status ReadChannels() {
    const double count = ParseNumber(Next());
    if (count != std::floor(count) || count < 0 || count > 9) {
      return Fault("must give its number of CHANNELS, from 0 to 9");
    }
    if (std::exchange(scene_.nodes[open_].animated, count > 0)) return Fault("has CHANNELS twice");
    for (int i = 0; i < count; ++i) {
      const std::string_view word = Next();
      const std::string name = Lowered(word);
      const v1::Property property = PropertyOfChannel(name.empty() ? "" : name.substr(1));
      if (property == v1::PROPERTY_UNSPECIFIED || name[0] < 'x' || name[0] > 'z') {
        return Fault("has " + Quoted(word) + " where a channel such as Xrotation belongs");
      }
      channels_.push_back({open_, property, name[0] - 'x'});
    }
    return absl::OkStatus();
  }

  std::string_view& text_;
  Scene& scene_;
  std::vector<BvhChannel> channels_;
  // The node whose braces the text is within.
  int open_ = kNoNode;
  int depth_ = 0;
};

}  // namespace

absl::StatusOr<std::vector<BvhChannel>> ReadBvhHierarchy(std::string_view& text, Scene& scene) {
  return HierarchyReader(text, scene).Read();
}

}  // namespace posewire
