#include "client/import/collada/channels.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/import/collada/nodes.h"
#include "client/import/collada/samplers.h"
#include "client/import/common/words.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {
namespace {

// The nearest element below `scope` with that sid.
pugi::xml_node FindScoped(ColladaDocument& document, pugi::xml_node scope, std::string_view sid) {
  std::vector<pugi::xml_node> found = document.Children(scope);
  for (size_t i = 0; i < found.size(); ++i) {
    if (found[i].attribute("sid").value() == sid) return found[i];
    // Exporters leave out a node's sid, and use its id.
    if (found[i].attribute("id").value() == sid) return found[i];
    std::ranges::copy(document.Children(found[i], "node"), std::back_inserter(found));
  }
  return {};
}

struct ChannelTarget {
  bool within_node = false;
  // Null unless it is a transform element.
  pugi::xml_node transform;
  // Such as `.X`, `(3)` or `(3)(0)`. Empty for all of it.
  std::string_view selector;
};

// A path is a node's id, any sids of nodes below it, and the sid of a transform, parted by `/`.
ChannelTarget ResolveTarget(ColladaDocument& document, std::string_view path) {
  const auto take_part = [&] {
    const std::string_view part = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(part.size() + 1, path.size()));
    return part;
  };
  pugi::xml_node node = document.Find("node", take_part());
  ChannelTarget target{.within_node = !node.empty()};
  while (path.find('/') != std::string_view::npos) node = FindScoped(document, node, take_part());
  for (const pugi::xml_node element : document.Children(node)) {
    const std::string_view sid = element.attribute("sid").value();
    if (sid.empty() || TransformSize(element.name()) == 0 || !path.starts_with(sid)) continue;
    const std::string_view selector = path.substr(sid.size());
    if (!selector.empty() && selector[0] != '.' && selector[0] != '(') continue;
    // A sid may itself hold a dot, so the longest wins.
    if (target.transform.empty() || selector.size() < target.selector.size()) {
      target.transform = element;
      target.selector = selector;
    }
  }
  return target;
}

// The index of the one number that it names, or NaN.
double SelectedNumber(std::string_view selector) {
  if (selector == ".ANGLE") return 3;
  if (selector == ".X" || selector == ".Y" || selector == ".Z") return selector[1] - 'X';
  if (!selector.starts_with('(') || !selector.ends_with(')')) return NAN;
  const std::string_view inside = selector.substr(1, selector.size() - 2);
  const size_t between = inside.find(")(");
  if (between == std::string_view::npos) return ParseNumber(inside);
  // Exporters give a matrix's column first.
  return ParseNumber(inside.substr(0, between)) + 4 * ParseNumber(inside.substr(between + 2));
}

absl::StatusOr<ColladaChannel> ReadChannel(ColladaDocument& document, pugi::xml_node xml,
                                           const ChannelTarget& target) {
  const size_t size = TransformSize(target.transform.name());
  // Some exporters name the transform's kind again: `matrix.MATRIX`.
  const bool whole = target.selector.empty() || target.selector == ".MATRIX";
  const double first = whole ? 0 : SelectedNumber(target.selector);
  if (first != std::floor(first) || first < 0 || first >= static_cast<double>(size)) {
    return BadAsset("names no number of that transform");
  }
  const pugi::xml_node sampler =
      document.Find("sampler", xml.attribute("source").value(), xml.parent());
  if (sampler.empty()) return BadAsset("has a sampler that is not in the file");
  POSEWIRE_ASSIGN_OR_RETURN(std::vector<Spline> splines,
                            ReadColladaSampler(document, sampler, whole ? size : 1));
  return ColladaChannel{target.transform, static_cast<size_t>(first), std::move(splines)};
}

void CollectChannels(ColladaDocument& document, pugi::xml_node animation,
                     std::vector<pugi::xml_node>& channels) {
  for (const pugi::xml_node child : document.Children(animation)) {
    const std::string_view kind = child.name();
    if (kind == "channel") channels.push_back(child);
    if (kind == "animation" || kind == "library_animations") {
      CollectChannels(document, child, channels);
    }
  }
}

}  // namespace

absl::StatusOr<std::map<pugi::xml_node, ColladaChannel>> ReadColladaChannels(
    ColladaDocument& document, std::vector<std::string>& warnings) {
  std::map<pugi::xml_node, ColladaChannel> channels;
  std::vector<std::string> unread;
  for (const pugi::xml_node xml : ChannelsWithin(document, document.root())) {
    const std::string path = xml.attribute("target").value();
    const ChannelTarget target = ResolveTarget(document, path);
    if (target.transform.empty()) {
      if (target.within_node || path.find("weights") != std::string::npos) unread.push_back(path);
      continue;
    }
    absl::StatusOr<ColladaChannel> channel = ReadChannel(document, xml, target);
    POSEWIRE_RETURN_IF_ERROR(document.budget().Require(0));
    if (!channel.ok()) {
      return BadAsset(
          absl::StrCat("its animation of ", Quoted(path), " ", channel.status().message()));
    }
    if (!channel->splines.empty()) channels.emplace(xml, *std::move(channel));
  }
  if (!unread.empty()) {
    warnings.push_back(absl::StrCat("its animations of ", SomeNames(unread),
                                    " are left out, since they name no transform of a node"));
  }
  return channels;
}

std::vector<pugi::xml_node> ChannelsWithin(ColladaDocument& document, pugi::xml_node animation) {
  std::vector<pugi::xml_node> channels;
  CollectChannels(document, animation, channels);
  return channels;
}

}  // namespace posewire
