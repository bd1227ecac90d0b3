#include "client/import/collada/clips.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/import/collada/channels.h"
#include "client/import/collada/motion.h"
#include "client/import/common/words.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {
namespace {

using ChannelList = std::vector<const ColladaChannel*>;

// Starts a new run of channels wherever a target comes again.
std::vector<ChannelList> RunsOfDistinctTargets(const ChannelList& channels) {
  std::vector<ChannelList> runs(1);
  std::set<std::pair<pugi::xml_node, size_t>> targets;
  for (const ColladaChannel* channel : channels) {
    const std::pair target(channel->transform, channel->first);
    if (targets.contains(target)) {
      runs.emplace_back();
      targets.clear();
    }
    targets.insert(target);
    runs.back().push_back(channel);
  }
  return runs;
}

// A clip keeps its keys' times, unless its `start` and `end` cut it from a longer animation.
Timeline TimelineOf(const ChannelList& channels, pugi::xml_node clip) {
  double first = INFINITY;
  double last = 0;
  for (const ColladaChannel* channel : channels) {
    first = std::min(first, channel->splines.front().start());
    last = std::max(last, channel->splines.front().end());
  }
  const auto limit = [&](const char* name, double otherwise) {
    std::string_view text = clip.attribute(name).value();
    const double seconds = ParseNumber(TakeWord(text));
    return std::isnan(seconds) ? otherwise : seconds;
  };
  const double start = limit("start", 0);
  const double end = limit("end", last);
  // Some exporters count each clip's keys from its own start, whatever the limits say.
  const bool shares_timeline = last > end - start + 1e-3;
  if (shares_timeline && start >= 0 && start < end && start < last) {
    return {.start = start, .end = std::min(end, last), .origin = start};
  }
  return {.start = std::max(first, 0.0), .end = last};
}

class ColladaClipReader {
 public:
  ColladaClipReader(ColladaDocument& document, std::span<const ColladaNode> nodes, Scene& scene)
      : document_(document), nodes_(nodes), scene_(scene), tolerances_(PositionTolerances(scene)) {
    for (int i = 0; i < std::ssize(nodes); ++i) copies_[nodes[i].xml].push_back(i);
  }

  absl::Status Read() && {
    POSEWIRE_ASSIGN_OR_RETURN(channels_, ReadColladaChannels(document_, scene_.warnings));
    bool listed = false;
    for (const pugi::xml_node library : document_.root().children("library_animation_clips")) {
      for (const pugi::xml_node clip : library.children("animation_clip")) {
        POSEWIRE_RETURN_IF_ERROR(AddListedClip(clip));
        listed = true;
      }
    }
    if (!listed) POSEWIRE_RETURN_IF_ERROR(AddUnlistedClips());
    return document_.budget().Require(0);
  }

 private:
  // Those that move a node of the scene.
  ChannelList ChannelsOf(pugi::xml_node animation) {
    ChannelList list;
    for (const pugi::xml_node xml : ChannelsWithin(document_, animation)) {
      const auto found = channels_.find(xml);
      if (found != channels_.end() && copies_.contains(found->second.transform.parent())) {
        list.push_back(&found->second);
      }
    }
    return list;
  }

  absl::Status AddListedClip(pugi::xml_node clip) {
    ChannelList channels;
    for (const pugi::xml_node instance : clip.children("instance_animation")) {
      const pugi::xml_node animation =
          document_.Find("animation", instance.attribute("url").value());
      if (animation.empty()) {
        return BadAsset(absl::StrCat("clip ", Quoted(NameOrId(clip)), " plays an animation ",
                                     "that is not in the file; export it again"));
      }
      std::ranges::copy(ChannelsOf(animation), std::back_inserter(channels));
    }
    return AddClipOf(channels, clip);
  }

  absl::Status AddUnlistedClips() {
    const ChannelList all = ChannelsOf(document_.root());
    if (RunsOfDistinctTargets(all).size() == 1) return AddClipOf(all, {});
    scene_.notes.emplace_back(
        "several of its animations move the same bone, so each is read as a clip of its own");
    for (const pugi::xml_node library : document_.root().children("library_animations")) {
      for (const pugi::xml_node animation : library.children("animation")) {
        for (const ChannelList& run : RunsOfDistinctTargets(ChannelsOf(animation))) {
          POSEWIRE_RETURN_IF_ERROR(AddClipOf(run, animation));
        }
      }
    }
    return absl::OkStatus();
  }

  // `element` gives its name and limits, and may be null.
  absl::Status AddClipOf(const ChannelList& channels, pugi::xml_node element) {
    constexpr double kTrackCost = 100;
    if (channels.empty()) return absl::OkStatus();
    const Timeline timeline = TimelineOf(channels, element);
    POSEWIRE_ASSIGN_OR_RETURN(v1::Clip* const clip, AddClip(NameOrId(element), timeline, scene_));
    WorkBudget& budget = document_.budget();
    POSEWIRE_RETURN_IF_ERROR(budget.Require(std::ssize(clip->name())));
    std::map<int, ChannelList> by_node;
    for (const ColladaChannel* channel : channels) {
      const std::vector<int>& copies = copies_.at(channel->transform.parent());
      POSEWIRE_RETURN_IF_ERROR(budget.Require(kTrackCost * std::ssize(copies)));
      for (const int node : copies) by_node[node].push_back(channel);
    }
    for (const auto& [node, own] : by_node) {
      POSEWIRE_ASSIGN_OR_RETURN(
          const auto keys, BakeColladaNode(nodes_[node], own, timeline, tolerances_[node], budget));
      AddTracks(node, keys, *clip);
      scene_.nodes[node].animated = true;
    }
    return absl::OkStatus();
  }

  ColladaDocument& document_;
  std::span<const ColladaNode> nodes_;
  Scene& scene_;
  std::vector<double> tolerances_;
  // The scene's nodes, by the element that they are instances of.
  std::map<pugi::xml_node, std::vector<int>> copies_;
  std::map<pugi::xml_node, ColladaChannel> channels_;
};

}  // namespace

absl::Status ReadColladaClips(ColladaDocument& document, std::span<const ColladaNode> nodes,
                              Scene& scene) {
  return ColladaClipReader(document, nodes, scene).Read();
}

}  // namespace posewire
