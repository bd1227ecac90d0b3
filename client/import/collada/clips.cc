#include "client/import/collada/clips.h"

#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "client/import/common/scene.h"

namespace posewire {
namespace {

using XmlNodes = std::vector<pugi::xml_node>;

// $0 is the filler's id.
constexpr const char* kFillerKeys = R"(<source id="$0keys">
<float_array id="$0array" count="1">0</float_array><technique_common>
<accessor source="#$0array" count="1"><param name="X" type="float"/></accessor></technique_common></source>)";
constexpr const char* kFillerChannel = R"(<sampler id="$0">
<input semantic="INPUT" source="#$0keys"/><input semantic="OUTPUT" source="#$0keys"/></sampler>
<channel source="#$0" target="$0/place.X"/>)";
constexpr const char* kFillerNode =
    R"(<node id="$0" name="$0"><translate sid="place">0 0 0</translate></node>)";

void AppendFiller(const char* xml, pugi::xml_node parent) {
  const std::string text = absl::Substitute(xml, kColladaFiller);
  parent.append_buffer(text.data(), text.size());
}

XmlNodes Select(pugi::xml_node from, const char* path) {
  pugi::xpath_node_set found = from.select_nodes(path);
  found.sort();
  XmlNodes nodes;
  for (const pugi::xpath_node& one : found) nodes.push_back(one.node());
  return nodes;
}

// Starts a new run of channels wherever a target comes again.
std::vector<XmlNodes> RunsOfDistinctTargets(const XmlNodes& channels) {
  std::vector<XmlNodes> runs(1);
  std::set<std::string_view> targets;
  for (const pugi::xml_node channel : channels) {
    const std::string_view target = channel.attribute("target").value();
    if (targets.contains(target)) {
      runs.emplace_back();
      targets.clear();
    }
    targets.insert(target);
    runs.back().push_back(channel);
  }
  return runs;
}

class Regrouper {
 public:
  Regrouper(pugi::xml_node collada, std::vector<std::string>& warnings)
      : collada_(collada), warnings_(warnings), instances_(Select(collada, ".//instance_node")) {
    for (const pugi::xml_node node :
         Select(collada, ".//node[@id] | .//animation[@id] | .//visual_scene")) {
      by_id_.emplace(absl::StrCat(node.name(), "#", node.attribute("id").value()), node);
    }
  }

  std::vector<ColladaClip> Regroup() && {
    const XmlNodes libraries = Select(collada_, "library_animations | library_animation_clips");
    const pugi::xml_node scene =
        Find("visual_scene",
             collada_.child("scene").child("instance_visual_scene").attribute("url").value());
    library_ = collada_.append_child("library_animations");
    pugi::xml_node sources = library_.append_child("animation");
    for (const pugi::xml_node source : Select(collada_, "library_animations//source")) {
      sources.append_move(source);
    }
    AppendFiller(kFillerKeys, sources);
    DropUnreadChannels();
    AddClips();
    if (!clips_.empty()) AppendFiller(kFillerNode, scene);
    for (const pugi::xml_node old : libraries) collada_.remove_child(old);
    return std::move(clips_);
  }

 private:
  // `url` is an id, with or without a `#`.
  pugi::xml_node Find(const char* element, const std::string& url) const {
    const auto found = by_id_.find(absl::StrCat(element, url.starts_with('#') ? "" : "#", url));
    return found == by_id_.end() ? pugi::xml_node() : found->second;
  }

  // assimp takes a dot in a target's id for the start of `.X`, so such a node gets another id. Its
  // old one stays as its name and its sid, by which skins find it.
  std::string PlainId(pugi::xml_node node) {
    std::string id = node.attribute("id").value();
    if (id.find_first_of(".(") == std::string::npos) return id;
    std::string plain = absl::StrCat(kColladaFiller, renamed_++);
    node.attribute("id") = plain.c_str();
    for (const char* other : {"name", "sid"}) {
      if (node.attribute(other).empty()) node.append_attribute(other) = id.c_str();
    }
    for (const pugi::xml_node instance : instances_) {
      pugi::xml_attribute url = instance.attribute("url");
      if (url.value() == "#" + id) url = ("#" + plain).c_str();
    }
    return plain;
  }

