#include "client/text/subgraphs.h"

#include <algorithm>
#include <map>

#include "client/text/subgraph_instance.h"
#include "core/base/names.h"

namespace posewire::text {
namespace {

using Kind = SyntaxNode::Kind;

constexpr int kDeepestSubgraph = 16;

class Expander {
 public:
  explicit Expander(Parsed& parsed) : parsed_(parsed), expansion_{parsed} {}

  SyntaxRef Run(SyntaxNode graph) {
    if (const SyntaxRef list = graph.Find("subgraphs")) {
      for (const SyntaxRef& subgraph : ItemsOf(list)) Define(subgraph);
      graph.members.erase(std::ranges::find(graph.members, list, &SyntaxNode::Member::value));
    }
    return Expand(std::make_shared<const SyntaxNode>(std::move(graph)), 0);
  }

 private:
  // Fails unless it is a map with only these keys, each once.
  bool CheckKeys(const SyntaxNode& map, const std::string& label,
                 const std::vector<std::string>& allowed) {
    const size_t errors = parsed_.errors.size();
    if (map.kind != Kind::kMap && map.kind != Kind::kNull)
      parsed_.Fail(map, "expected a map", label);
    NameTable seen;
    for (const auto& [key, value] : map.members) {
      if (!seen.Add(key->scalar)) parsed_.Fail(*key, "duplicate key " + Quoted(key->scalar), label);
      if (std::ranges::count(allowed, key->scalar) == 0) {
        parsed_.Fail(*key, UnknownName("field", key->scalar, allowed), label);
      }
    }
    return parsed_.errors.size() == errors;
  }

  // Empty after an error.
  std::string TextOf(const SyntaxNode& map, const std::string& key, const std::string& label) {
    const SyntaxRef value = map.Find(key);
    if (value != nullptr && !value->scalar.empty()) return value->scalar;
    parsed_.Fail(map, "needs `" + key + "`, as text", label);
    return "";
  }

  static std::vector<std::string> ArgumentNames(const SyntaxNode& subgraph) {
    std::vector<std::string> names;
    if (const SyntaxRef arguments = subgraph.Find("arguments")) {
      for (const auto& [key, value] : arguments->members) names.push_back(key->scalar);
    }
    return names;
  }

  void Define(const SyntaxRef& subgraph) {
    const std::string name = TextOf(*subgraph, "name", "subgraph");
    if (name.empty()) return;
    const std::string label = "subgraph " + Quoted(name);
    if (!names_.Add(name)) {
      parsed_.Fail(*subgraph, "there is already a " + label);
      return;
    }
    const SyntaxRef arguments = subgraph->Find("arguments");
    const bool valid =
        CheckKeys(*subgraph, label, {"name", "arguments", "nodes", "output"}) &&
        (!arguments || CheckKeys(*arguments, label + ": arguments", ArgumentNames(*subgraph))) &&
        CheckOutput(*subgraph, label);
    subgraphs_.push_back(valid ? subgraph : nullptr);
  }

  bool CheckOutput(const SyntaxNode& subgraph, const std::string& label) {
    const std::string output = TextOf(subgraph, "output", label);
    if (output.empty()) return false;
    std::vector<std::string> ids;
    for (const SyntaxRef& node : ItemsOf(subgraph.Find("nodes"))) {
      if (const SyntaxRef id = node->Find("id")) ids.push_back(id->scalar);
    }
    if (std::ranges::count(ids, output) > 0) return true;
    parsed_.Fail(*subgraph.Find("output"), UnknownName("node", output, ids), label + ": output");
    return false;
  }

  // Gives the very same node if nothing in it changes.
  SyntaxRef Expand(const SyntaxRef& node, int depth) {
    if (node->items.empty() && node->members.empty()) return node;
    SyntaxNode copy = *node;
    bool changed = false;
    const auto update = [&](SyntaxRef& place, SyntaxRef value) {
      changed |= value != place;
      place = std::move(value);
    };
    for (SyntaxRef& item : copy.items) update(item, Expand(item, depth));
    for (auto& [key, value] : copy.members) {
      update(value, key->scalar == "nodes" ? ExpandNodes(value, depth) : Expand(value, depth));
    }
    return changed ? std::make_shared<const SyntaxNode>(std::move(copy)) : node;
  }

  SyntaxRef ExpandNodes(const SyntaxRef& list, int depth) {
    const std::vector<SyntaxRef> given = ItemsOf(list);
    std::vector<SyntaxRef> nodes;
    for (const SyntaxRef& node : given) {
      if (node->Find("subgraph") == nullptr) {
        nodes.push_back(Expand(node, depth));
      } else if (const SyntaxRef inner = Instantiate(*node, depth)) {
        std::ranges::copy(ItemsOf(ExpandNodes(inner, depth + 1)), std::back_inserter(nodes));
      }
    }
    return nodes == given ? list : ListOf(std::move(nodes), list->offset);
  }

  // Null after an error.
  SyntaxRef Instantiate(const SyntaxNode& node, int depth) {
    if (expansion_.stopped) return nullptr;
    const std::string id = TextOf(node, "id", "node");
    const std::string label = "node " + Quoted(id);
    const SyntaxNode& use = *node.Find("subgraph");
    if (id.empty() || !CheckKeys(node, label, {"id", "subgraph"}) ||
        !CheckKeys(use, label + ": subgraph", {"name", "arguments"})) {
      return nullptr;
    }
    const std::string name = TextOf(use, "name", label + ": subgraph");
    const std::optional<int> index = names_.Find(name);
    if (!index && !name.empty()) {
      parsed_.Fail(*use.Find("name"), UnknownName("subgraph", name, names_.names()), label);
    }
    if (!index || subgraphs_[*index] == nullptr) return nullptr;
    if (depth == kDeepestSubgraph) {
      parsed_.Fail(use,
                   "subgraphs may nest at most " + std::to_string(kDeepestSubgraph) +
                       " deep; does one use itself?",
                   "subgraph " + Quoted(name));
      expansion_.stopped = true;
      return nullptr;
    }
    const std::optional<Arguments> arguments = BindArguments(*subgraphs_[*index], use, label);
    if (!arguments) return nullptr;
    return InstantiateSubgraph(*subgraphs_[*index], node.Find("id"), *arguments, expansion_);
  }

  std::optional<Arguments> BindArguments(const SyntaxNode& subgraph, const SyntaxNode& use,
                                         const std::string& label) {
    const SyntaxRef given = use.Find("arguments");
    const std::vector<std::string> names = ArgumentNames(subgraph);
    if (given && !CheckKeys(*given, label + ": arguments", names)) return std::nullopt;
    Arguments arguments;
    for (const std::string& name : names) {
      SyntaxRef value = given ? given->Find(name) : nullptr;
      if (value == nullptr) value = subgraph.Find("arguments")->Find(name);
      if (value->kind == Kind::kNull) {
        parsed_.Fail(use, "needs the argument " + Quoted(name), label);
      } else {
        arguments.emplace(name, std::move(value));
      }
    }
    return arguments.size() == names.size() ? std::optional(arguments) : std::nullopt;
  }

  Parsed& parsed_;
  Expansion expansion_;
  NameTable names_;
  std::vector<SyntaxRef> subgraphs_;  // By name; null if it is at fault.
};

}  // namespace

SyntaxRef WithSubgraphsExpanded(const SyntaxRef& graph, Parsed& parsed) {
  return Expander(parsed).Run(*graph);
}

}  // namespace posewire::text