  // Leaves the channels that assimp applies rightly: those of `node/transform`, whole or by `.X` or
  // `(row)(column)`. It would write a morph weight over the transform of a node.
  void DropUnreadChannels() {
    std::vector<std::string> unread;
    for (const pugi::xml_node channel : Select(collada_, "library_animations//channel")) {
      const std::string target = channel.attribute("target").value();
      const size_t slash = target.find('/');
      const size_t member = std::min(target.find_first_of(".(", target.rfind('/')), target.size());
      const pugi::xml_node node = Find("node", target.substr(0, slash));
      const bool of_node = slash != std::string::npos && !node.empty();
      const std::string selector = target.substr(member);
      const bool followed =
          of_node && target.rfind('/') == slash &&
          (std::ranges::count(std::array{"", ".X", ".Y", ".Z", ".ANGLE", "(0)"}, selector) > 0 ||
           std::ranges::count(selector, '(') == 2);
      if (followed && !SamplerOf(channel).empty()) {
        channel.attribute("target") = (PlainId(node) + target.substr(slash)).c_str();
        continue;
      }
      // The rest animate materials, lights and the like.
      if (of_node || target.find("weights") != std::string::npos) unread.push_back(target);
      channel.parent().remove_child(channel);
    }
    if (unread.empty()) return;
    warnings_.push_back(absl::StrCat("its animations of ", SomeNames(unread), " are left out; ",
                                     "export with baked matrices, or as glTF"));
  }

  void AddClips() {
    const XmlNodes listed = Select(collada_, "library_animation_clips/animation_clip");
    for (const pugi::xml_node clip : listed) AddListedClip(clip);
    if (!listed.empty()) return;

    const XmlNodes channels = Select(collada_, "library_animations//channel");
    if (RunsOfDistinctTargets(channels).size() == 1) {
      AddClip({}, channels);
      return;
    }
    warnings_.emplace_back(
        "several of its animations move the same bone, so each is read as a clip of its own; if "
        "they belong together, export with baked matrices");
    for (const pugi::xml_node animation : Select(collada_, "library_animations/animation")) {
      for (const XmlNodes& run : RunsOfDistinctTargets(Select(animation, ".//channel"))) {
        AddClip({.name = NameOrId(animation)}, run);
      }
    }
  }

  void AddListedClip(pugi::xml_node listed) {
    ColladaClip clip{.name = NameOrId(listed), .start = listed.attribute("start").as_double()};
    if (!listed.attribute("end").empty()) clip.end = listed.attribute("end").as_double();
    XmlNodes channels;
    for (const pugi::xml_node instance : listed.children("instance_animation")) {
      const pugi::xml_node animation = Find("animation", instance.attribute("url").value());
      if (animation.empty()) {
        warnings_.push_back(absl::StrCat("clip ", SomeNames({clip.name}), " plays an animation ",
                                         "that is not in the file; export it again"));
      }
      std::ranges::copy(Select(animation, ".//channel"), std::back_inserter(channels));
    }
    AddClip(std::move(clip), channels);
  }

  // Each channel gets its own copy of its sampler, since assimp gives a sampler only one target.
  void AddClip(ColladaClip clip, const XmlNodes& channels) {
    if (channels.empty()) return;
    pugi::xml_node animation = library_.append_child("animation");
    for (size_t i = 0; i < channels.size(); ++i) {
      const std::string id = absl::StrCat("#sampler", i);
      pugi::xml_node sampler = animation.append_copy(SamplerOf(channels[i]));
      sampler.attribute("id") = id.substr(1).c_str();
      animation.append_copy(channels[i]).attribute("source") = id.c_str();
    }
    AppendFiller(kFillerChannel, animation);
    clips_.push_back(std::move(clip));
  }

  pugi::xml_node collada_;
  std::vector<std::string>& warnings_;
  XmlNodes instances_;
  int renamed_ = 0;
  // By `element#id`, as the file has them.
  std::unordered_map<std::string, pugi::xml_node> by_id_;
  pugi::xml_node library_;
  std::vector<ColladaClip> clips_;
};

}  // namespace

std::string NameOrId(pugi::xml_node element) {
  return element.attribute("name").as_string(element.attribute("id").value());
}

pugi::xml_node SamplerOf(pugi::xml_node channel) {
  const std::string url = channel.attribute("source").value();
  return channel.parent().find_child_by_attribute("sampler", "id",
                                                  url.substr(url.starts_with('#') ? 1 : 0).c_str());
}

std::vector<ColladaClip> RegroupAnimations(pugi::xml_node collada,
                                           std::vector<std::string>& warnings) {
  return Regrouper(collada, warnings).Regroup();
}

}  // namespace posewire
